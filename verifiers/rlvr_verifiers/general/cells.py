"""The answer is a set of a grid's cells, or any one of such a set."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.cells import Place, closing_places, read_marked, read_places
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Cells(TextVerifier):
    kind = "cells"

    height: int
    width: int
    cells: Sequence[Place]
    givens: Sequence[Place] = ()
    """Those that the puzzle reveals. An answer may leave them out, and they earn no credit."""
    closed: int = 0
    """How many cells plainly cannot be marked."""

    @property
    def many_answers(self) -> bool:
        return bool(self.givens)

    def validate(self) -> None:
        if not self.cells or not all(0 < row <= self.height and 0 < column <= self.width for row, column in self.cells):
            raise ValueError("there must be cells, all inside the grid")
        if not set(self.givens) < set(self.cells):
            raise ValueError("the givens must be some of the cells, but not all")

    def find_unmarked(self, text: str) -> str:
        return closing_places(text)

    def check(self, answer: str) -> bool:
        given = read_marked(answer, self.height, self.width).difference(self.givens)
        wanted = set(self.cells).difference(self.givens)
        if given != wanted:
            # Measured from the better of marking nothing and marking everything.
            lazy = min(len(wanted), self.height * self.width - len(self.cells) - self.closed)
            raise Wrong("A cell is missing or does not belong.", 1 - len(given ^ wanted) / max(1, lazy))
        return True


@dataclass(frozen=True)
class AnyCell(Cells):
    kind = "any_cell"
    many_answers = True

    def check(self, answer: str) -> bool:
        places = read_places(answer, self.height, self.width)
        if len(places) != 1:
            raise Wrong("Name exactly one cell.")
        return places[0] in self.cells
