"""The parts of a question about a database, each in words and in SQL. The row in hand is `t`."""

from typing import NamedTuple

from rlvr_generators.code.schemas import HIGHEST
from rlvr_generators.rng import Rng

_LABELS = ("marked", "flagged", "starred", "listed", "noted", "tagged", "picked", "ringed")
_COMPARISONS = (("is greater than", ">"), ("is at least", ">="), ("is less than", "<"), ("is at most", "<="))
_MEASURES = (
    ("the sum of their <T.size>", "SUM(t.<T.size>)"),
    ("their largest <T.size>", "MAX(t.<T.size>)"),
    ("their smallest <T.size>", "MIN(t.<T.size>)"),
    ("how many different values their <T.size> takes", "COUNT(DISTINCT t.<T.size>)"),
    ("how many they are", "COUNT(*)"),
)


class Part(NamedTuple):
    words: str
    sql: str

    def about(self, table: str) -> "Part":
        return Part(*(text.replace("<T", f"<{table}") for text in self))


def random_question(rng: Rng, definitions: int, conditions: int, tier: int) -> Part:
    """A chain of definitions, each using the one before, and a request about the last."""
    table, before = rng.choice("PQFF"), tuple[str, ...]()
    sentences, views = [], []
    for label in _LABELS[:definitions]:
        if before:
            table = rng.choice("PQ") if table == "F" else "F"
        parts: list[Part] = [_link(rng, table, *before)] if before else []
        wanted = conditions if not before else rng.between(1, conditions)
        parts += sorted(_own_conditions(rng, table, wanted - len(parts), tier))
        joiner = rng.choice(("and", "or"))
        words, sql = (
            f" {word} ".join(texts)
            for word, texts in zip((joiner, joiner.upper()), zip(*parts, strict=True), strict=True)
        )
        sentences.append(f"Among the <{table}>, call one {label} if {words}.")
        views.append(f"{label} AS (\n  SELECT * FROM <{table}> AS t\n  WHERE {sql}\n)")
        before = table, label
    request = _request(rng, table, label, tier).about(table)
    return Part("\n".join([*sentences, request.words]), f"WITH {', '.join(views)}\n{request.sql}")


def _own_conditions(rng: Rng, table: str, count: int, tier: int) -> list[Part]:
    """Each is about another column."""
    makers = [_on_size, _on_kind, *[_on_extra] * (table == "F")]
    return [make(rng, table, tier).about(table) for make in rng.sample(makers, count)]


