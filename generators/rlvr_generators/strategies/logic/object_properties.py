"""The edits of ObjectProperties, and cheap strategies for it.

Each value of a property is one bit. So a kind of object has four bits set, and a description has one or two.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rlvr_generators.strategies.base import Strategy

PROPERTIES = (0b111, 0b1111 << 3, 0b111 << 7, 0b1111 << 10)
_PROPERTY_OF = {1 << bit: values for values in PROPERTIES for bit in range(values.bit_length()) if values >> bit & 1}
CHANGE, COPY, REMOVE, ADD = "changes", "copies", "removals", "additions"
Stock = Mapping[int, int]


class Edit(NamedTuple):
    action: str
    described: int
    amount: int = 0
    """The new value of a change or a copy, or the count of an addition."""


class Box(NamedTuple):
    start: Stock
    edits: Sequence[Edit]
    asked: int


def edited(start: Stock, edits: Iterable[Edit]) -> Stock:
    stock = dict(start)
    for action, described, amount in edits:
        if action == ADD:
            stock[described] = stock.get(described, 0) + amount
            continue
        fitting = [(kind, count) for kind, count in stock.items() if kind & described == described]
        if action != COPY:
            for kind, _ in fitting:
                del stock[kind]
        if action != REMOVE:
            replaced = _PROPERTY_OF[amount]
            for kind, count in fitting:
                new = kind & ~replaced | amount
                stock[new] = stock.get(new, 0) + count
    return stock


def counted(stock: Stock, described: int) -> int:
    return sum([count for kind, count in stock.items() if kind & described == described])


Skim = Callable[[Sequence[Edit]], Sequence[Edit]]


def _without(action: str) -> Skim:
    return lambda edits: [edit for edit in edits if edit.action != action]


def _moved(action: str, is_last: bool) -> Skim:
    return lambda edits: sorted(edits, key=lambda edit: (edit.action == action) == is_last)


def _one_word(pick: Callable[[int], int]) -> Skim:
    return lambda edits: [e if e.action == ADD else e._replace(described=pick(e.described)) for e in edits]


def half_of(start: Stock, which: int) -> Stock:
    """The first half of the groups if `which` is 0, and the last if it is 1."""
    return {kind: count for place, (kind, count) in enumerate(start.items()) if 2 * place // len(start) == which}


SKIMS: dict[str, Skim] = {
    **{
        f"make the {action} {when}": _moved(action, when == "last")
        for action in (REMOVE, COPY, ADD, CHANGE)
        for when in ("last", "first")
    },
    **{f"ignore the {action}": _without(action) for action in (ADD, REMOVE, COPY, CHANGE)},
    "ignore the first edit": lambda edits: edits[1:],
    "ignore the last edit": lambda edits: edits[:-1],
    "ignore the edits": lambda _: [],
    "ignore the first third": lambda edits: edits[len(edits) // 3 :],
    "ignore the last third": lambda edits: edits[: len(edits) - len(edits) // 3],
    "ignore the first half": lambda edits: edits[len(edits) // 2 :],
    "ignore the last half": lambda edits: edits[: len(edits) // 2],
    "the last edit alone": lambda edits: edits[-1:],
    "the additions alone": lambda edits: [edit for edit in edits if edit.action == ADD],
    "take copies for changes": lambda edits: [e._replace(action=CHANGE) if e.action == COPY else e for e in edits],
    "read only the first word of what an edit names": _one_word(lambda bits: bits & -bits),
    "read only the last word of what an edit names": _one_word(lambda bits: 1 << bits.bit_length() - 1),
    "ignore the order": lambda edits: edits[::-1],
}


def by_its_words(box: Box) -> int:
    """The count after only those edits which share a word with the question."""
    edits = [edit for edit in box.edits if (edit.described | edit.amount * (edit.action != ADD)) & box.asked]
    return counted(edited(box.start, edits), box.asked)


def by_its_properties(box: Box) -> int:
    """The count without those changes which set a property that the question does not name."""
    named = sum(values for values in PROPERTIES if values & box.asked)
    edits = [edit for edit in box.edits if edit.action != CHANGE or edit.amount & named]
    return counted(edited(box.start, edits), box.asked)


def with_every_addition(box: Box) -> int:
    """The count if all that is put in fits the question in the end."""
    added = sum(edit.amount for edit in box.edits if edit.action == ADD)
    return added + counted(edited(box.start, _without(ADD)(box.edits)), box.asked)


def _skimming(name: str, skim: Skim) -> Strategy:
    return Strategy(name, "omission", lambda box, _: str(counted(edited(box.start, skim(box.edits)), box.asked)))


def _each_edit_alone(box: Box, _: object) -> str:
    before = counted(box.start, box.asked)
    return str(before + sum(counted(edited(box.start, [edit]), box.asked) - before for edit in box.edits))


def _from_half(which: int, box: Box, _: object) -> str:
    return str(counted(edited(half_of(box.start, which), box.edits), box.asked))


STRATEGIES = (
    Strategy("ignore the last half of the groups", "omission", partial(_from_half, 0)),
    Strategy("ignore the first half of the groups", "omission", partial(_from_half, 1)),
    *(_skimming(name, skim) for name, skim in SKIMS.items()),
    Strategy("ignore the start", "omission", lambda box, _: str(counted(edited({}, box.edits), box.asked))),
    Strategy("ignore what the additions put in", "omission", lambda box, _: str(with_every_addition(box))),
    Strategy("only edits that share a word with the question", "surface", lambda box, _: str(by_its_words(box))),
    Strategy("ignore changes to properties not asked about", "omission", lambda box, _: str(by_its_properties(box))),
    Strategy("ignore that edits build on each other", "omission", _each_edit_alone),
    Strategy("count everything", "surface", lambda box, _: str(counted(edited(box.start, box.edits), 0))),
)
