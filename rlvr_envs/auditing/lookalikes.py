"""Forms of a question's text that stay the same when it is reordered, renamed, turned or mirrored.

They need no help from the task. Equal forms prove that two texts are alike, but unequal ones prove nothing.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from rlvr_generators.symmetry import renamed, turns

_BETWEEN_STATEMENTS = re.compile(r"\n|(?<=[.?!:;]) |, (?![^()\[\]]*[)\]])")
_LIST_MARK = re.compile(r"^(?:[0-9]+[.)]|[-*]) ", re.MULTILINE)
_NAME = re.compile(r"\b([A-Z]\w*)")
_NUMBER = re.compile(r"\b([0-9]+)\b")
_NOTHING = re.compile(r"((?!))")
_MOST_LABELS = 16

Statement = tuple[tuple[str, ...], tuple[str, ...]]
"""The pieces of its wording, and the labels that stand between them."""


class Reading(NamedTuple):
    """One guess at which words are only labels, and whether their order within a statement counts."""

    change: str
    label: re.Pattern[str]
    is_ordered: bool = True


class Form(NamedTuple):
    key: Hashable
    labels: list[str]
    """In an order that is the same for all texts with this key."""


READINGS = (
    Reading("reordered", _NOTHING),
    Reading("renamed", _NAME),
    Reading("renamed", _NAME, is_ordered=False),
    Reading("renumbered", _NUMBER),
    Reading("renumbered", _NUMBER, is_ordered=False),
)


def statements_of(questions: Sequence[str]) -> list[list[str]]:
    """Without the statements that nine in ten questions share, since those hold the rules and not the instance."""
    split = [_BETWEEN_STATEMENTS.split(_LIST_MARK.sub("", question)) for question in questions]
    split = [[statement.strip(" .") for statement in statements] for statements in split]
    counts = Counter(chain.from_iterable(map(set, split)))
    return [[each for each in statements if each and counts[each] < 0.9 * len(split)] for statements in split]


def form_of(texts: Sequence[str], reading: Reading) -> Form | None:
    """None where this reading finds no labels, or so many that two instances would hardly ever be alike."""
    pieces = [reading.label.split(text) for text in texts]
    statements = [(tuple(each[::2]), tuple(each[1::2])) for each in pieces]
    colours = dict.fromkeys((label for _, labels in statements for label in labels), 0)
    if reading.label is not _NOTHING and not 0 < len(colours) <= _MOST_LABELS:
        return None
    while len(set((colours := _refined(colours, statements, reading)).values())) < len(colours):
        # Labels that are still alike are nearly always interchangeable, so any one of them may go first.
        shared = min(colour for colour, count in Counter(colours.values()).items() if count > 1)
        colours[next(label for label in colours if colours[label] == shared)] = -1
    key = tuple(sorted((wording, _seen(labels, colours, reading)) for wording, labels in statements))
    return Form(key, sorted(colours, key=colours.__getitem__))


def translated(answer: str, reading: Reading, one: Form, other: Form) -> str:
    """The answer to the first text, in the labels of the second."""
    names = dict(zip(one.labels, other.labels, strict=True))
    return reading.label.sub(lambda label: names.get(label[0], label[0]), answer)


def _seen(labels: Sequence[str], colours: dict[str, int], reading: Reading) -> tuple[int, ...]:
    seen = [colours[label] for label in labels]
    return tuple(seen if reading.is_ordered else sorted(seen))


def _refined(colours: dict[str, int], statements: Sequence[Statement], reading: Reading) -> dict[str, int]:
    while True:
        about: dict[str, list[Any]] = {label: [] for label in colours}
        for wording, labels in statements:
            seen = _seen(labels, colours, reading)
            for place, label in enumerate(labels):
                about[label].append((wording, seen, place if reading.is_ordered else 0))
        described = {label: (colours[label], *sorted(about[label])) for label in colours}
        ranks = {description: rank for rank, description in enumerate(sorted(set(described.values())))}
        is_stable = len(ranks) in (len(colours), len(set(colours.values())))
        colours = {label: ranks[described[label]] for label in colours}
        if is_stable:
            return colours


def grid_form(question: str, answer: str) -> Hashable | None:
    """For a question with one grid. If the answer fills it with a few symbols, their names do not count either."""
    grids = list(_grids_in(question))
    if len(grids) != 1:
        return None
    text, grid = grids[0]
    rest = question.replace(text, "")
    filled = next((rows for _, rows in _grids_in(answer) if list(map(len, rows)) == list(map(len, grid))), None)
    if filled is None or any(sorted(row) != sorted(set(filled[0])) for row in filled):
        return rest, min(turns(grid))
    kept = sorted(set(chain(*grid)) - set(filled[0]))
    return rest, tuple(kept), min(tuple(renamed(chain(*image), kept)) for image in turns(grid))


def _grids_in(text: str) -> Iterator[tuple[str, list[list[str]]]]:
    def cells(line: str) -> list[str]:
        found = line.split() if " " in line.strip() else list(line.strip())
        return found if all(len(cell) <= 2 for cell in found) else []

    for width, group in groupby(text.split("\n"), lambda line: len(cells(line))):
        lines = list(group)
        if width >= 3 and len(lines) >= 3:
            yield "\n".join(lines), [cells(line) for line in lines]
