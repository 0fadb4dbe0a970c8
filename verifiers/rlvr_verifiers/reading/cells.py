"""Read cells of a grid, as (row, column) pairs or as a grid of 1 and 0."""

import re
from contextlib import suppress

from rlvr_verifiers.reading.grids import read_grid
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.verdict import Wrong, quoted

Place = tuple[int, int]
_LABELS = frozenset({"row", "column", "col", "r", "c", "and"})
_CELL = re.compile(r"r?([0-9]{1,4})(?:c([0-9]{1,4}))?|c([0-9]{1,4})")


def read_places(answer: str, height: int, width: int) -> list[Place]:
    """In the order given, counted from 1."""
    numbers: list[int] = []
    for word in read_words(answer):
        if found := _CELL.fullmatch(word):
            numbers += map(int, filter(None, found.groups()))
        elif word not in _LABELS:
            raise Wrong(f"{quoted(word)} is not part of a (row, column) pair.")
    if not numbers or len(numbers) % 2:
        raise Wrong("Give a row and a column for each cell.")
    places = list(zip(numbers[::2], numbers[1::2], strict=True))
    for row, column in places:
        if not (1 <= row <= height and 1 <= column <= width):
            raise Wrong(f"({row}, {column}) is outside the grid. Rows and columns count from 1.")
    return places


def read_marked(answer: str, height: int, width: int) -> set[Place]:
    with suppress(Wrong):
        rows = read_grid(answer, height, width, "01")
        if all(entry in ("0", "1") for row in rows for entry in row):
            return {(r, c) for r, row in enumerate(rows, 1) for c, entry in enumerate(row, 1) if entry == "1"}
    try:
        return set(read_places(answer, height, width))
    except Wrong:
        if len(set(answer) & set("0123456789")) <= 2 and answer.count("0") > 1:
            raise Wrong(f"The answer must have {height} rows of {width} entries, each 1 or 0.") from None
        raise


def closing_places(text: str) -> str:
    return closing_words(text, lambda word: word in _LABELS or word.isdigit() or bool(_CELL.fullmatch(word)))
