"""Open a user's file: decompressed within limits, and as text."""

import gzip
import io
import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import RlvrError

PathLike = str | os.PathLike[str]
MAX_ROW_CHARACTERS, MAX_COPIED_BYTES = 500_000_000, 2_000_000_000
_FREE_BYTES, _BYTES_PER_STORED_BYTE = 256_000_000, 100
_FREE_ROWS, _ROWS_PER_STORED_BYTE = 2_000_000, 5
_BLOCK_BYTES = 1 << 18
_GZIP = b"\x1f\x8b"
_OTHER_COMPRESSIONS = (_GZIP, b"\x28\xb5\x2f\xfd", b"\xfd7zXZ\0", b"BZh9")
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


class DataError(RlvrError, ValueError):
    """A file or row cannot be read, or a file cannot be written."""


class Piece(NamedTuple):
    """A stretch of a file. The texts of all its pieces, joined, are the whole file."""

    place: str
    row: dict[str, Any] | DataError | None
    """None for a header or a blank line."""
    text: str = ""


def expanded(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises on an unknown user.


def check_expansion(name: PathLike, stored_bytes: int, size: int, rows: int) -> None:
    """Real data shrinks by a factor of 3 to 30. Far beyond that, a small file could fill any machine's memory."""
    if size > (limit := _FREE_BYTES + _BYTES_PER_STORED_BYTE * stored_bytes):
        excess = f"{limit:,} bytes"
    elif rows > (limit := _FREE_ROWS + _ROWS_PER_STORED_BYTE * stored_bytes):
        excess = f"{limit:,} rows or lines"
    else:
        return
    raise DataError(f"{name} expands past the limit of {excess}; if it is real data, store it as plain JSON Lines")


def check_text(text: str, place: str, kind: str) -> DataError | None:
    """The error for text from `InputFile` in which a byte was not of the file's encoding."""
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        return DataError(f"{place}: not UTF-8 text; save the file as {kind} in UTF-8")
    return None


class InputFile:
    """It can be read any number of times, even if it is a pipe."""

    def __init__(self, name: PathLike) -> None:
        self.name = name
        self.path = self._stored = expanded(name)
        with self._naming_errors():
            if not self.path.is_file():
                with self.path.open("rb") as pipe:
                    self._copy(pipe)
        with self.opened() as file:
            self._head = file.read(4096)
        self.is_parquet = self._head.startswith(b"PAR1")
        if self._head.startswith(_SPREADSHEETS):
            raise DataError(f"{name} is a spreadsheet or an archive; save it as CSV")
        if self._head.startswith(_OTHER_COMPRESSIONS):
            raise DataError(f"{name} is compressed twice, or not with gzip; decompress it first")

    @property
    def is_json(self) -> bool:
        suffixes = {suffix.lower() for suffix in self.path.suffixes[-2:]}
        start = self._head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
        is_named_so = bool(suffixes & {".json", ".jsonl", ".ndjson"})
        return is_named_so or start == b"{" or (start == b"[" and not suffixes & {".csv", ".tsv", ".toml"})

    @contextmanager
    def opened(self) -> Iterator[io.BufferedReader | gzip.GzipFile]:
        with self._naming_errors(), self._stored.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """With its own line ends. Pass what is read to `check_text`."""
        with self.opened() as file:
            yield io.TextIOWrapper(file, self.encoding, "surrogateescape", newline="")

    @cached_property
    def seekable_path(self) -> Path:
        """Parquet is read out of order, which gzip does not allow."""
        self._check_gzip()
        with self.opened() as file:
            if isinstance(file, gzip.GzipFile):
                self._copy(file)
        return self._stored

    @cached_property
    def encoding(self) -> str:
        import chardet

        self._check_gzip()
        with self.opened() as file:
            blocks = _blocks(file)
            # Plain ASCII says nothing, and a file's first accent may come late.
            sample = next(blocks, b"") + next((block for block in blocks if not block.isascii()), b"")
            sample += next(blocks, b"")
        known = _UNICODE if self.is_json else (*_UNICODE, "cp1252")
        found = chardet.detect(
            sample, max_bytes=len(sample) + 1, include_encodings=known, no_match_encoding="utf-8", compat_names=False
        )
        if found["encoding"] == "cp1252" and not sample.isascii():
            self._refuse_damaged_utf_8()
            warn(f"{self.name} is not UTF-8, so it was read as Windows-1252.")
        return found["encoding"] or "utf-8"

    def _refuse_damaged_utf_8(self) -> None:
        """One bad byte makes it look like Windows-1252, in which all its other accents would be garbled."""
        with self.opened() as file:
            if all(block.decode(errors="ignore").isascii() for block in _blocks(file)):
                return
            file.seek(0)
            for number, line in enumerate(io.TextIOWrapper(file, "utf-8", "surrogateescape"), 1):
                if check_text(line, "", ""):
                    raise DataError(f"{self.name}, line {number}: not UTF-8, though other text in the file is")

    def _check_gzip(self) -> None:
        """Against the part that has been read, so that a long file is refused as soon as a short one."""
        with self._naming_errors(), self._stored.open("rb") as stored:
            size, marks = 0, Counter[bytes]()
            for block in _blocks(gzip.GzipFile(fileobj=stored)) if stored.peek(2).startswith(_GZIP) else ():
                size += len(block)
                marks.update({mark: block.count(mark) for mark in (b"\n", b"\r", b"{") if mark in block})
                check_expansion(self.name, stored.tell(), size, max(marks.values(), default=0))

    def _copy(self, file: io.BufferedIOBase) -> None:
        copy = tempfile.NamedTemporaryFile(prefix="rlvr-")  # noqa: SIM115 - It goes when this object does.
        for block in _blocks(file):
            if copy.tell() > MAX_COPIED_BYTES:
                raise DataError(f"{self.name} gives over {MAX_COPIED_BYTES:,} bytes; store them in a plain file")
            copy.write(block)
        copy.flush()
        self._temporary, self._stored = copy, Path(copy.name)

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise DataError(f"cannot read {self.name}: {getattr(error, 'strerror', None) or error}") from error


def _blocks(file: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK_BYTES), b"")
