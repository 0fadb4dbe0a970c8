"""Run SQL queries on read-only databases."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from . import plain

if TYPE_CHECKING:
    from sqlite3 import Connection

_STEPS_PER_CHECK = 1_000
_FORBIDDEN_FUNCTIONS = ("random", "randomblob", "load_extension", "fts3_tokenizer")


def query(
    queries: list[str], databases: list[str | bytes], max_steps: int, max_rows: int, max_bytes: int, kept_rows: int
) -> None:
    """For each query, sends ("rows", a table for each database), or what went wrong."""
    import sqlite3

    # With no cache of statements, since only compiling one shows what it reads.
    connections = [sqlite3.connect(":memory:", cached_statements=0) for _ in databases]
    try:
        for connection in connections:
            _fill(connection, databases.pop(0))
    except Exception as error:
        plain.report("broken", str(error))
        return
    for sql in queries:
        tables = []
        for connection in connections:
            kind, detail = _run(connection, sql, max_steps, max_rows, max_bytes)
            if kind != "rows":
                plain.report(kind, detail)
                break
            tables.append(detail[:kept_rows])
        else:
            plain.report("rows", tables)


def _fill(connection: "Connection", database: str | bytes) -> None:
    if isinstance(database, str):
        connection.executescript(database)
    else:
        import zlib

        image = bytearray(zlib.decompress(database))
        image[18:20] = b"\1\1"  # A database in memory cannot be in WAL mode.
        connection.deserialize(image)
    connection.execute("SELECT count(*) FROM sqlite_master")
    with suppress(Exception):  # The first use of each looks like a change to the schema.
        connection.execute("SELECT * FROM json_each('[]'), json_tree('[]')")
    connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON")


def _run(connection: "Connection", sql: str, max_steps: int, max_rows: int, max_bytes: int) -> tuple[str, Any]:
    import sqlite3

    actions, checks = set(), iter(range(max_steps // _STEPS_PER_CHECK))
    reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)

    def authorize(action: int, _: str | None, name: str | None, *__: str | None) -> int:
        allowed = action in reading and not (action == sqlite3.SQLITE_FUNCTION and name in _FORBIDDEN_FUNCTIONS)
        actions.add(action if allowed else None)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, max_bytes)
    connection.set_authorizer(authorize)
    connection.set_progress_handler(lambda: next(checks, None) is None, _STEPS_PER_CHECK)
    rows, size, stage = [], 0, "compile"
    try:
        connection.execute(f"EXPLAIN {sql}")
        stage = "error"
        for row in connection.execute(sql):
            rows.append(row)
            size += sum(8 + 4 * len(cell) if isinstance(cell, str | bytes) else 8 for cell in row)
            if len(rows) > max_rows or size > max_bytes:
                return "size", ""
    except MemoryError:
        return "memory", ""
    except (sqlite3.Error, sqlite3.Warning, ValueError) as error:
        limit = {sqlite3.SQLITE_INTERRUPT: "steps", sqlite3.SQLITE_TOOBIG: "size"}
        kind = "forbidden" if None in actions else limit.get(getattr(error, "sqlite_errorcode", 0), stage)
        # Only then can a message not quote the hidden rows.
        return kind, str(error) if kind == "compile" else ""
    return ("rows", rows) if sqlite3.SQLITE_READ in actions else ("constant", "")
