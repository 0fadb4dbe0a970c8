"""Which other rows, or orders of rows, a query with ORDER BY or LIMIT could just as well have given.

The query is run with its ties broken upwards, and again with them broken downwards. Rows tie until the two runs
have given the same rows, so the keys themselves need not be understood.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_NOT_SYNTAX = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^][]*\]|--[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_LANDMARK = re.compile(r"(?i)[();]|\border\s+by\b|\blimit\b|\Z")
_OFFSET = re.compile(r"(?i)limit\s+(?:(\d+)\s*,\s*-?\d+|-?\d+(?:\s+offset\s+(\d+))?)\s*")

Row = tuple[object, ...]


class Tail(NamedTuple):
    """The end of one SELECT."""

    is_ordered: bool
    keys_end: int
    limit: str
    """The whole clause, if there is one."""
    end: int

    @property
    def offset(self) -> int | None:
        """None if it is not a plain number."""
        if not self.limit:
            return 0
        return int(found[1] or found[2] or 0) if (found := _OFFSET.fullmatch(self.limit)) else None

    def with_ties_broken(self, query: str, columns: int, direction: str, limit: str | None = None) -> str:
        keys = ", ".join(f"{column} COLLATE BINARY {direction}" for column in range(1, columns + 1))
        lead = "," if self.is_ordered else "ORDER BY"
        return f"{query[: self.keys_end]}\n{lead} {keys} {limit or self.limit}{query[self.end :]}"


class Tie(NamedTuple):
    rows: Counter[Row]
    places: int
    """How many of them the result holds. At a LIMIT or an OFFSET, that is fewer than all."""


def tails_of(query: str) -> list[Tail]:
    """Of each subquery with a LIMIT, and last of the whole query."""
    syntax = _NOT_SYNTAX.sub(lambda found: (" " if found[0][0] in "-/" else "?") * len(found[0]), query)
    tails: list[Tail] = []
    levels: list[dict[str, int]] = [{}]
    for mark in _LANDMARK.finditer(syntax):
        if mark[0] == "(":
            levels.append({})
        elif mark[0] not in (")", ";", ""):
            levels[-1][mark[0][:5].lower()] = mark.start()
        else:
            level, end = levels.pop(), mark.start()
            keys_end = level.get("limit", end)
            if "limit" in level or not levels:
                tails.append(Tail("order" in level, keys_end, syntax[keys_end:end], end))
            if not levels:
                break
    return tails or [Tail(False, len(query), "", len(query))]


def ties_in(upwards: Sequence[Row], downwards: Sequence[Row], shown: range) -> list[Tie]:
    """Those that reach into the `shown` places, in order."""
    ties = []
    for span in _spans(upwards, downwards):
        if places := len(range(max(span.start, shown.start), min(span.stop, shown.stop))):
            # They differ only if the runs were cut off within this tie.
            rows = Counter(upwards[span.start : span.stop]) | Counter(downwards[span.start : span.stop])
            ties.append(Tie(rows, places))
    return ties


def fits_in_order(rows: Sequence[Row], ties: Sequence[Tie]) -> bool:
    start = 0
    for tie in ties:
        if not Counter(rows[start : start + tie.places]) <= tie.rows:
            return False
        start += tie.places
    return start == len(rows)


def fits_in_any_order(rows: Sequence[Row], ties: Sequence[Tie]) -> bool:
    if len(ties) < 2:
        return fits_in_order(rows, ties)
    first, *whole, last = ties
    given, needed = Counter(rows), Counter(row for tie in whole for row in tie.rows.elements())
    rest = given - needed
    return (
        needed <= given
        and rest.total() == first.places + last.places
        and rest <= first.rows + last.rows
        and (rest - last.rows).total() <= first.places
        and (rest - first.rows).total() <= last.places
    )


def _spans(upwards: Sequence[Row], downwards: Sequence[Row]) -> Iterator[range]:
    start, surplus = 0, dict[Row, int]()
    for end, pair in enumerate(zip(upwards, downwards, strict=False), 1):
        for row, change in zip(pair, (1, -1), strict=True):
            if count := surplus.pop(row, 0) + change:
                surplus[row] = count
        if not surplus or end == len(upwards):
            yield range(start, end)
            start = end
