"""N queens: any placing is right that keeps the given queens and avoids the blocked cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.cells import closing_places, read_marked
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class NQueensChecker(TextVerifier):
    kind = "queens"

    rows: Sequence[str]
    """Q is a given queen, and # a blocked cell."""

    def validate(self) -> None:
        if {len(row) for row in self.rows} != {len(self.rows)}:
            raise ValueError("the board must be square")

    def find_unmarked(self, text: str) -> str:
        return closing_places(text)

    def check(self, answer: str) -> bool:
        size = len(self.rows)
        queens = read_marked(answer, size, size)
        queens |= {(r, c) for r, row in enumerate(self.rows, 1) for c, entry in enumerate(row, 1) if entry == "Q"}
        if len(queens) != size:
            raise Wrong(f"With the given ones, there must be {size} queens, not {len(queens)}.")
        for row, column in sorted(queens):
            if self.rows[row - 1][column - 1] == "#":
                raise Wrong(f"({row}, {column}) is blocked.")
        for one, other in combinations(sorted(queens), 2):
            down, right = other[0] - one[0], abs(other[1] - one[1])
            if not down or not right or down == right:
                raise Wrong(f"The queens at {one} and {other} attack each other.")
        return True
