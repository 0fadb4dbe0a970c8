"""Repairing a table with a kind of fault, or a part of one, left out."""

from collections.abc import Callable
from functools import partial
from operator import neg

from rlvr_generators.language.table_faults import Fault, Saved
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions


def _without(kinds: tuple[str, ...], saved: Saved) -> Saved:
    return saved._replace(faults=[fault for fault in saved.faults if fault.kind not in kinds])


def _in_every_row(kinds: tuple[str, ...], saved: Saved) -> Saved:
    rows = range(len(saved.table))
    return saved._replace(faults=[each._replace(rows=rows) if each.kind in kinds else each for each in saved.faults])


def _moved(kind: str, is_last: bool, saved: Saved) -> Saved:
    return saved._replace(faults=sorted(saved.faults, key=lambda fault: (fault.kind == kind) == is_last))


def _shifted_by(amount_of: Callable[[int], int], saved: Saved) -> Saved:
    faults = [each._replace(amount=amount_of(each.amount)) if each.kind == "shift" else each for each in saved.faults]
    return saved._replace(faults=faults)


def _in_the_asked_columns(saved: Saved) -> Saved:
    """A shift names no column, so it is kept."""

    def is_kept(fault: Fault) -> bool:
        named = {fault.one, fault.other} if fault.kind == "swap" else {fault.one}
        return fault.kind == "shift" or saved.summed in named or saved.tested in named

    return saved._replace(faults=list(filter(is_kept, saved.faults)))


def _tested_without(kinds: tuple[str, ...], saved: Saved) -> Saved:
    """The summed column is repaired in full, and the tested one only in part."""
    table = saved.original()
    for row, careless in zip(table, _without(kinds, saved).original(), strict=True):
        row[saved.tested] = careless[saved.tested]
    return saved._replace(table=table, faults=())


def _highest_rows(quarters: int, saved: Saved) -> Saved:
    """The table is repaired in full, and the rows with the highest tested numbers are taken to pass."""
    ranked = sorted(saved.original(), key=lambda row: -(row[saved.tested] or 0))
    return saved._replace(table=ranked[: quarters * len(ranked) // 4], faults=(), floor=-1)


def _refilled(saved: Saved, cells: list[int | None], by_rows: bool) -> Saved:
    height, width = len(saved.table), len(saved.table[0])
    rows = [cells[row * width : (row + 1) * width] if by_rows else cells[row::height] for row in range(height)]
    return saved._replace(table=rows)


MISREADINGS: dict[str, Callable[[Saved], Saved]] = {
    "growth in the tested column": partial(_tested_without, ("growth",)),
    "faults of one column in the tested column": partial(_tested_without, ("flip", "growth")),
    "the order, and undo growth first": partial(_moved, "growth", True),
    "the order, and undo growth last": partial(_moved, "growth", False),
    "which rows a swap hit": partial(_in_every_row, ("swap",)),
    "which rows a shift hit": partial(_in_every_row, ("shift",)),
    "the shifts": partial(_without, ("shift",)),
    "the swaps": partial(_without, ("swap",)),
    "the turned columns": partial(_without, ("flip",)),
    "the grown columns": partial(_without, ("growth",)),
    "faults of one column": partial(_without, ("flip", "growth")),
    "faults of some rows": partial(_without, ("shift", "swap")),
    "every fault": lambda saved: saved._replace(faults=()),
    "the order of the faults": lambda saved: saved._replace(faults=saved.faults[::-1]),
    "which rows a fault hit": partial(_in_every_row, ("shift", "swap")),
    "the empty cells": lambda saved: _refilled(
        saved, sorted(saved.cells(), key=lambda value: value is None), saved.by_rows
    ),
    "the way that the table was written out": lambda saved: _refilled(saved, saved.cells(), not saved.by_rows),
    "the condition": lambda saved: saved._replace(floor=-1),
}
FINER_MISREADINGS: dict[str, Callable[[Saved], Saved]] = {
    **{f"each {kind} in the tested column": partial(_tested_without, (kind,)) for kind in ("flip", "swap", "shift")},
    "the order, and turn columns first": partial(_moved, "flip", True),
    "the order, and turn columns last": partial(_moved, "flip", False),
    "the order, and undo shifts first": partial(_moved, "shift", True),
    "the order, and undo shifts last": partial(_moved, "shift", False),
    "the faults that name other columns": _in_the_asked_columns,
    "which way cells shifted": partial(_shifted_by, neg),
}
"""These need a flip and a swap in each of the two columns."""
_GUESSES: dict[str, Callable[[Saved], Saved]] = {
    "the bound, and take 41": lambda saved: saved._replace(floor=41),
    "the bound, and take the highest half": partial(_highest_rows, 2),
    "the bound, and take the highest three quarters": partial(_highest_rows, 3),
    "the bound's last digit": lambda saved: saved._replace(floor=round(saved.floor, -1)),
    "that a number must be over the bound": lambda saved: saved._replace(floor=saved.floor - 1),
    "how far cells shifted, and take 1": partial(_shifted_by, lambda _: 1),
}
"""No problem is tried against these, since that would only rule out the number that is guessed."""
_READINGS = MISREADINGS | FINER_MISREADINGS | _GUESSES


def strategies() -> list[Strategy]:
    return omissions(_total, *_READINGS, "one fault", "the first half of the faults")


def _total(saved: Saved, ignored: str, rng: Rng) -> str:
    if misread := _READINGS.get(ignored):
        return str(sum(misread(saved).terms()))
    count = len(saved.faults)
    kept = sorted(rng.sample(range(count), max(0, count - 1))) if ignored == "one fault" else range(count // 2, count)
    return str(sum(saved._replace(faults=[saved.faults[at] for at in kept]).terms()))
