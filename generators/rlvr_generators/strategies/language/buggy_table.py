"""Repairing a table with a kind of fault, or a part of one, left out."""

from collections.abc import Callable
from functools import partial

from rlvr_generators.language.table_faults import Saved
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions


def _without(kinds: tuple[str, ...], saved: Saved) -> Saved:
    return saved._replace(faults=[fault for fault in saved.faults if fault.kind not in kinds])


def _in_every_row(saved: Saved) -> Saved:
    return saved._replace(faults=[fault._replace(rows=range(len(saved.table))) for fault in saved.faults])


def _refilled(saved: Saved, cells: list[int | None], by_rows: bool) -> Saved:
    height, width = len(saved.table), len(saved.table[0])
    rows = [cells[row * width : (row + 1) * width] if by_rows else cells[row::height] for row in range(height)]
    return saved._replace(table=rows)


MISREADINGS: dict[str, Callable[[Saved], Saved]] = {
    "the shifts": partial(_without, ("shift",)),
    "the swaps": partial(_without, ("swap",)),
    "the turned columns": partial(_without, ("flip",)),
    "the grown columns": partial(_without, ("growth",)),
    "faults of one column": partial(_without, ("flip", "growth")),
    "faults of some rows": partial(_without, ("shift", "swap")),
    "every fault": lambda saved: saved._replace(faults=()),
    "the order of the faults": lambda saved: saved._replace(faults=saved.faults[::-1]),
    "which rows a fault hit": _in_every_row,
    "the empty cells": lambda saved: _refilled(
        saved, sorted(saved.cells(), key=lambda value: value is None), saved.by_rows
    ),
    "the way that the table was written out": lambda saved: _refilled(saved, saved.cells(), not saved.by_rows),
    "the condition": lambda saved: saved._replace(floor=-1),
}


def strategies() -> list[Strategy]:
    return omissions(_total, *MISREADINGS, "one fault", "the first half of the faults")


def _total(saved: Saved, ignored: str, rng: Rng) -> str:
    if ignored in MISREADINGS:
        return str(sum(MISREADINGS[ignored](saved).terms()))
    count = len(saved.faults)
    kept = sorted(rng.sample(range(count), max(0, count - 1))) if ignored == "one fault" else range(count // 2, count)
    return str(sum(saved._replace(faults=[saved.faults[at] for at in kept]).terms()))
