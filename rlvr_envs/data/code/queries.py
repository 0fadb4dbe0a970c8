"""Spider, BIRD, and rows that hold their own database."""

import re
from functools import partial

from rlvr_envs.data.code.databases import Database, TooLarge
from rlvr_envs.data.code.layout import QUERY_COLUMNS, SCRIPT_COLUMNS
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_verifiers.code.sql import SQL
from rlvr_verifiers.code.sql_ties import tails_of
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_NOTHING = (None, 0, "")
"""What totals and counts give for no rows."""


def sql(row: Row, question: str, reading: Reading) -> Exercise:
    query, database = text_of(row, *QUERY_COLUMNS).strip(), _database(row, reading)
    *subqueries, whole = tails_of(query)
    # A tie at a subquery's LIMIT changes the result in ways that no rule can allow for.
    pairs = [(tail.with_ties_broken(query, 1, "ASC"), tail.with_ties_broken(query, 1, "DESC")) for tail in subqueries]
    database.queries += [query, *(variant for pair in pairs for variant in pair)]
    hint = text_of(row, "evidence", required=False).strip()
    return Exercise(
        f"A SQLite database has these tables:\n\n{database.schema}\n\n{f'{question.strip()} {hint}'.strip()}\n\n"
        "Write one SELECT query for this.",
        query,
        SQL,
        {"query": query, **database.instances, "ordered": whole.is_ordered, "any_column_order": True},
        trial=partial(_run_reference, database, pairs),
    )


def _database(row: Row, reading: Reading) -> Database:
    script = text_of(row, *SCRIPT_COLUMNS, required="db_id" not in row)
    if re.search(r"(?i)\binsert\s+into\b", script):
        return Database.of_scripts([script])
    if "db_id" not in row:
        raise Unjudgeable("the database has no rows, so a query's result says nothing")
    try:
        return reading.databases.named(text_of(row, "db_id").strip())
    except TooLarge as reason:
        raise Unjudgeable(str(reason)) from None


def _run_reference(database: Database, pairs: list[tuple[str, str]], verifier: Verifier) -> None:
    assert isinstance(verifier, SQL)
    tables = database.first_rows(verifier.query, verifier.max_steps)
    if isinstance(tables, Wrong):
        raise Unjudgeable(f"the reference query fails. {tables}")
    if not any(tables):
        raise Unjudgeable("the reference gives no rows, so a reply that does nothing passes")
    if all(table == tables[0] and len(table) == 1 and all(cell in _NOTHING for cell in table[0]) for table in tables):
        raise Unjudgeable("the reference gives only NULL or 0, so a reply that does nothing passes")
    for pair in pairs:
        upwards, downwards = (database.first_rows(variant, verifier.max_steps) for variant in pair)
        if isinstance(upwards, Wrong) or isinstance(downwards, Wrong):
            continue
        if list(map(set, upwards)) != list(map(set, downwards)):
            raise Unjudgeable("a tie at a subquery's LIMIT decides the reference's rows, so several can be right")
