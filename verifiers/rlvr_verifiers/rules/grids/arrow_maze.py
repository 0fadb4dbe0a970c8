"""Arrow mazes: any filling is right whose rays fit the numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.grids import read_grid
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.verdict import Wrong

_STEPS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
DIRECTIONS = dict(zip(("N", "NE", "E", "SE", "S", "SW", "W", "NW"), _STEPS, strict=True))
_SPELLED = str.maketrans({arrow: f" {name} " for arrow, name in zip("↑↗→↘↓↙←↖", DIRECTIONS, strict=True)})


@dataclass(frozen=True)
class ArrowMazeChecker(TextVerifier):
    kind = "arrow_maze"

    rows: Sequence[Sequence[str]]
    """Numbers, the names of given arrows, and _."""

    def validate(self) -> None:
        entries = [entry for row in self.rows for entry in row]
        if "_" not in entries or len({len(row) for row in self.rows}) != 1:
            raise ValueError("the rows must be equally long, and hold a blank")
        if not all(entry in DIRECTIONS or re.fullmatch("_|[0-9]{1,4}", entry) for entry in entries):
            raise ValueError("an entry is not a number, an arrow or _")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text.translate(_SPELLED), lambda word: word.isdigit() or word.upper() in DIRECTIONS)

    def check(self, answer: str) -> bool:
        symbols = {entry.lower() for row in (DIRECTIONS, *self.rows) for entry in row}
        rows = read_grid(answer.translate(_SPELLED), len(self.rows), len(self.rows[0]), symbols)
        cells = {(r, c): entry.upper() for r, row in enumerate(rows, 1) for c, entry in enumerate(row, 1)}
        for (row, column), entry in cells.items():
            shown = self.rows[row - 1][column - 1]
            if entry not in (DIRECTIONS if shown == "_" else [shown]):
                raise Wrong(f"({row}, {column}) must hold {'an arrow' if shown == '_' else 'its given entry'}.")
        loose = {place for place, entry in cells.items() if entry in DIRECTIONS}
        for (row, column), entry in cells.items():
            if entry not in DIRECTIONS:
                before = len(loose)
                for name, (down, right) in DIRECTIONS.items():
                    place = (row + down, column + right)
                    while cells.get(place) == name:
                        loose.remove(place)
                        place = (place[0] + down, place[1] + right)
                if before - len(loose) != int(entry):
                    raise Wrong(f"The rays from ({row}, {column}) total {before - len(loose)}, not {entry}.")
        if loose:
            raise Wrong(f"The arrow at {min(loose)} lies on no ray.")
        return True
