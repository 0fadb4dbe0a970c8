"""Ways to answer questions on brackets without keeping a stack."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed

MOST_ROUNDS = 12
SHORT_STACK = 16
PAIRS = (("(", ")"), ("[", "]"), ("<", ">"))
_CLOSING = str.maketrans("([<", ")]>")
_PAIR = re.compile(r"\( *\)|\[ *\]|< *>")


class Line(NamedTuple):
    """A step of a trace."""

    read: str
    stack: str


class Trace(NamedTuple):
    lines: Sequence[Line]
    asks_for_all: bool
    """Whether every wrong step is wanted, or only the first."""


Check = Callable[[str, Line], bool]
"""Whether a step looks wrong, given the stack before it."""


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
    for opener, closer in PAIRS:
        openers = openers.replace(opener, "", text.count(closer))
    return openers[::-1].translate(_CLOSING)


def _close_the_surplus(text: str, rounds: int) -> str:
    """Of each kind, the earliest openers stay open, as many as have no closer."""
    surplus = {opener: text.count(opener) - text.count(closer) for opener, closer in PAIRS}
    kept = ""
    for bracket in _peeled(text, rounds):
        if kept.count(bracket) < surplus.get(bracket, 0):
            kept += bracket
    return kept[::-1].translate(_CLOSING)


def close_by_a_short_stack(text: str) -> str:
    """An opener is passed over when the stack is full, and so is a closer that does not match the top."""
    awaited = ""
    for bracket in text:
        if bracket in "([<":
            awaited = (bracket.translate(_CLOSING) + awaited)[-SHORT_STACK:]
        else:
            awaited = awaited.removeprefix(bracket)
    return awaited


def _forget_the_bottom(text: str) -> str:
    """A full stack loses its bottom, which is then taken to be the first openers of the text."""
    stack = ""
    for bracket in text:
        stack = (stack + bracket)[-SHORT_STACK:] if bracket in "([<" else stack[:-1]
    openers = re.sub(r"[)\]>]", "", text)
    return (openers[: 2 * len(openers) - len(text) - len(stack)] + stack)[::-1].translate(_CLOSING)


@cache
def careless_closings(most_rounds: int) -> dict[str, Callable[[str], str]]:
    """Each takes off at most so many layers of pairs, and then guesses which openers are still open."""
    closings: dict[str, Callable[[str], str]] = {"a closer takes the earliest of its kind": _close_the_earliest}
    for rounds in [*range(min(4, most_rounds + 1)), *range(4, most_rounds + 1, 2)]:
        name = f"drop pairs {rounds} deep, and close"
        closings[f"{name} the first openers"] = partial(_close_openers, rounds=rounds, last=False)
        closings[f"{name} the last openers"] = partial(_close_openers, rounds=rounds, last=True)
        closings[f"{name} the first of each kind"] = partial(_close_the_surplus, rounds=rounds)
    return closings


def closing_strategies() -> list[Strategy]:
    def strategy(name: str, close: Callable[[str], str]) -> Strategy:
        return Strategy(name, "greedy", lambda text, _: close(text))

    closings = careless_closings(MOST_ROUNDS) | {
        f"keep a stack of at most {SHORT_STACK}": close_by_a_short_stack,
        f"remember only the top {SHORT_STACK}": _forget_the_bottom,
    }
    return [strategy(name, close) for name, close in closings.items()]


def trace_strategies() -> list[Strategy]:
    views: dict[str, Callable[[str], object]] = {
        "height": len,
        "top": lambda stack: (len(stack), stack[-1:]),
        "top three brackets": lambda stack: (len(stack), stack[-3:]),
        "top five brackets": lambda stack: (len(stack), stack[-5:]),
        "top ten brackets": lambda stack: (len(stack), stack[-10:]),
        "five brackets at each end": lambda stack: (len(stack), stack[:5], stack[-5:]),
        "seven brackets at each end": lambda stack: (len(stack), stack[:7], stack[-7:]),
        "nine brackets at each end": lambda stack: (len(stack), stack[:9], stack[-9:]),
        "top fourteen brackets": lambda stack: (len(stack), stack[-14:]),
        "part above the bottom three": lambda stack: (len(stack), stack[3:], stack[-1:]),
        "top eight and bottom three": lambda stack: (len(stack), stack[:3], stack[-8:]),
        "top and every second bracket": lambda stack: (len(stack), stack[-1:], stack[::2]),
        "top and every third bracket": lambda stack: (len(stack), stack[-1:], stack[::3]),
        "top and the round brackets": lambda stack: (stack[-1:], stack.replace("<", "[")),
        "upper two thirds": lambda stack: (len(stack), stack[len(stack) // 3 :]),
        "two ends": lambda stack: (len(stack), stack[:3], stack[-3:]),
        "lower half": lambda stack: (len(stack), stack[: len(stack) // 2]),
        "upper half": lambda stack: (len(stack), stack[len(stack) // 2 :]),
        "part below the top": lambda stack: stack[:-1],
        "count of each kind": sorted,
    }
    checks: dict[str, Check] = {
        **{f"check only the {name}": partial(_differs_in, view) for name, view in views.items()},
        "compare each stack with the one before": lambda before, line: not _is_one_move(before, line.stack),
        "compare the stacks, and look at a new top": _is_no_move_or_wrong_top,
        "check only the openers": lambda before, line: line.read in "([<" and _differs_in(str, before, line),
        "check only the closers": lambda before, line: line.read in ")]>" and _differs_in(str, before, line),
    }
    return [Strategy(name, "omission", partial(_flagged, check)) for name, check in checks.items()]


def _is_one_move(before: str, after: str) -> bool:
    return before == after[:-1] or after == before[:-1]


def _is_no_move_or_wrong_top(before: str, line: Line) -> bool:
    return not _is_one_move(before, line.stack) or (len(line.stack) > len(before) and line.stack[-1] != line.read)


def _differs_in(view: Callable[[str], object], before: str, line: Line) -> bool:
    return view(line.stack) != view(before + line.read if line.read in "([<" else before[:-1])


def _flagged(check: Check, trace: Trace, _: Rng) -> str:
    steps = zip(["", *(line.stack for line in trace.lines)], trace.lines, strict=False)
    numbers = [number for number, (before, line) in enumerate(steps, 1) if check(before, line)] or [0]
    return listed(numbers if trace.asks_for_all else numbers[:1])
