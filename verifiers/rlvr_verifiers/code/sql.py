"""SQL queries, judged by their results on several databases."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product
from math import isfinite
from typing import Any

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.code.failures import Failure
from rlvr_verifiers.code.sql_ties import Row, Tie, fits_in_any_order, fits_in_order, tails_of, ties_in
from rlvr_verifiers.code.toolchains import toolchain_named
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.pool import Pool
from rlvr_verifiers.sandbox.running import in_sandbox, service
from rlvr_verifiers.verdict import Wrong

MAX_ROWS = 100_000
MAX_BYTES = 8 << 20
_COLUMN_ORDERS_TRIED = 120
_ROWS_PAST_A_LIMIT = (100, 10_000, MAX_ROWS)
"""How far a tie at a LIMIT is followed, in steps."""
_SECONDS = 10

Result = list[list[Row]] | Wrong
"""The rows of a query on each database, or why it fails."""


@dataclass(frozen=True)
class SQL(CodeVerifier):
    """The reply's query must give the same rows as `query`, on each database.

    A database is a SQL script in `scripts`, or a SQLite file, deflated and in base64, in `files`.
    Rows are compared as a multiset unless `ordered`. Rows that tie in its ORDER BY may come in any order, and
    a LIMIT may keep any of them.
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
        tables = tables_of(code, self.scripts, self.files, self.max_steps)
        failures.tally(map(self._failure, range(len(expected)), tables, expected), len(expected), (), dense)

    def _failure(self, instance: int, rows: list[Row], wanted: list[Row]) -> Failure | None:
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
        return None if self._breaks_a_tie_otherwise(instance, rows, wanted) else failure

    def _breaks_a_tie_otherwise(self, instance: int, rows: list[Row], wanted: list[Row]) -> bool:
        tail = tails_of(self.query)[-1]
        if not (tail.limit or (self.ordered and tail.is_ordered)):
            return False
        database = [*(((script,), ()) for script in self.scripts), *(((), (file,)) for file in self.files)][instance]
        ties = _ties(self.query, *database, self.max_steps, len(wanted), len(wanted[0]))
        # Where a key is itself ambiguous, as under DISTINCT, breaking ties can change the query's meaning.
        if not fits_in_order(wanted, ties):
            return False
        fits = fits_in_order if self.ordered else fits_in_any_order
        if fits(rows, ties):
            return True
        allowed = [row for tie in ties for row in tie.rows]
        readings = islice(_with_columns_among(rows, allowed), _COLUMN_ORDERS_TRIED)
        return self.any_column_order and any(fits(reading, ties) for reading in readings)


@lru_cache(maxsize=64)
def _expected(query: str, scripts: tuple[str, ...], files: tuple[str, ...], max_steps: int) -> list[list[Row]]:
    try:
        return tables_of(query, scripts, files, max_steps)
    except Wrong as reason:
        raise SpecError(f"the reference query fails. {reason}") from None


@lru_cache(maxsize=64)
def _ties(
    query: str, scripts: tuple[str, ...], files: tuple[str, ...], max_steps: int, height: int, width: int
) -> list[Tie]:
    """On one database, where the query gives `height` rows of `width` columns."""
    tail, ties = tails_of(query)[-1], list[Tie]()
    if tail.offset is None:
        return ties
    shown = range(tail.offset, tail.offset + height)
    for further in _ROWS_PAST_A_LIMIT:
        limit = min(shown.stop + further, MAX_ROWS)
        variants = [tail.with_ties_broken(query, width, way, f"LIMIT {limit}") for way in ("ASC", "DESC")]
        match results_of(variants, scripts, files, max_steps):
            case [[upwards], [downwards]]:
                ties = ties_in(upwards, downwards, shown)
                if len(upwards) < limit or sum(tie.rows.total() for tie in ties[-1:]) < further:
                    break
            case _:
                break
    return ties


def tables_of(
    sql: str, scripts: Sequence[str], files: Sequence[str], max_steps: int, seconds: float = _SECONDS
) -> list[list[Row]]:
    [result] = results_of([sql], scripts, files, max_steps, seconds)
    if isinstance(result, Wrong):
        raise result
    return result


def results_of(
    queries: Sequence[str],
    scripts: Sequence[str],
    files: Sequence[str],
    max_steps: int,
    seconds: float = _SECONDS,
    kept_rows: int = MAX_ROWS,
) -> list[Result]:
    """The databases are opened once for all the queries. Only the first `kept_rows` of each table come back."""
    limits = Limits(seconds)
    try:
        databases = [*scripts, *map(base64.b64decode, files)]
    except ValueError as error:
        raise SpecError(f"a database file is not in base64: {error}") from None
    sizes = {"max_steps": max_steps, "max_rows": MAX_ROWS, "max_bytes": MAX_BYTES, "kept_rows": kept_rows}

    def work(pool: Pool) -> list[tuple[str, Any]]:
        reports: list[tuple[str, Any]] = []
        while left := list(queries[len(reports) :]):
            with pool.job(service("query", queries=left, databases=databases, **sizes), limits) as job:
                for _ in left:
                    reports.append(job.report())
                    if reports[-1][0] in ("ended", "broken"):
                        break
                    job.renew()
        return reports

    return [_result(kind, detail, max_steps, limits) for kind, detail in in_sandbox(work)]


def _result(kind: str, detail: Any, max_steps: int, limits: Limits) -> Result:
    if kind == "rows":
        return [[tuple(map(_rounded, row)) for row in table] for table in detail]
    if kind == "broken":
        raise SpecError(f"a database cannot be opened: {detail}")
    if kind == "compile":
        return failures.compile_error(detail)
    reasons = {
        "error": Failure("exception while the query ran"),
        "forbidden": Failure("only one SELECT is allowed, without random()"),
        "constant": Failure("the query reads no table"),
        "steps": Failure(f"time-out after {max_steps:,} steps", is_limit=True),
        "size": Failure(f"over the limit of {MAX_ROWS:,} rows or {MAX_BYTES >> 20} MB", is_limit=True),
        "memory": failures.over_limit("memory", limits),
    }
    return (reasons.get(kind) or failures.limit_of(detail, limits) or reasons["error"]).raised()


def _rounded(cell: object) -> object:
    """Sums of floats differ in their last digits with the order of the terms."""
    return float(f"{cell:.10g}") if isinstance(cell, float) and isfinite(cell) and not cell.is_integer() else cell


def _with_columns_among(rows: list[Row], allowed: list[Row]) -> Iterator[list[Row]]:
    columns = list(zip(*rows, strict=True))
    values = [set(column) for column in columns]
    fits = [[i for i, own in enumerate(values) if own <= target] for target in map(set, zip(*allowed, strict=True))]
    for order in islice(product(*fits), _COLUMN_ORDERS_TRIED**2):
        if len(set(order)) == len(order):
            yield list(zip(*(columns[index] for index in order), strict=True))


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
