"""Dyck words: close the brackets that are left open."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.prefixes import shared_start
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import dyck as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import spaced
from rlvr_verifiers.general.characters import Characters

# No braces, since unbalanced ones cannot stand in a box.
CLOSERS = {"(": ")", "[": "]", "<": ">"}
RULES = (
    "The brackets ( ), [ ] and < > must nest: a closing bracket closes the latest one still open, and must match it."
)
_RENAMINGS = [str.maketrans("()[]<>", "".join(pairs)) for pairs in permutations(("()", "[]", "<>"))]
_PAIRS_FOR_A_NEST = 14
_DEEPEST_NEST = 24
_TRIES = 200
"""Draws in search of a problem that hides its answer well. Some knobs allow none."""


def walk(rng: Rng, length: int, open_at_end: int, persistence: float = 0) -> tuple[str, str]:
    """Brackets that nest, and those that stay open. Persistence makes longer runs, and so deeper nests."""
    text, stack, closes = "", "", False
    for left in range(length, 0, -1):
        closings = (left + len(stack) - open_at_end) // 2
        if closings >= left or not (stack and closings):
            closes = closings >= left
        elif not rng.chance(persistence):
            closes = rng.random() * left < closings * (len(stack) + 2) / (len(stack) + 3)
        if closes:
            bracket, stack = CLOSERS[stack[-1]], stack[:-1]
        else:
            stack += (bracket := rng.choice("([<"))
        text += bracket
    return text, stack


def least_renaming(text: str) -> str:
    """The same however the three kinds of bracket trade places."""
    return min(text.translate(renaming) for renaming in _RENAMINGS)


def _closing(openers: str) -> str:
    return "".join([CLOSERS[bracket] for bracket in reversed(openers)])


def _deep_nest(rng: Rng, pairs: int, depth: int) -> str:
    """The pairs that its depth does not need break up its runs."""
    text = "".join([rng.choice("([<") for _ in range(depth)])
    text += _closing(text)
    for _ in range(pairs - depth):
        at, opener = rng.between(1, len(text) - 1), rng.choice("([<")
        text = text[:at] + opener + CLOSERS[opener] + text[at:]
    return text


@dataclass(frozen=True)
class BracketTask(Task):
    """Its identity is a text, in which the three kinds of bracket may trade places."""

    revision = 2
    grows_by = "length"

    def invariant(self, identity: Any) -> object:
        return least_renaming(identity)

    def disguise(self, identity: Any, rng: Rng) -> object:
        return identity.translate(rng.choice(_RENAMINGS))


@dataclass(frozen=True)
class Dyck(BracketTask):
    """Close the brackets that a sequence leaves open."""

    default_format = "tags"
    example = "bracket bracket ..."
    measure_name = "brackets in the sequence"
    partial_credit = "the share of the brackets that is right from the start, above what a careless pass gets"
    levels = LevelTable(pairs=(2, 3, 5, 8, 20, 44, 54, 66, 90, 130), unclosed=(3, 3, 4, 5, 8, 15, 17, 20, 24, 28))

    pairs: int = knob("pairs that are already closed", low=0, high=2_000)
    unclosed: int = knob("brackets to close", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        has_nest = self.pairs >= _PAIRS_FOR_A_NEST and self.unclosed > 2
        depth = min(_DEEPEST_NEST, self.pairs // 2) if has_nest else 0
        rounds = min(cheap.MOST_ROUNDS, depth - 2 if has_nest else min(self.pairs // 4, self.unclosed - 1))
        careless = list(cheap.careless_closings(rounds).values()) if rounds else []
        if has_nest and self.unclosed >= cheap.SHORT_STACK - 1:  # With more room, a stack recovers from an overflow.
            careless.append(cheap.close_by_a_short_stack)
        for _ in range(_TRIES):
            if has_nest:
                text, still_open = self._around_a_nest(rng, depth)
            else:
                text, still_open = walk(rng, 2 * self.pairs + self.unclosed, self.unclosed, 0.4 if rounds > 1 else 0)
            closing = _closing(still_open)
            best = 0
            for close in careless:
                if (best := max(best, shared_start(close(text), closing))) > self.unclosed // 2:
                    break
            else:
                break
        return Draft(
            question=(
                f"{RULES}\n\n{spaced(text)}\n\nWhich closing brackets must follow, in order, so that none stays open?"
            ),
            identity=text,
            answer=spaced(closing),
            verifier=Characters(closing),
            measure=len(text),
            worked_steps=[f"Still open: {spaced(still_open)}"],
            facts=text,
            credit_floor=max(0, best - 1) / self.unclosed,
        )

    def _around_a_nest(self, rng: Rng, depth: int) -> tuple[str, str]:
        """Brackets stay open on both sides of a deep nest, so taking off a few layers does not show which."""
        spare = (self.pairs - depth) * 3 // 4
        pairs_after, open_after = rng.between(spare // 4, 3 * spare // 4), rng.between(1, self.unclosed // 2)
        open_before = self.unclosed - open_after
        before, outer = walk(rng, 2 * (spare - pairs_after) + open_before, open_before, persistence=0.4)
        after, inner = walk(rng, 2 * pairs_after + open_after, open_after, persistence=0.4)
        return before + _deep_nest(rng, self.pairs - spare, depth) + after, outer + inner

    def strategies(self) -> Sequence[Strategy]:
        return cheap.closing_strategies()
