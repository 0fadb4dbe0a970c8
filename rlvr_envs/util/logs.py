"""Files that grow a row at a time."""

import os
from pathlib import Path

from rlvr_envs.util.files import DataError, json_line


def append_row(path: Path, row: object) -> None:
    """A log that has vanished is an error, since a new one would lack the earlier rows."""
    try:
        with path.open("r+b") as log:
            log.seek(0, os.SEEK_END)
            log.write(json_line(row).encode())
    except OSError as error:
        raise DataError(f"cannot write {path}: {error.strerror or error}") from error
