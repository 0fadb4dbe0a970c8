"""Read a file row by row, together with each row's own text, so that it can be copied unchanged."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, cast

from rlvr_envs.data.delimited import find_header, is_data, named_cells, split_rows
from rlvr_envs.data.layout import column_key
from rlvr_envs.data.tables import format_of, read_rows
from rlvr_envs.extras import require_extra
from rlvr_envs.files import DataError, json_records
from rlvr_envs.terminal import warn

BATCH_ROWS = 512
_MAX_LINE_CHARACTERS = 200_000_000
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
IsHeader = Callable[[Collection[str]], bool]


class Piece(NamedTuple):
    place: str
    row: dict[str, Any] | DataError | None
    """None for a header or a blank line."""
    text: str = ""


class RowFile:
    """JSON Lines, CSV, TSV and Parquet are streamed. Any other JSON is read whole."""

    def __init__(self, path: Path, is_header: IsHeader = bool) -> None:
        self.path, self._is_header = path, is_header
        with self.opened() as file:
            head = file.read(400)
        self.encoding = _encoding(head)
        kind = format_of(head, path)
        self.format: Literal["parquet", "jsonl", "json", "delimited"] = (
            "jsonl" if kind == "json" and self._has_a_record_a_line() else kind
        )

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            if self.path.exists() and not self.path.is_file():
                raise DataError(f"cannot read {self.path}: it is not a regular file")
            with self.path.open("rb") as file:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise DataError(f"cannot read {self.path}: {getattr(error, 'strerror', None) or error}") from error

    def pieces(self) -> Iterator[Piece]:
        if self.format == "parquet":
            rows = (row for batch in self.batches() for row in batch.to_pylist())
            return (Piece(f"{self.path}, row {number}", row) for number, row in enumerate(rows, 1))
        if self.format == "json":
            return (Piece(*row) for row in read_rows(self.path, self._is_header, has_lists=True))
        return self._json_lines() if self.format == "jsonl" else self._delimited()

    def batches(self) -> Iterator[Any]:
        with self._parquet() as parquet:
            yield from parquet.iter_batches(BATCH_ROWS, use_threads=False)

    def schema(self) -> Any:
        with self._parquet() as parquet:
            return parquet.schema_arrow

    @contextmanager
    def _parquet(self) -> Iterator[Any]:
        require_extra("data", f"reading {self.path}", "pyarrow")
        import pyarrow.parquet

        with self.opened() as file:
            try:
                # Unbuffered, it would read a whole row group at once, and a file may be just one.
                yield pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
            except pyarrow.ArrowException as error:
                raise DataError(f"cannot read {self.path} as Parquet: {error}") from error

    def _lines(self) -> Iterator[str]:
        with self.opened() as file:
            text = io.TextIOWrapper(file, self.encoding, "surrogateescape", newline="")
            while line := text.readline(_MAX_LINE_CHARACTERS):
                if len(line) == _MAX_LINE_CHARACTERS:
                    raise DataError(f"{self.path} has a line of over {_MAX_LINE_CHARACTERS:,} characters")
                yield line

    def _has_a_record_a_line(self) -> bool:
        lines = list(islice(filter(None, map(_bare, self._lines())), 2))
        is_named_so = ".jsonl" in self.path.suffixes[-2:]  # Otherwise one line may be an object that holds the rows.
        return len(lines) >= 2 - is_named_so and all(line.startswith("{") and len(line) > 1 for line in lines)

    def _json_lines(self) -> Iterator[Piece]:
        for number, line in enumerate(self._lines(), 1):
            place = f"{self.path}, line {number}"
            if line.startswith("\ufeff"):
                yield Piece(place, None, "\ufeff")
                line = line[1:]
            if not line.isascii() and _NOT_UTF_8.search(line):
                yield Piece(place, DataError(f"{place}: not UTF-8 text; save the file as JSON Lines in UTF-8"))
                continue
            records = _records_in(_bare(line), place)
            if len(records) > 1:  # Joined files, of which the first lacked its last line end.
                yield from (Piece(place, record, json.dumps(record) + "\n") for record in records)
            else:
                yield Piece(place, records[0] if records else None, line)

    def _delimited(self) -> Iterator[Piece]:
        is_legacy = any(_NOT_UTF_8.search(line) for line in self._lines())
        if is_legacy:
            warn(f"{self.path} is not UTF-8, so it was read as Windows-1252.")

        def readable() -> Iterator[str]:
            for line in self._lines():
                if "\0" in line:
                    raise DataError(f"{self.path} is not text; the formats are JSON Lines, JSON, CSV, TSV and Parquet")
                text = line.encode(errors="surrogateescape").decode("cp1252", "replace") if is_legacy else line
                yield text.replace("\ufeff", "").rstrip("\x1a\r\n") + "\n"

        if not any(line.strip() for line in readable()):
            return
        top, delimiter, header = find_header(readable(), self._is_header)
        keys, raw = list(map(column_key, header)), self._lines()
        if len({*keys} - {""}) < len(keys) - keys.count(""):
            raise DataError(f"{self.path}, line {top + 1}: two columns have the same name")
        yield Piece("", None, "".join(islice(raw, top + 1)))
        for span, cells in split_rows(readable, top, delimiter, self.path):
            place = f"{self.path}, line {span.start}"
            row = named_cells(header, cells, delimiter, place) if is_data(keys, cells) else None
            yield Piece(place, row, "".join(islice(raw, len(span))))


def _encoding(head: bytes) -> str:
    """With the byte order spelt out, so that a BOM is read as a character and can be written back."""
    found = json.detect_encoding(head).removesuffix("-sig")
    if found in ("utf-16", "utf-32"):
        return found + ("-le" if head.startswith(codecs.BOM_LE) else "-be")
    return found


def _bare(line: str) -> str:
    return line.strip("\ufeff\x1a, \t\r\n")


def _records_in(line: str, place: str) -> list[dict[str, Any] | DataError]:
    try:
        if isinstance(record := json.loads(line), dict):
            return [record]
    except (ValueError, RecursionError):
        pass
    try:
        found = [record for _, record in json_records(line, "")]
    except DataError as error:
        found = [error]
    errors = [record for record in found if isinstance(record, DataError)]
    return [DataError(f"{place}:{str(errors[0]).partition(':')[2]}")] if errors else found
