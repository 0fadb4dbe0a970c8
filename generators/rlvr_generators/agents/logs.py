"""Follow records through SQL tables."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from rlvr_generators.agents.tokens import Tokens
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask, Draft
from rlvr_generators.wording import numbered
from rlvr_verifiers.agents.lookups import SQLLookup

_KINDS = "alert session host container process account device gateway tunnel bucket ticket certificate".split()
_WIDTH = 20


class _Row(NamedTuple):
    target: str
    minute: int
    status: str
    size: int


class _Rule(NamedTuple):
    words: str
    sql: str
    scores: Callable[[list[_Row], int], Counter[str]]
    """The highest is taken."""


def _best_of(rows: list[_Row], value: Callable[[_Row], int]) -> Counter[str]:
    return Counter({row.target: value(row) for row in sorted(rows, key=value)})


def _total_sizes(rows: list[_Row], _: int) -> Counter[str]:
    return sum((Counter({row.target: row.size}) for row in rows), Counter())


_RULES = (
    _Rule("in its latest row", "ORDER BY minute DESC", lambda rows, _: _best_of(rows, lambda row: row.minute)),
    _Rule(
        "in its row with the most bytes", "ORDER BY bytes DESC", lambda rows, _: _best_of(rows, lambda row: row.size)
    ),
    _Rule(
        "in its earliest row with status 'ok'",
        "AND status = 'ok' ORDER BY minute",
        lambda rows, _: _best_of([row for row in rows if row.status == "ok"], lambda row: -row.minute),
    ),
    _Rule(
        "in its last row before minute {minute}",
        "AND minute < {minute} ORDER BY minute DESC",
        lambda rows, minute: _best_of([row for row in rows if row.minute < minute], lambda row: row.minute),
    ),
    _Rule(
        "that has the most of its rows with status 'denied'",
        "AND status = 'denied' GROUP BY 1 ORDER BY count(*) DESC",
        lambda rows, _: Counter(row.target for row in rows if row.status == "denied"),
    ),
    _Rule("with the largest total of bytes over its rows", "GROUP BY 1 ORDER BY sum(bytes) DESC", _total_sizes),
)


@dataclass(frozen=True)
class LogInvestigation(CodeTask):
    """Follow a chain of records through SQL tables to one fact."""

    measure_name = "hops times rows for each id"
    answers_in_code = False

    hops: int = knob("tables to pass through", low=1, high=11)
    rows: int = knob("rows for each id in a table", low=2, high=60)
    rules: int = knob("kinds of rule for choosing among the rows", low=1, high=6)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(hops=1 + level * 7 // 9, rows=3 + level, rules=min(6, 2 + level))

    @property
    def toolchain(self) -> str:
        return "sqlite"

    def generate(self, rng: Rng) -> Draft:
        kinds, tokens = rng.sample(_KINDS, self.hops + 1), Tokens(rng)
        ids = {kind: [tokens.id(kind[:4]) for _ in range(_WIDTH)] for kind in kinds}
        trail, steps, plan, tables, inserts = [ids[kinds[0]][0]], [], [], [], []
        for kind, following in pairwise(kinds):
            rule, minute, table = rng.choice(_RULES[: self.rules]), rng.between(400, 1_000), f"{kind}_log"
            # Each id leads to another one, so that chains never merge and no table can be skipped.
            leads = dict(zip(ids[kind], rng.shuffled(ids[following]), strict=True))
            rows = {
                key: self._rows_leading_to(rng, target, ids[following], rule, minute) for key, target in leads.items()
            }
            tables.append(f"CREATE TABLE {table} ({kind} TEXT, {following} TEXT, minute INT, status TEXT, bytes INT);")
            values = rng.shuffled(str((key, *row)) for key in rows for row in rows[key])
            inserts.append(f"INSERT INTO {table} VALUES {','.join(values)};")
            steps.append(
                f"Look that {kind} up in {table}, and take the {following} {rule.words.format(minute=minute)}."
            )
            sql = (
                f"SELECT {following} FROM {table} WHERE {kind} = '{trail[-1]}' {rule.sql.format(minute=minute)} LIMIT 1"
            )
            plan.append(("query", {"sql": sql}))
            trail.append(leads[trail[-1]])
        schema = "\n".join(sorted(tables))
        return Draft(
            question=f"You are tracing an incident through these logs:\n\n{schema}\n\nIt began with the {kinds[0]} "
            f"{trail[0]}.\n\n{numbered(steps)}\n\nSubmit the id of that {kinds[-1]}.",
            identity=(inserts, steps),
            answer=trail[-1],
            verifier=SQLLookup(
                {"start": trail[0], "script": "\n".join([schema, *inserts])}, plan, trail[-1], trail[1:]
            ),
            measure=self.hops * self.rows,
            worked_steps=[f"The {kind} is {key}." for kind, key in zip(kinds[1:], trail[1:], strict=True)],
        )

    def _rows_leading_to(self, rng: Rng, target: str, ids: list[str], rule: _Rule, minute: int) -> list[_Row]:
        while not (winner := _clear_winner(rule.scores(rows := self._rows(rng, rng.sample(ids, 5)), minute))):
            continue
        swapped = {winner: target, target: winner}
        return [row._replace(target=swapped.get(row.target, row.target)) for row in rows]

    def _rows(self, rng: Rng, targets: list[str]) -> list[_Row]:
        """No two share a minute or a size."""
        minutes, sizes = rng.sample(range(1_440), self.rows), rng.sample(range(100, 9_999), self.rows)
        statuses = [rng.choice(("ok", "denied", "timeout")) for _ in minutes]
        return [_Row(rng.choice(targets), *values) for values in zip(minutes, statuses, sizes, strict=True)]


def _clear_winner(scores: Counter[str]) -> str | None:
    ranked = scores.most_common(2)
    return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None
