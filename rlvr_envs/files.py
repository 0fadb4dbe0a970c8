"""Read JSON records as people save them, and write files whole or not at all."""

import codecs
import gzip
import hashlib
import json
import os
import re
import time
import tomllib
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from rlvr_verifiers.errors import RlvrError

PathLike = str | os.PathLike[str]
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1a]*")
OTHER_FORMATS = {".arrow", ".csv", ".parquet", ".tsv", ".xlsx"}
MAX_CONFIG_BYTES = 1_000_000


class DataError(RlvrError, ValueError):
    """A file or row cannot be read, or a file cannot be written."""


def expanded(path: PathLike) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 - pathlib's raises on an unknown user.


def new_run_path(kind: str) -> Path:
    # Neither the second nor the process id tells runs apart: a sweep starts several at once, and containers share ids.
    return Path("runs", f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}")


def read_records(path: PathLike) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines or JSON file, with its place as "file, line N"."""
    for place, record in json_records(read_text(expanded(path), "JSON Lines"), path):
        if isinstance(record, DataError):
            raise record
        yield place, record


def json_records(text: str, path: PathLike) -> Iterator[tuple[str, dict[str, Any] | DataError]]:
    """A bad record comes as an error, if it is clear where the next one starts. Otherwise it raises."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    decoder = json.JSONDecoder()
    position = _skip(text, 0)
    if is_array := text.startswith("[", position) and text.endswith("]"):
        position, text = _skip(text, position + 1), text[:-1]
    line, counted, damaged = 1, 0, False
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        place = f"{path}, line {line}"
        # Each error counts the lines before it, so a damaged file is decoded piece by piece.
        start, piece = (position, text[position : _next_record(text, position)]) if damaged else (0, text)
        try:
            record, end = decoder.raw_decode(piece, position - start)
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", "too deep or too large").removesuffix(" at")
            record = DataError(f"{place}: not valid JSON ({reason}); each line must hold one JSON object")
            if is_array or text.startswith("[", position):
                raise record from None
            end, damaged = _next_record(text, position) - start, True
        if not isinstance(record, dict | DataError):
            record = DataError(f"{place}: expected a JSON object, found {type(record).__name__}")
            end = end if is_array else _next_record(text, position) - start
        yield place, record
        position = _skip(text, start + end)


def _next_record(text: str, position: int) -> int:
    """On the next line, unless this record is indented over several."""
    found = text.find("\n{" if text.startswith("{\n", position) else "\n", position)
    return len(text) if found < 0 else found


def json_line(record: object) -> str:
    # ASCII only, so that any text survives, even a lone surrogate.
    return json.dumps(record) + "\n"


def write_records(path: PathLike, records: Iterable[object], overwrite: bool = False) -> None:
    write_whole(path, map(json_line, records), overwrite)


def write_whole(path: PathLike, pieces: Iterable[str], overwrite: bool = False) -> None:
    check_writable(path, overwrite)
    with replacing(path, overwrite) as file:
        file.writelines(piece.encode() for piece in pieces)


@contextmanager
def replacing(path: PathLike, overwrite: bool) -> Iterator[IO[bytes]]:
    """Write beside the target, then move into place. A name that ends in .gz is compressed."""
    target = check_target(path, overwrite)
    scratch = target.with_name(f".rlvr-{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("xb") as file:
            if Path(path).suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packer:
                    yield cast(IO[bytes], packer)
            else:
                yield file
            file.flush()
            os.fsync(file.fileno())
        check_target(path, overwrite)  # It may have appeared meanwhile.
        scratch.replace(target)
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def check_writable(path: PathLike, overwrite: bool, inputs: Iterable[PathLike] = ()) -> Path:
    """For JSON and JSON Lines."""
    if Path(path).suffix.lower() in OTHER_FORMATS:
        raise DataError(f"cannot write {path}: the format is JSON Lines, so name it .jsonl or .jsonl.gz")
    return check_target(path, overwrite, inputs)


def check_target(path: PathLike, overwrite: bool, inputs: Iterable[PathLike] = ()) -> Path:
    """The command's own `inputs` are never replaced, even with `overwrite`."""
    given = expanded(path)
    for source in inputs:
        if expanded(source).resolve() == given.resolve():
            raise DataError(f"the results would replace {source}; choose another --out")
    if given.exists() and not given.is_file():
        raise DataError(f"cannot write {path}: it is not a regular file")
    if given.exists() and not overwrite:
        raise DataError(f"{path} exists; pass --overwrite (overwrite=True in Python) to replace it")
    return given.resolve()


def _skip(text: str, position: int) -> int:
    match = _BETWEEN_RECORDS.match(text, position)
    return match.end() if match else position


def read_bytes(path: Path) -> bytes:
    """Decompressed, if it is gzipped."""
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error


def decoded(data: bytes, path: PathLike, kind: str, errors: str = "strict") -> str:
    try:
        return codecs.decode(data, json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path}, line {line}: not UTF-8 text; save the file as {kind} in UTF-8") from None


def read_text(path: Path, kind: str) -> str:
    return decoded(read_bytes(path), path, kind)


def read_config(path: Path, kind: str, max_bytes: int = MAX_CONFIG_BYTES) -> dict[str, Any]:
    """A TOML or JSON file."""
    if path.is_file() and path.stat().st_size > max_bytes:
        raise DataError(f"{path} is over {max_bytes:,} bytes, so it is not a {kind}")
    text = read_text(path, "TOML").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")
    is_json = text.lstrip().startswith("{")
    try:
        settings: dict[str, Any] = json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    return settings


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
