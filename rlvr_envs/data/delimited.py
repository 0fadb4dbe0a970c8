"""Read CSV and TSV as spreadsheets save them."""

import csv
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from rlvr_envs.data.commas import Column, NextColumn, possible_splits, with_decimal_point
from rlvr_envs.data.layout import ANSWER_COLUMNS, column_key
from rlvr_envs.util.inputs import DataError, InputFile, Piece, check_text
from rlvr_envs.util.terminal import warn

IsHeader = Callable[[Collection[str]], bool]
_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES, _MAX_HEADER_CHARACTERS, _MAX_LINE_CHARACTERS = 50, 100_000, 200_000_000
_LINES_SHOWN = 5


class Delimited:
    """The whole file is looked over first, since what one row means can depend on the others."""

    def __init__(self, file: InputFile, is_header: IsHeader, has_lists: bool) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _MAX_LINE_CHARACTERS))
        self._file, self._is_header = file, is_header
        self._top, self._delimiter, self._header = _find_header(self._lines(), is_header)
        self._keys = list(map(column_key, self._header))
        self._is_unquoted = False
        self._decimal_columns: list[int] = []
        self._answer_columns: dict[int, Column] = {}
        self._split_rows: dict[int, str] = {}
        if is_header(self._header):
            if twice := [key for key, count in Counter(self._keys).items() if key and count > 1]:
                raise DataError(f"{file.name}, line {self._top + 1}: two columns are named {twice[0]!r}")
            self._is_unquoted = self._delimiter == "\t" and self._has_no_quoting()
            self._look_over(has_lists)

    def pieces(self) -> Iterator[Piece]:
        if not self._is_header(self._header):
            if self._header:  # For the error that lists the columns.
                yield Piece(f"{self._file.name}, line {self._top + 1}", dict.fromkeys(self._header, ""))
            return
        yield Piece("", None, "".join(islice(self._lines(), self._top + 1)))
        for line, cells, text in self._rows():
            place = f"{self._file.name}, line {line}"
            row = (check_text(text, place, "CSV") or self._named(cells, line, place)) if cells else None
            yield Piece(place, row, text)

    def _named(self, cells: list[str], line: int, place: str) -> dict[str, Any] | DataError:
        width = len(self._header)
        if any(cells[width:]):
            advice = f"put quotes around a value that holds {self._delimiter!r}"
            return DataError(f"{place}: {len(cells)} values for {width} columns; {advice}")
        if line in self._split_rows:
            return DataError(f"{place}: {self._split_rows[line]}")
        cells += [""] * (width - len(cells))
        for position in self._decimal_columns:
            cells[position] = with_decimal_point(cells[position])
        for position, column in self._answer_columns.items():
            if doubt := column.doubt(cells[position]):
                return DataError(f"{place}: {doubt}")
        row = {name: cell for name, cell in zip(self._header, cells, strict=False) if name}
        # pandas writes its index under no name, and reads it back under this one.
        return row | {"Unnamed: 0": cells[0]} if cells[0] and not self._header[0] else row

    def _look_over(self, has_lists: bool) -> None:
        header, widths = self._header, Counter[int]()
        # The first and the last column that the header cannot do without are the question's and the answer's.
        first = bisect_left(range(len(header)), True, key=lambda start: not self._is_header(header[start + 1 :]))
        last = bisect_left(range(len(header)), True, key=lambda end: self._is_header(header[: end + 1]))
        # A doubtful number matters only where it may become a gold.
        answers = {at for at, key in enumerate(self._keys) if key in ANSWER_COLUMNS or at in (first, last)}
        watched = () if has_lists else range(len(header)) if self._delimiter == ";" else answers
        columns = {position: Column(self._delimiter) for position in watched}
        following = {
            at: NextColumn(key) for at, key in enumerate(self._keys) if at - 1 in answers and self._delimiter == ","
        }
        for line, cells, text in self._rows():
            widths[len(cells)] += 1
            for position, after in following.items():
                if position < len(cells):
                    after.see(cells[position - 1], cells[position], line, text)
            for position, column in columns.items():
                if position < len(cells):
                    column.see(cells[position])
        for position, column in columns.items():
            if column.has_decimal_commas:
                self._decimal_columns.append(position)
                found = f"commas in the column {header[position]!r} were read as decimal points"
                warn(f"{self._file.name}: {found}. Write a list as 1, 2.")
            elif position in answers:
                self._answer_columns[position] = column
        self._split_rows = {
            line: f"{value[-40:]!r} may be one value, in a ragged row that lacks its last. Put quotes around the answer"
            for after in following.values()
            for line, value in after.split_answers.items()
        }
        usable = [width for width in widths if width > last]
        if len(usable) > 1 and self._delimiter != "\t":
            self._find_split_rows(min(usable))

    def _find_split_rows(self, narrowest: int) -> None:
        """Where rows may leave out their last cells, one that an unquoted comma has split still fits the header."""
        usual, suspects, narrow_lines = set[int](), defaultdict[int, dict[int, str]](dict), list[str]()
        for line, cells, text in self._rows():
            if len(cells) == narrowest:
                usual.update(position for position, _ in possible_splits(cells, text, self._delimiter))
                narrow_lines = [*narrow_lines, str(line)][:_LINES_SHOWN]
            elif len(cells) > narrowest:
                for position, value in possible_splits(cells, text, self._delimiter):
                    suspects[position][line] = value[-40:]
        shorter = f"line{'s' * (len(narrow_lines) > 1)} {', '.join(narrow_lines)}"
        for position in suspects.keys() - usual:
            for line, value in suspects[position].items():
                self._split_rows[line] = (
                    f"the rows are ragged: this one has more values than the {narrowest} of {shorter}, so {value!r} "
                    "may be one value. Put quotes around it, or give every row the same number of values"
                )

    def _rows(self) -> Iterator[tuple[int, list[str], str]]:
        """The first line, cells and text of each row below the header. It has no cells if it holds no data."""
        taken: list[str] = []

        def cleaned() -> Iterator[str]:
            for text in islice(self._lines(), self._top + 1, None):
                taken.append(text)
                yield _cleaned(text)

        rows = (text.split("\t") for text in cleaned()) if self._is_unquoted else self._reader(cleaned())
        line = self._top + 2
        try:
            for row in rows:
                cells = [cell.strip() for cell in row]
                yield line, cells if any(cells) and not self._repeats_the_header(cells) else [], "".join(taken)
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            # Never skipped, since nobody can tell where such a row ends.
            raise DataError(f"{self._file.name}, line {line}: a quote is unclosed or out of place ({error})") from None

    def _repeats_the_header(self, cells: list[str]) -> bool:
        """As in files that were joined."""
        if len(cells) < len(self._header) or len(cells[0]) != len(self._header[0]):
            return False
        return all(
            len(cell) == len(name) and column_key(cell) == column_key(name)
            for cell, name in zip(cells, self._header, strict=False)
        )

    def _has_no_quoting(self) -> bool:
        """Many programs write TSV with no quoting at all. Then every line is a whole row."""
        if len({text.count("\t") for text in islice(self._lines(), self._top, None) if _cleaned(text).strip()}) > 1:
            return False
        reader = self._reader(map(_cleaned, islice(self._lines(), self._top + 1, None)))
        try:
            return any(reader.line_num != count for count, _ in enumerate(reader, 1))
        except csv.Error:
            return True

    def _reader(self, lines: Iterator[str]) -> Any:
        return csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)

    def _lines(self) -> Iterator[str]:
        name = self._file.name
        with self._file.text() as file:
            while line := file.readline(_MAX_LINE_CHARACTERS):
                if "\0" in line:
                    raise DataError(f"{name} is not text; the formats are JSON Lines, JSON, CSV, TSV and Parquet")
                if len(line) == _MAX_LINE_CHARACTERS:
                    raise DataError(f"{name} has a line over the limit of {_MAX_LINE_CHARACTERS:,} characters")
                yield line


def _cleaned(line: str) -> str:
    return line.replace("\ufeff", "").rstrip("\x1a\r\n") + "\n"


def _find_header(lines: Iterator[str], is_header: IsHeader) -> tuple[int, str, list[str]]:
    """The first line that names the columns wanted. Failing that, the widest, so that the error can list them."""
    filled = (
        (top, _cleaned(line[:_MAX_HEADER_CHARACTERS])) for top, line in enumerate(lines) if _cleaned(line).strip()
    )
    starts, candidates = list(islice(filled, _MAX_TITLE_LINES + 1)), [(0, ",", list[str]())]
    for at, (top, line) in enumerate(starts[:_MAX_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            cells = _header_cells(line, delimiter)
            # A title may mention the columns, but then the real header follows it.
            if is_header(cells) and not any(
                below != line and len(names := _header_cells(below, each)) >= len(cells) and is_header(names)
                for _, below in starts[at + 1 : at + 2]
                for each in _DELIMITERS
            ):
                return top, delimiter, cells
            candidates.append((top, delimiter, cells))
    return max(candidates, key=lambda found: (min(len(found[2]), 2), -found[0], len(found[2])))


def _header_cells(line: str, delimiter: str) -> list[str]:
    cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells
