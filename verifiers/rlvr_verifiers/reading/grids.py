"""Read a grid given as lines, nested lists, a Markdown table or a LaTeX array."""

import re
from collections.abc import Collection

from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.words import split_words
from rlvr_verifiers.verdict import Wrong

_ROW_BREAK = re.compile(r"[\n\r;/]|[\])][ ,]{0,3}[\[(]")
_RULE = re.compile(r"[-+=|:\s]++")
ROW_NAMES = ("row", "house")


def read_grid(answer: str, height: int, width: int, symbols: Collection[str]) -> list[list[str]]:
    lines = [line for line in _ROW_BREAK.split(without_markup(answer)) if line.strip()]
    rows = [row for line in lines if not _RULE.fullmatch(line) and (row := split_words(line))]
    if len(rows) == height + 1:
        underlined = "|" in lines[0] and _RULE.fullmatch(lines[1])
        is_heading = not any(cell in symbols for cell in rows[0]) and not DOUBT_WORD.search(" ".join(rows[0]))
        if underlined or is_heading:
            del rows[0]  # A header.
    if len(rows) == height:
        rows = [_without_label(row, number, width) for number, row in enumerate(rows, 1)]
    if all(len(symbol) == 1 for symbol in symbols):
        rows = [row if len(row) == width else list("".join(row)) for row in rows]
    if len(rows) in (1, height * width) and sum(map(len, rows)) == height * width:
        cells = [cell for row in rows for cell in row]
        rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    if len(rows) != height or any(len(row) != width for row in rows):
        raise Wrong(f"The answer must have {height} rows of {width} entries.")
    return rows


def _without_label(row: list[str], number: int, width: int) -> list[str]:
    if len(row) == width + 2 and row[0] in ROW_NAMES:
        row = row[1:]
    return row[1:] if len(row) == width + 1 and row[0] in (str(number), f"r{number}") else row
