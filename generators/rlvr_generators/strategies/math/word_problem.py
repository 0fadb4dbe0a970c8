"""Readings of a word problem that get one kind of statement wrong, or follow only a part of the chain."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

KINDS = ("more", "less", "times", "sum", "minus")
"""Of statement, by the word that marks each."""
_WITHOUT = {kind: f"what {kind!r} does" for kind in KINDS}
_DIRECTION_OF = {kind: f"which way {kind!r} runs" for kind in KINDS}
MISREADINGS = ("which way a statement runs", "the sign of 'less'", *_WITHOUT.values())


class Statement(NamedTuple):
    """It says that subject = factor * one + sign * other + constant. Quantities are known by their numbers."""

    subject: int
    one: int
    constant: int = 0
    factor: int = 1
    sign: int = 0
    other: int = 0

    def kind(self) -> str:
        if self.sign:
            return "sum" if self.sign > 0 else "minus"
        return "times" if self.factor > 1 else "more" if self.constant > 0 else "less"

    def quantities(self) -> list[int]:
        return [self.subject, self.one, self.other] if self.sign else [self.subject, self.one]


class Story(NamedTuple):
    known: int
    """The one quantity whose value is stated."""
    value: int
    statements: list[Statement]
    asked: int


def _in_order(story: Story) -> Iterator[tuple[Statement, int]]:
    """Each statement as soon as it has only one unknown quantity, which comes with it."""
    known, waiting = {story.known}, story.statements
    while waiting:
        later = []
        for statement in waiting:
            unknown = [each for each in statement.quantities() if each not in known]
            if len(unknown) == 1:
                known.add(unknown[0])
                yield statement, unknown[0]
            else:
                later.append(statement)
        waiting = later


def _worked(steps: Iterable[tuple[Statement, int]], values: dict[int, int | Fraction], ignored: str = "") -> None:
    for statement, unknown in steps:
        subject, one, constant, factor, sign, other = statement
        if unknown == one and ignored in ("which way a statement runs", _DIRECTION_OF.get(statement.kind())):
            subject, one = one, subject
        elif ignored == "the sign of 'less'":
            constant = abs(constant)
        elif ignored == _WITHOUT[statement.kind()]:
            constant, factor, sign = 0, factor if sign else 1, 0
        rest = constant + (sign * values[other] if sign else 0)
        if unknown == subject:
            values[unknown] = factor * values[one] + rest
        else:
            values[unknown] = values[subject] - rest if factor == 1 else Fraction(values[subject] - rest, factor)


def misread_answers(story: Story, misreadings: Iterable[str]) -> Iterator[int | Fraction]:
    steps = list(_in_order(story))
    for ignored in misreadings:
        values: dict[int, int | Fraction] = {story.known: 0 if ignored == "the stated value" else story.value}
        _worked(steps, values, ignored)
        yield values[story.asked]


def _ignoring(story: Story, kind: str, rng: Rng) -> str:
    return str(next(misread_answers(story, [kind])))


def _last_steps(story: Story, rng: Rng) -> str:
    """Every quantity but the last few is taken to have the stated value."""
    steps = list(_in_order(story))
    end = [unknown for _, unknown in steps].index(story.asked) + 1
    values: dict[int, int | Fraction] = {each: story.value for step, _ in steps for each in step.quantities()}
    _worked(steps[(end + 1) // 2 : end], values)
    return str(values[story.asked])


def strategies(both_ways: Iterable[str]) -> list[Strategy]:
    kinds = [*MISREADINGS, "the stated value", *(_DIRECTION_OF[kind] for kind in both_ways)]
    return [*omissions(_ignoring, *kinds), Strategy("ignore the first half of the chain", "omission", _last_steps)]
