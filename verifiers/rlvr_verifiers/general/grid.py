"""The answer is a table of words or numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.grids import ROW_NAMES, read_grid
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import single_word
from rlvr_verifiers.verdict import Wrong, above_chance


@dataclass(frozen=True)
class Grid(TextVerifier):
    """Accepts the grid `rows`, with one word or number in each cell. Partial credit ignores the given cells."""

    kind = "grid"
    many_answers = False

    rows: Sequence[Sequence[int | str]]
    givens: Sequence[int] = ()
    """The cells shown in the puzzle, counted from 0 along the rows."""
    choices: int | None = None
    """How many values a cell could take, so that partial credit can discount luck. Unset: those of the first column."""

    @cached_property
    def cells(self) -> list[str]:
        return [single_word(cell) for row in self.rows for cell in row]

    def validate(self) -> None:
        if not self.cells or len({len(row) for row in self.rows}) != 1:
            raise ValueError("the rows must be equally long and not empty")
        if not all(0 <= cell < len(self.cells) for cell in self.givens):
            raise ValueError("a given cell lies outside the grid")
        if self.choices is not None and self.choices < 1:
            raise ValueError("choices must be positive")

    def find_unmarked(self, text: str) -> str:
        known = {*self.cells, *ROW_NAMES, "_"}
        return closing_words(text, lambda word: word in known or word.isdigit())

    def check(self, answer: str) -> bool:
        height, width = len(self.rows), len(self.rows[0])
        given = [cell for row in read_grid(answer, height, width, set(self.cells)) for cell in row]
        if given == self.cells:
            return True
        if "..." in given:
            raise Wrong("The grid is not written out in full.")
        for cell in self.givens:
            if given[cell] != self.cells[cell]:
                raise Wrong(f"The given entry at row {cell // width + 1}, column {cell % width + 1} was changed.")
        open_cells = len(given) - len(self.givens)
        right = sum(one == other for one, other in zip(given, self.cells, strict=True)) - len(self.givens)
        choices = self.choices or len(set(self.cells[::width]))
        raise Wrong("At least one entry breaks the puzzle's rules.", above_chance(right, open_cells, 1 / choices))
