"""Small databases: two kinds of thing, and the events that join them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.wording import NAMES

TABLES = "PQF"
"""F has the events. Queries are written with placeholders such as <P.kind>, and named last."""
HIGHEST = {"P.size": 12, "Q.size": 20, "F.size": 15, "F.extra": 9}

# For each table: singular, plural, its text column and that column's values, and its columns of numbers.
_DOMAINS = (
    "supplier suppliers region north,south,east,west staff; part parts material steel,brass,oak,glass weight;"
    "delivery deliveries route road,rail,air,sea crates delay",
    "reader readers plan basic,student,family,senior fines; book books genre crime,poetry,travel,history copies;"
    "loan loans branch harbour,market,campus,mill days renewals",
    "runner runners club hawks,otters,foxes,lynxes seasons; trail trails surface grass,gravel,sand,tarmac length;"
    "race races weather sun,rain,fog,snow points penalty",
    "farmer farmers valley upper,lower,inner,outer fields; crop crops family grain,root,fruit,bean price;"
    "harvest harvests season spring,summer,autumn,winter tonnes grade",
    "pilot pilots base coast,island,inland,summit years; drone drones model scout,lifter,mapper,courier battery;"
    "flight flights purpose survey,cargo,rescue,drill minutes faults",
    "student students house amber,coral,jade,slate absences; course courses subject art,law,maths,music credits;"
    "exam exams format oral,written,online,practical score retakes",
)


class Schema(NamedTuple):
    words: dict[str, str]

    def named(self, text: str) -> str:
        return re.sub(r"<([PQF][.\w]*)>", lambda match: self.words[match[1]], text)

    def definitions(self) -> str:
        things = "id INTEGER PRIMARY KEY, name TEXT NOT NULL, <T.kind> TEXT NOT NULL, <T.size> INTEGER NOT NULL"
        lines = [f"CREATE TABLE <T> ({things});".replace("<T", f"<{table}") for table in "PQ"]
        links = ", ".join(f"<{table}.one>_id INTEGER NOT NULL REFERENCES <{table}> (id)" for table in "PQ")
        events = (
            f"id INTEGER PRIMARY KEY, {links}, <F.kind> TEXT NOT NULL, <F.size> INTEGER NOT NULL, <F.extra> INTEGER"
        )
        return self.named("\n".join([*lines, f"CREATE TABLE <F> ({events});"]))

    def random_contents(self, rng: Rng) -> str:
        """Some things have no events, and names repeat, as in real data."""
        ids = {table: sorted(rng.sample(range(1, 30), rng.between(9, 13))) for table in "PQ"}
        lines = []
        for table in "PQ":
            rows = [f"({at},'{rng.choice(NAMES)}',{self._values(rng, table)})" for at in ids[table]]
            lines.append(f"INSERT INTO {self.words[table]} VALUES {','.join(rows)};")
        active = {table: rng.sample(ids[table], len(ids[table]) - 1) for table in "PQ"}
        lines.append(f"INSERT INTO {self.words['F']} VALUES {','.join(self._events(rng, active))};")
        return "\n".join(lines)

    def _events(self, rng: Rng, active: dict[str, list[int]]) -> Iterator[str]:
        for at in range(1, rng.between(30, 44)):
            extra = "NULL" if rng.chance(0.25) else rng.between(0, HIGHEST["F.extra"])
            yield f"({at},{rng.choice(active['P'])},{rng.choice(active['Q'])},{self._values(rng, 'F')},{extra})"

    def _values(self, rng: Rng, table: str) -> str:
        return f"'{self.words[f'{table}.{rng.below(4)}']}',{rng.between(1, HIGHEST[f'{table}.size'])}"


def random_schema(rng: Rng) -> Schema:
    words: dict[str, str] = {}
    for table, entry in zip(TABLES, rng.choice(_DOMAINS).split(";"), strict=True):
        one, many, kind, values, *numbers = entry.split()
        words |= {table: many, f"{table}.one": one, f"{table}.kind": kind}
        words |= {f"{table}.{index}": value for index, value in enumerate(rng.shuffled(values.split(",")))}
        words |= {f"{table}.{role}": name for role, name in zip(("size", "extra"), numbers, strict=False)}
    return Schema(words)
