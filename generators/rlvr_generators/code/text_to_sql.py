"""A query from a question."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from rlvr_generators.code.questions import random_question
from rlvr_generators.code.schemas import Schema, random_schema
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask, Draft
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.code.sql import SQL

"""The three knobs, for each level."""
_FEWEST_DATABASES, _DATABASES_TRIED = 4, 20
_MOST_UNSEEN = 0.12
"""Of the slips. Where more change no result, a part of the question is all but idle."""
_PAIRS = ((">", ">="), ("<", "<="), ("MAX", "MIN"), ("ASC", "DESC"))
_SLIPS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_SLIPS |= {"<>": "=", "OR": "AND", "SUM": "MAX", "AVG": "MAX", "DISTINCT": "", "NOT": "", "LEFT": ""}
_TOKEN = re.compile(r"[<>]=|<>|[<>]|\w+")


@dataclass(frozen=True)
class TextToSQL(CodeTask):
    """Write a SQLite query that answers a question. It is run on several hidden databases."""

    measure_name = "words in the reference query"
    partial_credit = "the share of databases on which the result is right"
    levels = LevelTable(
        definitions=(1, 1, 1, 3, 3, 3, 4, 4, 5, 5),
        conditions=(1, 2, 2, 2, 2, 2, 2, 2, 2, 2),
        tier=(1, 1, 2, 1, 2, 3, 2, 3, 2, 3),
    )

    definitions: int = knob("definitions in the question, each built on the one before", low=1, high=6)
    conditions: int = knob("the most conditions in a definition", low=1, high=2)
    tier: int = knob(
        "1: lists and totals; 2: groups, rankings and averages; 3: joins and ranks in groups", low=1, high=3
    )

    @property
    def toolchain(self) -> str:
        return "sqlite"

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            question = random_question(rng, self.definitions, self.conditions, self.tier)
            hidden = wording_rng(question.sql)
            schema = random_schema(hidden)
            query, ordered = schema.named(question.sql), " LIMIT " in question.sql
            if scripts := _telling_databases(schema, query, ordered, hidden):
                break
        return Draft(
            question=f"A SQLite database has these tables:\n\n{schema.definitions()}\n\n{schema.named(question.words)}"
            "\n\nWrite one SELECT query for this, with the columns in the order named"
            + ("." if ordered else " and the rows in any order.")
            + " It will be run on several databases with these tables.",
            identity=question.sql,
            answer=query,
            verifier=SQL(query, scripts, ordered=ordered),
            measure=len(_TOKEN.findall(query)),
        )


def _telling_databases(schema: Schema, query: str, ordered: bool, rng: Rng) -> list[str]:
    """Each gives other rows, and together they expose the query's slips. None, if too few can be found."""
    scripts: list[str] = []
    results: list[object] = []
    allowed = max(1, _MOST_UNSEEN * len(slips := list(_slips(query))))
    # One connection, so that each query is compiled once.
    with closing(sqlite3.connect(":memory:", cached_statements=512)) as database:
        database.executescript(schema.definitions())
        for tried in range(_DATABASES_TRIED):
            database.executescript(schema.named("DELETE FROM <P>; DELETE FROM <Q>; DELETE FROM <F>;"))
            database.executescript(contents := schema.random_contents(rng))
            rows = _rows(database, query, ordered)
            if rows and None not in rows[0] and rows not in results:
                unseen = [slip for slip in slips if _rows(database, slip, ordered) == rows]
                if len(scripts) < _FEWEST_DATABASES or len(unseen) < len(slips):
                    scripts.append(f"{schema.definitions()}\n{contents}")
                    results, slips = [*results, rows], unseen
            is_hopeless = tried == _FEWEST_DATABASES and (len(scripts) < 3 or len(slips) > 3 * allowed)
            if is_hopeless or (len(scripts) >= _FEWEST_DATABASES and not slips):
                break
    return scripts if len(scripts) >= _FEWEST_DATABASES and len(slips) <= allowed else []


def _rows(database: sqlite3.Connection, query: str, ordered: bool) -> list[tuple[object, ...]]:
    rows = database.execute(query).fetchall()
    return rows if ordered else sorted(rows, key=repr)


def _slips(query: str) -> Iterator[str]:
    for token in _TOKEN.finditer(query):
        if token[0].isdigit():
            others = [str(int(token[0]) + change) for change in (1, -1)]
        elif token[0] == "AND" and not re.search(r"BETWEEN \d+ $", query[: token.start()]):
            others = ["OR"]
        else:
            others = [_SLIPS[token[0]]] if token[0] in _SLIPS else []
        yield from (query[: token.start()] + other + query[token.end() :] for other in others)
