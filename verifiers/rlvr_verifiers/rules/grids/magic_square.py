"""Magic squares: any completion is right."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.grids import read_grid
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class MagicSquareChecker(TextVerifier):
    kind = "magic_square"

    rows: Sequence[Sequence[int]]
    """0 is a blank."""
    missing: Sequence[int]

    def validate(self) -> None:
        if not self.missing or {len(row) for row in self.rows} != {len(self.rows)}:
            raise ValueError("the grid must be square, and numbers must be missing")
        if sum(not number for row in self.rows for number in row) != len(self.missing):
            raise ValueError("there must be one missing number for each blank")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, str.isdigit)

    def check(self, answer: str) -> bool:
        size, shown = len(self.rows), [number for row in self.rows for number in row]
        symbols = {str(number) for number in (*shown, *self.missing)}
        entries = [entry for row in read_grid(answer, size, size, symbols) for entry in row]
        if any(number and entry != str(number) for number, entry in zip(shown, entries, strict=True)):
            raise Wrong("A given number was changed.")
        if sorted(e for number, e in zip(shown, entries, strict=True) if not number) != sorted(map(str, self.missing)):
            raise Wrong("Use each of the missing numbers exactly once.")
        cells = list(map(int, entries))
        lines = {f"Row {index + 1}": cells[index * size :][:size] for index in range(size)}
        lines |= {f"Column {index + 1}": cells[index::size] for index in range(size)}
        lines |= {"The falling diagonal": cells[:: size + 1], "The rising diagonal": cells[size - 1 : -1 : size - 1]}
        for name, line in lines.items():
            if sum(line) * size != sum(cells):
                raise Wrong(f"{name} adds up to {sum(line)}, not {sum(cells) // size}.")
        return True
