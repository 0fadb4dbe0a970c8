"""Sokoban: replay a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.reading.moves import read_moves
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.rules.board import WALL, Board, Cell, neighbour
from rlvr_verifiers.verdict import Wrong

# Each pair is the piece on plain floor, then the piece on a target.
PLAYER, BOX, EMPTY = "PQ", "BO", ".T"
_TARGETS = PLAYER[1] + BOX[1] + EMPTY[1]
Position = tuple[Cell, frozenset[Cell]]
"""The player and the boxes."""


@dataclass(frozen=True)
class PushBoxes(Board):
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


@dataclass(frozen=True)
class PushesInTurns(PushBoxes):
    kind = "sokoban_game"
    is_game = True

    max_turns: int

    def validate(self) -> None:
        super().validate()
        if self.max_turns < 1:
            raise ValueError("a turn must be allowed")

    def find_unmarked(self, text: str) -> str:
        _, restart, rest = text.lower().rpartition("restart")
        moves = super().find_unmarked(rest)
        starts_again = restart and read_words(rest) == read_words(moves)
        return f"restart {moves}" if starts_again else moves

    def view(self, position: Position) -> str:
        pieces = dict.fromkeys(position[1], BOX) | {position[0]: PLAYER}
        cells = ([(row, column) for column in range(len(line))] for row, line in enumerate(self.rows))
        return "\n".join(
            " ".join(pieces.get(cell, EMPTY)[cell in self.targets] if cell in self.floor else WALL for cell in line)
            for line in cells
        )
