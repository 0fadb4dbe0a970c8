"""Spider, BIRD, and rows that hold their own database."""

import base64
import re
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from rlvr_envs.data.code.layout import QUERY_COLUMNS, SCRIPT_COLUMNS
from rlvr_envs.data.code.rows import Exercise, Row, text_of
from rlvr_envs.files import DataError
from rlvr_verifiers.code.sql import SQL

MAX_DATABASE_BYTES = 128 << 20
_SUFFIXES = (".sqlite", ".sqlite3", ".db")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*""")
_STATEMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^;])+""")


class Databases:
    """Each is read once, and its rows share one copy."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders
        self._read: dict[str, tuple[str, dict[str, list[str]]]] = {}

    @classmethod
    def beside(cls, path: Path | None, named: str | None) -> "Databases":
        if named or path is None:
            return cls([Path(named).expanduser()] if named else [])
        folders = ("database", "databases", f"{path.name.partition('.')[0]}_databases", "test_database", ".")
        return cls([path.parent / name for name in folders])

    def named(self, name: str) -> tuple[str, dict[str, list[str]]]:
        """Its schema, and its instances as args of the verifier."""
        if name not in self._read:
            files = self._files(name)
            if (size := sum(file.stat().st_size for file in files)) > MAX_DATABASE_BYTES:
                raise DataError(f"the database {name} has {size >> 20} MB; the limit is {MAX_DATABASE_BYTES >> 20}")
            if files[0].suffix == ".sql":
                scripts = [file.read_text("utf-8-sig", errors="replace") for file in files]
                self._read[name] = _definitions(scripts[0]), {"scripts": scripts}
            else:
                schemas, images = zip(*map(_opened, files), strict=True)
                self._read[name] = schemas[0], {"files": list(images)}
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


def sql(row: Row, question: str, databases: Databases) -> Exercise:
    query = text_of(row, *QUERY_COLUMNS).strip()
    script = text_of(row, *SCRIPT_COLUMNS, required="db_id" not in row)
    if re.search(r"(?i)\binsert\s+into\b", script):
        schema, instances = _definitions(script), {"scripts": [script]}
    elif "db_id" in row:
        schema, instances = databases.named(text_of(row, "db_id").strip())
    else:
        raise DataError("the database has no rows, so a query's result says nothing")
    hint = text_of(row, "evidence", required=False).strip()
    return Exercise(
        f"A SQLite database has these tables:\n\n{schema}\n\n{f'{question.strip()} {hint}'.strip()}\n\n"
        "Write one SELECT query for this.",
        query,
        SQL,
        {"query": query, **instances, "ordered": _orders_its_result(query), "any_column_order": True},
        "SELECT name FROM sqlite_master WHERE 0",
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


def _orders_its_result(query: str) -> bool:
    text = _QUOTED.sub(" ", query)
    return any(
        text.count("(", 0, match.start()) == text.count(")", 0, match.start())
        for match in re.finditer(r"(?i)\border\s+by\b", text)
    )
