"""Sokoban: replay a plan."""

from dataclasses import dataclass

from rlvr_verifiers.reading.moves import read_moves
from rlvr_verifiers.rules.board import Board, neighbour
from rlvr_verifiers.verdict import Wrong

# Each pair is the piece on plain floor, then the piece on a target.
PLAYER, BOX, EMPTY = "PQ", "BO", ".T"
_TARGETS = PLAYER[1] + BOX[1] + EMPTY[1]


@dataclass(frozen=True)
class PushBoxes(Board):
    kind = "sokoban"

    def validate(self) -> None:
        self.find_one(PLAYER)
        boxes, targets = self.find(BOX), self.find(_TARGETS)
        if len(boxes) != len(targets) or boxes == targets:
            raise ValueError("there must be as many targets as boxes, and a box to move")

    def check(self, answer: str) -> bool:
        player, boxes, targets = self.find_one(PLAYER), self.find(BOX), self.find(_TARGETS)
        unplaced_at_start = len(boxes - targets)

        def progress() -> float:
            return 1 - len(boxes - targets) / unplaced_at_start

        for number, move in enumerate(read_moves(answer), 1):
            player = neighbour(player, move)
            if player not in self.floor:
                raise Wrong(f"Move {number} ({move}) walks into a wall.", progress() / 2)
            if player in boxes:
                beyond = neighbour(player, move)
                if beyond not in self.floor or beyond in boxes:
                    obstacle = "another box" if beyond in boxes else "a wall"
                    raise Wrong(f"Move {number} ({move}) pushes a box into {obstacle}.", progress() / 2)
                boxes ^= {player, beyond}
        if boxes != targets:
            raise Wrong("Not every box ends on a target.", progress())
        return True
