"""Read CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from rlvr_envs.data.layout import column_key
from rlvr_envs.files import DataError, PathLike, decoded

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES, _MAX_CELL_CHARACTERS = 50, 10_000_000
_NUMBER_WITH_COMMA = re.compile(r"-?(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,(?P<places>[0-9]+))?")


def delimited_rows(
    data: bytes, path: PathLike, is_header: Callable[[Collection[str]], bool]
) -> Iterator[tuple[str, dict[str, Any] | DataError]]:
    try:
        text = decoded(data, path, "CSV")
    except DataError:
        # What Excel on Windows saves as plain "CSV". A file with any real UTF-8 in it is damaged instead.
        if not data.decode(errors="ignore").isascii():
            raise
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise DataError(f"{path} is not text; the formats are JSON Lines, JSON, CSV, TSV and Parquet")
    lines = io.StringIO(text.replace("\ufeff", "").rstrip("\x1a"), newline=None).readlines()
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    if not text.strip():
        return
    top, delimiter, header = _find_header(lines, is_header)
    rows = [(line, cells) for line, cells in _split(lines, top + 1, delimiter, path) if any(cells)]
    # Files that were joined repeat their header.
    rows = [(line, cells) for line, cells in rows if cells[: len(header)] != header]
    if delimiter != ",":
        _convert_decimal_commas([cells for _, cells in rows], len(header))
    if twice := [name for name, count in Counter(map(column_key, header)).items() if name and count > 1]:
        raise DataError(f"{path}, line {top + 1}: two columns are named {twice[0]!r}")
    for line, cells in rows:
        place = f"{path}, line {line}"
        if any(cells[len(header) :]):
            advice = f"put quotes around a value that holds {delimiter!r}"
            yield place, DataError(f"{place}: {len(cells)} values for {len(header)} columns; {advice}")
        else:
            yield place, {name: cell for name, cell in zip(header, [*cells, *[""] * len(header)], strict=False) if name}


def _find_header(lines: list[str], is_header: Callable[[Collection[str]], bool]) -> tuple[int, str, list[str]]:
    """The first line that names the columns wanted. Failing that, the widest, so that the error can list them."""
    candidates = []
    for top, line in enumerate(islice(lines, _MAX_TITLE_LINES)):
        for delimiter in _DELIMITERS:
            cells = [
                cell.strip()
                for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            ]
            while cells and not cells[-1]:
                cells.pop()
            if is_header(cells):
                return top, delimiter, cells
            candidates.append((top, delimiter, cells))
    return max(candidates, key=lambda found: (len(found[2]) > 1, -found[0], len(found[2])))


def _split(lines: list[str], start: int, delimiter: str, path: PathLike) -> list[tuple[int, list[str]]]:
    rows, line = [], start + 1
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            rows.append((line, [cell.strip() for cell in cells]))
            line = start + reader.line_num + 1
    except csv.Error as error:
        if delimiter != "\t" or any(len(cells) < 2 for _, cells in rows if any(cells)):
            # Never skipped, since nobody can tell where such a row ends.
            raise DataError(f"{path}, line {line}: a quote is unclosed or out of place ({error})") from None
        # Many programs write TSV with no quoting at all.
        return [(at, [cell.strip() for cell in text.split("\t")]) for at, text in enumerate(lines[start:], start + 1)]
    return rows


def _convert_decimal_commas(rows: list[list[str]], width: int) -> None:
    """3,5 is 3.5 in a column of nothing but numbers, unless all its commas could separate thousands."""
    for column in range(width):
        cells = [cells for cells in rows if len(cells) > column and cells[column]]
        numbers = [_NUMBER_WITH_COMMA.fullmatch(row[column]) for row in cells]
        if all(numbers) and any(found and len(found["places"] or "000") != 3 for found in numbers):
            for row in cells:
                row[column] = row[column].replace(".", "").replace(",", ".")
