"""Read small files whole, and write files whole or not at all."""

import gzip
import hashlib
import json
import os
import time
import tomllib
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from rlvr_envs.util.inputs import DataError as DataError
from rlvr_envs.util.inputs import InputFile, check_text
from rlvr_envs.util.inputs import PathLike as PathLike
from rlvr_envs.util.inputs import expanded as expanded
from rlvr_envs.util.json_rows import json_pieces

OTHER_FORMATS = {".arrow", ".csv", ".parquet", ".tsv", ".xlsx"}
MAX_CONFIG_BYTES = 1_000_000


def new_run_path(kind: str) -> Path:
    # Neither the second nor the process id tells runs apart: a sweep starts several at once, and containers share ids.
    return Path("runs", f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:8]}")


def read_records(path: PathLike) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object of a JSON Lines or JSON file, with its place as "file, line N"."""
    with InputFile(path).text() as file:
        for place, record, _ in json_pieces(file, path):
            if isinstance(record, DataError):
                raise record
            if record is not None:
                yield place, record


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


def read_text(path: Path, kind: str, max_characters: int = -1) -> str:
    """`kind` names the format, for the advice on a file that is not text."""
    with InputFile(path).text() as file:
        text = file.read(max_characters)
    if check_text(text, "", kind):
        lines = enumerate(text.split("\n"), 1)
        raise next(fault for number, line in lines if (fault := check_text(line, f"{path}, line {number}", kind)))
    return text


def read_config(path: Path, kind: str, max_bytes: int = MAX_CONFIG_BYTES) -> dict[str, Any]:
    """A TOML or JSON file."""
    if len(text := read_text(path, "TOML", max_bytes + 1)) > max_bytes:
        raise DataError(f"{path} is over {max_bytes:,} bytes, so it is not a {kind}")
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")
    is_json = text.lstrip().startswith("{")
    try:
        settings: dict[str, Any] = json.loads(text) if is_json else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
    return settings


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
