"""The SQLite databases that rows name or hold."""

import base64
import re
import sqlite3
import threading
import zlib
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from rlvr_envs.util.files import DataError, read_text
from rlvr_verifiers.code.sql import Result, results_of

MAX_DATABASE_BYTES = 128 << 20
_KEPT_ROWS = 100
_SUFFIXES = (".sqlite", ".sqlite3", ".db")
_STATEMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^;])+""")


class TooLarge(DataError):
    pass


@dataclass(eq=False)
class Database:
    schema: str
    instances: dict[str, list[str]]
    """As args of the verifier."""
    queries: list[str] = field(default_factory=list)
    """Those of the rows that use it."""
    _results: dict[str, Result] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def of_scripts(cls, scripts: list[str]) -> "Database":
        return cls(_definitions(scripts[0]), {"scripts": scripts})

    def first_rows(self, query: str, max_steps: int) -> Result:
        """Of one of the `queries`, on each instance. All are run at once, so that it is not opened for each."""
        with self._lock:
            if not self._results:
                queries = list(dict.fromkeys(self.queries))
                scripts, files = (self.instances.get(kind, ()) for kind in ("scripts", "files"))
                results = results_of(queries, scripts, files, max_steps, kept_rows=_KEPT_ROWS)
                self._results = dict(zip(queries, results, strict=True))
        return self._results[query]


class Databases:
    """Each is read once, and its rows share one copy."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._read: dict[str, Database] = {}

    @classmethod
    def beside(cls, path: Path | None, named: str | None) -> "Databases":
        if named or path is None:
            return cls([Path(named).expanduser()] if named else [])
        folders = ("database", "databases", f"{path.name.partition('.')[0]}_databases", "test_database", ".")
        return cls([path.parent / name for name in folders])

    def named(self, name: str) -> Database:
        if name not in self._read:
            files = self._files(name)
            if (size := sum(file.stat().st_size for file in files)) > MAX_DATABASE_BYTES:
                raise TooLarge(f"the database {name} has {size >> 20} MB; the limit is {MAX_DATABASE_BYTES >> 20}")
            if files[0].suffix == ".sql":
                scripts = [read_text(file, "SQL") for file in files]
                self._read[name] = Database.of_scripts(scripts)
            else:
                schemas, images = zip(*map(_opened, files), strict=True)
                self._read[name] = Database(schemas[0], {"files": list(images)})
        return self._read[name]

    def _files(self, name: str) -> list[Path]:
        if not re.fullmatch(r"\w[\w .-]*", name):
            raise DataError(f"the db_id {name[:60]!r} is not a plain name")
        for suffixes in (_SUFFIXES, (".sql",)):
            for folder in self._folders:
                files = [*sorted((folder / name).glob("[!.]*")), *(folder / f"{name}{suffix}" for suffix in suffixes)]
                if files := [file for file in files if file.suffix in suffixes and file.is_file()]:
                    return files
        raise DataError(
            f"there is no database/{name}/{name}.sqlite beside the data; "
            'name the folder with the verifier option {"databases": "..."}'
        )


def _opened(file: Path) -> tuple[str, str]:
    # Immutable unless a log holds further rows, so that nothing is written beside the user's file.
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{mode}", uri=True)) as database:
            tables = database.execute(
                "SELECT sql FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
            ).fetchall()
            if not tables:
                raise DataError(f"{file} has no tables")
            image = base64.b64encode(zlib.compress(database.serialize(), 1)).decode()
    except sqlite3.Error as error:
        raise DataError(f"cannot read {file}: {error}") from None
    return "\n".join(f"{definition};" for [definition] in tables), image


def _definitions(script: str) -> str:
    statements = (statement.strip() for statement in _STATEMENT.findall(script))
    return "\n".join(f"{each};" for each in statements if re.match(r"(?i)(?:--.*\n\s*)*create\s+(?:table|view)", each))
