"""Files that grow a row at a time."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rlvr_envs.util.files import DataError, json_line
from rlvr_envs.util.inputs import InputFile
from rlvr_envs.util.json_rows import json_pieces


def append_row(path: Path, row: object) -> None:
    """A log that has vanished is an error, since a new one would lack the earlier rows."""
    try:
        with path.open("r+b") as log:
            log.seek(0, os.SEEK_END)
            log.write(json_line(row).encode())
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror or error}") from error


def read_log(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row with its place. A log may be missing, and a kill may have cut its last line short."""
    if not path.exists():
        return
    with InputFile(path).text() as file:
        for place, row, text in json_pieces(file, path):
            if isinstance(row, dict):
                yield place, row
            elif row is not None and text.endswith(("\n", "\r")):
                raise row
