"""What puzzles played by moving on a walled board have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.moves import STEPS, closing_moves

Cell = tuple[int, int]
WALL = "#"


def neighbour(cell: Cell, move: str) -> Cell:
    down, right = STEPS[move]
    return cell[0] + down, cell[1] + right


@dataclass(frozen=True)
class Board(TextVerifier):
    rows: Sequence[str]
    """One character a cell."""

    @cached_property
    def floor(self) -> set[Cell]:
        return self.find("".join(set("".join(self.rows)) - {WALL}))

    def find(self, symbols: str) -> set[Cell]:
        return {
            (row, column)
            for row, line in enumerate(self.rows)
            for column, symbol in enumerate(line)
            if symbol in symbols
        }

    def find_one(self, symbols: str) -> Cell:
        found = self.find(symbols)
        if len(found) != 1:
            raise ValueError(f"the board must have exactly one cell marked {' or '.join(symbols)}")
        return found.pop()

    def find_unmarked(self, text: str) -> str:
        return closing_moves(text)