def _on_size(rng: Rng, table: str, tier: int) -> Part:
    top, (words, sign) = HIGHEST[f"{table}.size"], rng.choice(_COMPARISONS)
    match rng.below(3 + tier):
        case 0 | 1:
            limit = rng.between(top // 4, top - top // 4)
            return Part(f"its <T.size> {words} {limit}", f"t.<T.size> {sign} {limit}")
        case 2 | 3:
            low, high = rng.between(2, top // 2 - 1), rng.between(top // 2 + 1, top - 1)
            return Part(
                f"its <T.size> lies in the range {low} to {high} inclusive", f"t.<T.size> BETWEEN {low} AND {high}"
            )
        case 4:
            average = "(SELECT AVG(<T.size>) FROM <T>)"
            return Part(f"its <T.size> {words} the average over all <T>", f"t.<T.size> {sign} {average}")
    return Part(
        f"its <T.size> {words} the average over all <T> with the same <T.kind>",
        f"t.<T.size> {sign} (SELECT AVG(u.<T.size>) FROM <T> AS u WHERE u.<T.kind> = t.<T.kind>)",
    )


def _on_kind(rng: Rng, table: str, tier: int) -> Part:
    # The values are shuffled when they are named, so one choice of them stands for all.
    return rng.choice(
        (
            Part("its <T.kind> is '<T.0>'", "t.<T.kind> = '<T.0>'"),
            Part("its <T.kind> is not '<T.0>'", "t.<T.kind> <> '<T.0>'"),
            Part("its <T.kind> is among '<T.0>', '<T.1>'", "t.<T.kind> IN ('<T.0>', '<T.1>')"),
        )
    )


def _on_extra(rng: Rng, table: str, tier: int) -> Part:
    (words, sign), limit = rng.choice(_COMPARISONS), rng.between(2, HIGHEST["F.extra"] - 2)
    return rng.choice(
        (
            Part("its <T.extra> is not NULL", "t.<T.extra> IS NOT NULL"),
            Part(f"its <T.extra> {words} {limit} (never true of NULL)", f"t.<T.extra> {sign} {limit}"),
            Part(f"its <T.extra> {words} {limit} (counting NULL as 0)", f"COALESCE(t.<T.extra>, 0) {sign} {limit}"),
        )
    )


def _link(rng: Rng, table: str, other: str, label: str) -> Part:
    if table == "F":
        negation = rng.choice(("", "not "))
        members = f"{negation.upper()}IN (SELECT id FROM {label})"
        return Part(f"its <{other}.one> is {negation}{label}", f"t.<{other}.one>_id {members}")
    own, (words, sign) = f"FROM {label} AS m WHERE m.<T.one>_id = t.id", rng.choice(_COMPARISONS)
    count, total = rng.between(1 + (sign in ("<", ">=")), 2), rng.between(8, 20)
    far = "Q" if table == "P" else "P"
    return rng.choice(
        (
            Part(f"it has no {label} <F>", f"NOT EXISTS (SELECT * {own})"),
            Part(f"the number of its {label} <F> {words} {count}", f"(SELECT COUNT(*) {own}) {sign} {count}"),
            Part(
                f"the total <F.size> of its {label} <F> (0 for none) {words} {total}",
                f"(SELECT COALESCE(SUM(m.<F.size>), 0) {own}) {sign} {total}",
            ),
            Part(
                f"the number of different <{far}> in its {label} <F> {words} {count}",
                f"(SELECT COUNT(DISTINCT m.<{far}.one>_id) {own}) {sign} {count}",
            ),
            Part(
                f"more than half of its <F> are {label}",
                f"2 * (SELECT COUNT(*) {own}) > (SELECT COUNT(*) FROM <F> AS e WHERE e.<T.one>_id = t.id)",
            ),
        )
    ).about(table)


def _request(rng: Rng, table: str, label: str, tier: int) -> Part:
    measure, rows, count = Part(*rng.choice(_MEASURES)), f"FROM {label} AS t", rng.between(3, 6)
    extreme, direction = rng.choice((("largest", "DESC"), ("smallest", "ASC")))
    ranking = f"ORDER BY t.<T.size> {direction}, t.id"
    parent, column = rng.choice("PQ"), rng.choice(("<T.kind>", "<T.size>"))
    simple = [
        Part(f"Give the id and the {column} of each {label} <T.one>.", f"SELECT t.id, t.{column} {rows}"),
        Part(
            f"Give each different pair of <T.kind> and <T.size> among the {label} <T>, once.",
            f"SELECT DISTINCT t.<T.kind>, t.<T.size> {rows}",
        ),
        Part(
            f"For the {label} <T>, give one row: the sum of their ids, and {measure.words}.",
            f"SELECT SUM(t.id), {measure.sql} {rows}",
        ),
    ]
    grouped = [
        Part(
            f"Group the {label} <T> by <T.kind>. For each group give the <T.kind> and {measure.words}.",
            f"SELECT t.<T.kind>, {measure.sql} {rows} GROUP BY t.<T.kind>",
        ),
        Part(
            f"Give the id and the <T.size> of the {count} {label} <T> with the {extreme} <T.size>, or of all if there "
            f"are fewer. Put the {extreme} first, and among equals prefer the lower id and put it first.",
            f"SELECT t.id, t.<T.size> {rows} {ranking} LIMIT {count}",
        ),
    ]
    joined = [
        Part(
            f"Group the {label} <T> by the <{parent}.kind> of their <{parent}.one>. For each group of at least "
            f"{count - 1} give the <{parent}.kind> and {measure.words}.",
            f"SELECT p.<{parent}.kind>, {measure.sql} {rows} JOIN <{parent}> AS p ON p.id = t.<{parent}.one>_id\n"
            f"GROUP BY p.<{parent}.kind> HAVING COUNT(*) >= {count - 1}",
        )
        if table == "F"
        else Part(
            f"For each {label} <T.one> give its name and the number of all its <F>, even if that is 0.",
            f"SELECT t.name, COUNT(e.id) {rows} LEFT JOIN <F> AS e ON e.<T.one>_id = t.id GROUP BY t.id",
        ),
        Part(
            f"For each <T.kind> among the {label} <T>, give the <T.kind> and the id of the {label} <T.one> that has "
            f"the {extreme} <T.size> in it, the lowest id among equals.",
            f"SELECT <T.kind>, id FROM (\n  SELECT *, ROW_NUMBER() OVER (PARTITION BY t.<T.kind> {ranking}) AS place "
            f"{rows}\n) WHERE place = 1",
        ),
    ]
    return rng.choice((simple, grouped + simple[:1], joined + grouped[1:])[tier - 1])
