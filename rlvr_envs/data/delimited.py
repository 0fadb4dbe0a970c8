"""Read CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from rlvr_envs.data.layout import column_key
from rlvr_envs.files import DataError, PathLike, decoded
from rlvr_envs.terminal import warn

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES, _MAX_CELL_CHARACTERS = 50, 10_000_000
_LOCAL_NUMBER = re.compile(r"-?(?:[0-9]+|[0-9]{1,3}(?:\s[0-9]{3})+|[0-9]{1,3}(?:\.[0-9]{3})+(?=,))(?:,[0-9]+)? ?%?")
_DECIMAL_COMMA = re.compile(r",(?![0-9]{3}\b)|\A-?0,|[0-9]{4},|[.\s].*,")
Lines = Callable[[], Iterator[str]]
"""Starts from the top on each call."""


def delimited_rows(
    data: bytes, path: PathLike, is_header: Callable[[Collection[str]], bool], has_lists: bool
) -> Iterator[tuple[str, dict[str, Any] | DataError]]:
    try:
        text = decoded(data, path, "CSV")
    except DataError:
        # What Excel on Windows saves as plain "CSV". A file with any real UTF-8 in it is damaged instead.
        if not data.decode(errors="ignore").isascii():
            raise
        text = data.decode("cp1252", errors="replace")
        warn(f"{path} is not UTF-8, so it was read as Windows-1252.")
    if "\0" in text:
        raise DataError(f"{path} is not text; the formats are JSON Lines, JSON, CSV, TSV and Parquet")
    lines = io.StringIO(text.replace("\ufeff", "").rstrip("\x1a"), newline=None).readlines()
    if not text.strip():
        return
    top, delimiter, header = find_header(lines, is_header)
    if not is_header(header):
        yield f"{path}, line {top + 1}", dict.fromkeys(header, "")  # For the error that lists the columns.
        return
    keys = list(map(column_key, header))
    found = split_rows(lines.__iter__, top, delimiter, path)
    rows = [(span.start, cells) for span, cells in found if is_data(keys, cells)]
    if delimiter == ";" and not has_lists:
        for column, name in enumerate(header):
            if _convert_decimal_commas([cells for _, cells in rows if cells[column:] and cells[column]], column):
                warn(f"{path}: commas in the column {name!r} were read as decimal points. Write a list as 1, 2.")
    if twice := [name for name, count in Counter(keys).items() if name and count > 1]:
        raise DataError(f"{path}, line {top + 1}: two columns are named {twice[0]!r}")
    for line, cells in rows:
        place = f"{path}, line {line}"
        yield place, named_cells(header, cells, delimiter, place)


def find_header(lines: Iterable[str], is_header: Callable[[Collection[str]], bool]) -> tuple[int, str, list[str]]:
    """The first line that names the columns wanted. Failing that, the widest, so that the error can list them."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    candidates, lines = [], list(islice(lines, _MAX_TITLE_LINES + 1))
    for top, line in enumerate(lines[:_MAX_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            cells = [
                cell.strip()
                for cell in next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            ]
            while cells and not cells[-1]:
                cells.pop()
            # A title may mention the columns, but then the real header follows it.
            if is_header(cells) and not any(
                below != line and is_header(below.split(delimiter)) for below in lines[top + 1 : top + 2]
            ):
                return top, delimiter, cells
            candidates.append((top, delimiter, cells))
    return max(candidates, key=lambda found: (len(found[2]) > 1, -found[0], len(found[2])))


def split_rows(lines: Lines, top: int, delimiter: str, path: PathLike) -> Iterator[tuple[range, list[str]]]:
    """The lines, from 1, and the cells of each row below the header."""
    if delimiter == "\t" and _is_unquoted(lines, top):
        for at, text in enumerate(islice(lines(), top + 1, None), top + 2):
            yield range(at, at + 1), [cell.strip() for cell in text.split("\t")]
        return
    reader = csv.reader(islice(lines(), top + 1, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = top + 2
    try:
        for cells in reader:
            yield range(line, line := top + 2 + reader.line_num), [cell.strip() for cell in cells]
    except csv.Error as error:
        # Never skipped, since nobody can tell where such a row ends.
        raise DataError(f"{path}, line {line}: a quote is unclosed or out of place ({error})") from None


def _is_unquoted(lines: Lines, top: int) -> bool:
    """Many programs write TSV with no quoting at all. Then every line is a whole row."""
    if len({text.count("\t") for text in islice(lines(), top, None) if text.strip()}) > 1:
        return False
    reader = csv.reader(islice(lines(), top + 1, None), delimiter="\t", skipinitialspace=True, strict=True)
    try:
        return any(reader.line_num != count for count, _ in enumerate(reader, 1))
    except csv.Error:
        return True


def named_cells(header: list[str], cells: list[str], delimiter: str, place: str) -> dict[str, Any] | DataError:
    if any(cells[len(header) :]):
        advice = f"put quotes around a value that holds {delimiter!r}"
        return DataError(f"{place}: {len(cells)} values for {len(header)} columns; {advice}")
    return {name: cell for name, cell in zip(header, [*cells, *[""] * len(header)], strict=False) if name}


def is_data(header_keys: list[str], cells: list[str]) -> bool:
    """Files that were joined repeat their header."""
    return any(cells) and list(map(column_key, cells[: len(header_keys)])) != header_keys


def _convert_decimal_commas(rows: list[list[str]], column: int) -> bool:
    """3,5 is 3.5 in a column of nothing but numbers, unless all its commas could separate thousands."""
    cells = [row[column] for row in rows]
    if not all(map(_LOCAL_NUMBER.fullmatch, cells)) or not any(map(_DECIMAL_COMMA.search, cells)):
        return False
    for row in rows:
        row[column] = "".join(row[column].replace(".", "").replace(",", ".").split())
    return True
