"""Sokoban: replay a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.reading.moves import read_moves
from rlvr_verifiers.rules.planning.board import Board, Cell, neighbour
from rlvr_verifiers.verdict import Wrong

# Each pair is the piece on plain floor, then the piece on a target.
PLAYER, BOX, EMPTY = "PQ", "BO", ".T"
_TARGETS = PLAYER[1] + BOX[1] + EMPTY[1]
Position = tuple[Cell, frozenset[Cell]]
"""The player and the boxes."""


@dataclass(frozen=True)
class SokobanChecker(Board):
    kind = "sokoban"

    def validate(self) -> None:
        self.find_one(PLAYER)
        boxes, targets = self.find(BOX), self.find(_TARGETS)
        if len(boxes) != len(targets) or boxes == targets:
            raise ValueError("there must be as many targets as boxes, and a box to move")

    @cached_property
    def start(self) -> Position:
        return self.find_one(PLAYER), frozenset(self.find(BOX))

    @cached_property
    def targets(self) -> set[Cell]:
        return self.find(_TARGETS)

    def after(self, position: Position, moves: Sequence[str]) -> Position:
        player, boxes = position
        for number, move in enumerate(moves, 1):
            player = neighbour(player, move)
            if player not in self.floor:
                raise Wrong(f"Move {number} ({move}) walks into a wall.", self._progress(boxes) / 2)
            if player in boxes:
                beyond = neighbour(player, move)
                if beyond not in self.floor or beyond in boxes:
                    obstacle = "another box" if beyond in boxes else "a wall"
                    raise Wrong(f"Move {number} ({move}) pushes a box into {obstacle}.", self._progress(boxes) / 2)
                boxes ^= {player, beyond}
        return player, boxes

    def check(self, answer: str) -> bool:
        _, boxes = self.after(self.start, read_moves(answer))
        if boxes != self.targets:
            raise Wrong("Not every box ends on a target.", self._progress(boxes))
        return True

    def _progress(self, boxes: frozenset[Cell]) -> float:
        return 1 - len(boxes - self.targets) / len(self.start[1] - self.targets)
