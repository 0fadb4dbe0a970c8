"""SQL queries, judged by their results on several databases."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from math import isfinite

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.code.failures import Failure
from rlvr_verifiers.code.toolchains import toolchain_named
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.running import ask, service
from rlvr_verifiers.verdict import Wrong

MAX_ROWS = 100_000
MAX_BYTES = 8 << 20
_COLUMN_ORDERS_TRIED = 120

Row = tuple[object, ...]


@dataclass(frozen=True)
class SQL(CodeVerifier):
    """The reply's query must give the same rows as `query`, on each database.

    A database is a SQL script in `scripts`, or a SQLite file, deflated and in base64, in `files`.
    Rows are compared as a multiset unless `ordered`.
    """

    kind = "sql"

    query: str
    scripts: Sequence[str] = ()
    files: Sequence[str] = ()
    ordered: bool = False
    any_column_order: bool = False
    max_steps: int = 100_000_000

    @property
    def toolchain(self) -> str:
        return "sqlite"

    @property
    def fence_tags(self) -> tuple[str, ...]:
        return "sql", "sqlite"

    @property
    def sign_of_solution(self) -> str:
        return r"(?i)^[ \t]{0,16}(?:select|with)\b"

    def validate(self) -> None:
        if not self.query.strip():
            raise ValueError("the query is empty")
        if not (self.scripts or self.files):
            raise ValueError("there is no database")
        if not 1_000 <= self.max_steps <= 10**12:
            raise ValueError("max_steps must be from 1,000 to 10**12")

    def expected(self) -> list[list[Row]]:
        """The rows of `query` on each database."""
        toolchain_named("sqlite")
        reads_the_clock = re.search(r"(?i)'now'|current_(?:date|time)", self.query)
        return (_expected.__wrapped__ if reads_the_clock else _expected)(
            self.query, tuple(self.scripts), tuple(self.files), self.max_steps
        )

    def run(self, code: str, dense: bool) -> None:
        expected = self.expected()
        results = map(self._failure, tables_of(code, self.scripts, self.files, self.max_steps), expected)
        failures.tally(results, len(expected), (), dense)

    def _failure(self, rows: list[Row], wanted: list[Row]) -> Failure | None:
        if rows and wanted and len(rows[0]) != len(wanted[0]):
            return Failure("wrong value (the number of columns)")
        if len(rows) != len(wanted):
            return failures.WRONG_VALUE
        failure, counted = failures.WRONG_VALUE, Counter(wanted)
        for reading in chain([rows], _with_columns_like(rows, wanted) if self.any_column_order else ()):
            if Counter(reading) == counted:
                if not self.ordered or reading == wanted:
                    return None
                failure = Failure("wrong value (the order of rows)")
        return failure


@lru_cache(maxsize=64)
def _expected(query: str, scripts: tuple[str, ...], files: tuple[str, ...], max_steps: int) -> list[list[Row]]:
    try:
        return tables_of(query, scripts, files, max_steps)
    except Wrong as reason:
        raise SpecError(f"the reference query fails. {reason}") from None


def tables_of(
    sql: str, scripts: Sequence[str], files: Sequence[str], max_steps: int, seconds: float = 10
) -> list[list[Row]]:
    limits = Limits(seconds)
    try:
        databases = [*scripts, *map(base64.b64decode, files)]
    except ValueError as error:
        raise SpecError(f"a database file is not in base64: {error}") from None
    sizes = {"max_steps": max_steps, "max_rows": MAX_ROWS, "max_bytes": MAX_BYTES}
    kind, detail = ask(service("query", sql=sql, databases=databases, **sizes), limits)
    if kind == "rows":
        return [[tuple(map(_rounded, row)) for row in table] for table in detail]
    if kind == "broken":
        raise SpecError(f"a database cannot be opened: {detail}")
    if kind == "compile":
        raise failures.compile_error(detail)
    reasons = {
        "error": Failure("exception while the query ran"),
        "forbidden": Failure("only one SELECT is allowed, without random()"),
        "constant": Failure("the query reads no table"),
        "steps": Failure(f"time-out after {max_steps:,} steps", is_limit=True),
        "size": Failure(f"over the limit of {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MB", is_limit=True),
        "memory": failures.over_limit("memory", limits),
    }
    raise (reasons.get(kind) or failures.limit_of(detail, limits) or reasons["error"]).raised()


def _rounded(cell: object) -> object:
    """Sums of floats differ in their last digits with the order of the terms."""
    return float(f"{cell:.10g}") if isinstance(cell, float) and isfinite(cell) and not cell.is_integer() else cell


def _with_columns_like(rows: list[Row], wanted: list[Row]) -> Iterator[list[Row]]:
    columns = list(zip(*rows, strict=True))
    counts = [Counter(column) for column in columns]
    fits = [
        [i for i, count in enumerate(counts) if count == target] for target in map(Counter, zip(*wanted, strict=True))
    ]

    def orders(chosen: list[int]) -> Iterator[list[int]]:
        if len(chosen) == len(fits):
            yield chosen
            return
        for index in {columns[index]: index for index in fits[len(chosen)] if index not in chosen}.values():
            yield from orders([*chosen, index])

    # With equal groups of look-alike columns on both sides, the search meets no dead end.
    if all(fits.count(fit) == len(fit) for fit in fits):
        for order in islice(orders([]), _COLUMN_ORDERS_TRIED):
            yield list(zip(*(columns[index] for index in order), strict=True))
