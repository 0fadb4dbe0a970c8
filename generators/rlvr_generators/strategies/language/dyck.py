"""Ways to answer questions on brackets without keeping a stack."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy

_PAIRS = (("(", ")"), ("[", "]"), ("<", ">"))
_CLOSING = str.maketrans("([<", ")]>")
_PAIR = re.compile(r"\( *\)|\[ *\]|< *>")
_MISMATCH = re.compile(r"\( *[\]>]|\[ *[)>]|< *[)\]]")


class Line(NamedTuple):
    """A step of a trace."""

    read: str
    stack: str


def _peeled(text: str, rounds: int) -> str:
    """Each round blanks the innermost pairs."""
    for _ in range(rounds):
        text = _PAIR.sub(lambda pair: " " * len(pair[0]), text)
    return text


def _close_openers(text: str, rounds: int, last: bool) -> str:
    openers = [bracket for bracket in _peeled(text, rounds) if bracket in "([<"]
    count = 2 * sum(map(text.count, "([<")) - len(text)
    return "".join(openers[-count:] if last else openers[:count])[::-1].translate(_CLOSING)


def _close_the_earliest(text: str) -> str:
    openers = re.sub(r"[)\]>]", "", text)
    for opener, closer in _PAIRS:
        openers = openers.replace(opener, "", text.count(closer))
    return openers[::-1].translate(_CLOSING)


CARELESS_CLOSINGS: dict[str, Callable[[str], str]] = {
    "close the first openers": partial(_close_openers, rounds=0, last=False),
    "close the last openers": partial(_close_openers, rounds=0, last=True),
    "drop adjacent pairs, and close the first openers": partial(_close_openers, rounds=1, last=False),
    "drop adjacent pairs, and close the last openers": partial(_close_openers, rounds=1, last=True),
    "a closer takes the earliest of its kind": _close_the_earliest,
}
DEEPER_CLOSINGS = {
    "drop pairs twice, and close the first openers": partial(_close_openers, rounds=2, last=False),
    "drop pairs twice, and close the last openers": partial(_close_openers, rounds=2, last=True),
}


def closing_strategies() -> list[Strategy]:
    def strategy(name: str, close: Callable[[str], str]) -> Strategy:
        return Strategy(name, "greedy", lambda text, _: close(text))

    return [strategy(name, close) for name, close in (CARELESS_CLOSINGS | DEEPER_CLOSINGS).items()]


def fault_strategies() -> list[Strategy]:
    return [
        Strategy("count each kind from the left", "omission", partial(_count_each_kind, False)),
        Strategy("count each kind from the right", "omission", partial(_count_each_kind, True)),
        Strategy("look past one layer of pairs", "propagation", partial(_look_past, 1)),
        Strategy("look past two layers of pairs", "propagation", partial(_look_past, 2)),
        Strategy("the first third closer in a row", "surface", partial(_in_a_run, lambda places, _: places[0])),
        Strategy("the last third closer in a row", "surface", partial(_in_a_run, lambda places, _: places[-1])),
        Strategy("any third closer in a row", "surface", partial(_in_a_run, lambda places, rng: rng.choice(places))),
    ]


def _count_each_kind(from_the_right: bool, text: str, rng: Rng) -> str:
    """Where the counts show nothing, it guesses a closer."""
    places = range(len(text))[:: -1 if from_the_right else 1]
    for pair in _PAIRS:
        up, down = pair[::-1] if from_the_right else pair
        depths = list(accumulate((text[at] == up) - (text[at] == down) for at in places))
        if min(depths) < 0 and not from_the_right:
            return str(depths.index(-1) + 1)
        if depths[-1] > 0 and from_the_right:  # The closer after which the count never comes back to nothing.
            return str(places[max(at for at, depth in enumerate([0, *depths]) if depth == 0)] + 1)
    return str(rng.choice([at for at, bracket in enumerate(text, 1) if bracket in ")]>"]))


def _look_past(rounds: int, text: str, _: Rng) -> str | None:
    found = _MISMATCH.search(_peeled(text, rounds))
    return str(found.end()) if found else None


def _in_a_run(pick: Callable[[list[int], Rng], int], text: str, rng: Rng) -> str | None:
    places = [found.end() for found in re.finditer(r"(?<=[)\]>]{2})[)\]>]", text[:-1])]
    return str(pick(places, rng)) if places else None


def trace_strategies() -> list[Strategy]:
    views: dict[str, Callable[[str], object]] = {
        "height": len,
        "top": lambda stack: (len(stack), stack[-1:]),
        "top two brackets": lambda stack: (len(stack), stack[-2:]),
        "two ends": lambda stack: (len(stack), stack[:1], stack[-1:]),
        "count of each kind": sorted,
    }
    return [
        *(Strategy(f"check only the {name}", "omission", partial(_check_only, view)) for name, view in views.items()),
        Strategy("compare each stack with the one before", "omission", _compare_stacks),
    ]


def _compare_stacks(lines: Sequence[Line], _: Rng) -> str:
    before = ""
    for number, (_read, stack) in enumerate(lines, 1):
        if before != stack[:-1] and stack != before[:-1]:
            return str(number)
        before = stack
    return "0"


def _check_only(view: Callable[[str], object], lines: Sequence[Line], _: Rng) -> str:
    before = ""
    for number, (read, stack) in enumerate(lines, 1):
        if view(stack) != view(before + read if read in "([<" else before[:-1]):
            return str(number)
        before = stack
    return "0"
