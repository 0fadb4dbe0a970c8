"""Dyck words: close the brackets, or find the first fault."""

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
from rlvr_verifiers.general.numbers import Labelled

# No braces, since unbalanced ones cannot stand in a box.
CLOSERS = {"(": ")", "[": "]", "<": ">"}
_RULES = (
    "The brackets ( ), [ ] and < > must nest: a closing bracket closes the latest one still open, and must match it."
)
_RENAMINGS = [str.maketrans("()[]<>", "".join(pairs)) for pairs in permutations(("()", "[]", "<>"))]
_TRIES = 200
"""Draws in search of a problem that hides its answer well. Some knobs allow none."""


def _walk(rng: Rng, length: int, open_at_end: int, persistence: float = 0) -> list[tuple[str, str]]:
    """Each bracket, and those that are open after it. Persistence makes longer runs, and so deeper nests."""
    walk, stack, closes = [], "", False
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
        walk.append((bracket, stack))
    return walk


@dataclass(frozen=True)
class BracketTask(Task):
    """Its identity is a text, in which the three kinds of bracket may trade places."""

    revision = 2
    grows_by = "length"

    def invariant(self, identity: Any) -> object:
        return min(identity.translate(renaming) for renaming in _RENAMINGS)

    def disguise(self, identity: Any, rng: Rng) -> object:
        return identity.translate(rng.choice(_RENAMINGS))


@dataclass(frozen=True)
class Dyck(BracketTask):
    """Close the brackets that a sequence leaves open."""

    default_format = "tags"
    example = "bracket bracket ..."
    measure_name = "brackets in the sequence"
    partial_credit = "the share of the brackets that is right from the start, above what a careless pass gets"
    levels = LevelTable(pairs=(2, 3, 5, 8, 14, 28, 38, 54, 80, 130), unclosed=(3, 3, 4, 5, 6, 8, 11, 15, 20, 28))

    pairs: int = knob("pairs that are already closed", low=0, high=2_000)
    unclosed: int = knob("brackets to close", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        rounds = min(cheap.MOST_ROUNDS, self.pairs // 4, self.unclosed - 1)
        careless = cheap.careless_closings(rounds).values() if rounds else ()
        for _ in range(_TRIES):
            walk = _walk(rng, 2 * self.pairs + self.unclosed, self.unclosed, persistence=0.4 if rounds > 1 else 0)
            text = "".join([bracket for bracket, _ in walk])
            closing = "".join([CLOSERS[bracket] for bracket in reversed(walk[-1][1])])
            best = 0
            for close in careless:
                if (best := max(best, shared_start(close(text), closing))) > self.unclosed // 2:
                    break
            else:
                break
        return Draft(
            question=(
                f"{_RULES}\n\n{spaced(text)}\n\nWhich closing brackets must follow, in order, so that none stays open?"
            ),
            identity=text,
            answer=spaced(closing),
            verifier=Characters(closing),
            measure=len(walk),
            worked_steps=[f"Still open: {spaced(walk[-1][1])}"],
            facts=text,
            credit_floor=max(0, best - 1) / self.unclosed,
        )

    def strategies(self) -> Sequence[Strategy]:
        return cheap.closing_strategies()


@dataclass(frozen=True)
class DyckErrors(BracketTask):
    """Find the first bracket that breaks the nesting."""

    example = "12345"
    measure_name = "brackets in the sequence"
    levels = LevelTable(pairs=(5, 10, 26, 32, 39, 48, 60, 80, 110, 160))

    pairs: int = knob("pairs of brackets, before the fault is put in", low=3, high=2_000)

    def generate(self, rng: Rng) -> Draft:
        span, layers = min(40, self.pairs // (5 if self.pairs < 40 else 3)), min(5, self.pairs // 12)
        for _ in self.attempts():
            walk = _walk(rng, 2 * self.pairs, 0, persistence=0.4)
            text = "".join([bracket for bracket, _ in walk])
            if len(faults := _hidden_faults(text, span, layers)) > min(self.pairs // 3, 12 + self.pairs // 12):
                break
        # Two closers trade places, so that each kind taken by itself still nests.
        brackets, fault = list(text), rng.choice(list(faults))
        outer = rng.choice(faults[fault])
        brackets[fault], brackets[outer] = brackets[outer], brackets[fault]
        return Draft(
            question=(
                f"{_RULES}\n\n{spaced(brackets)}\n\nReading from the left, which is the first closing bracket that "
                "does not match? Answer with its position, counting all brackets from 1."
            ),
            identity="".join(brackets),
            answer=str(fault + 1),
            verifier=Labelled(fault + 1, words=("position", "bracket", "the")),
            measure=len(brackets),
            facts="".join(brackets),
        )

    def strategies(self) -> Sequence[Strategy]:
        return cheap.fault_strategies()


def _hidden_faults(text: str, span: int, layers: int) -> dict[int, list[int]]:
    """The places of closers that take a stack to check, each with those of the closers of other kinds around it.

    At least `span` brackets, nested `layers` deep, stand between such a closer and its opener.
    """
    hidden: list[tuple[int, int]] = []
    opened, depths = [], [0]
    for at, bracket in enumerate(text):
        if bracket in CLOSERS:
            opened.append(at)
            depths.append(0)
            continue
        start, inside = opened.pop(), depths.pop()
        depths[-1] = max(depths[-1], inside + 1)
        if at - start > span and inside >= layers:
            hidden.append((start, at))
    around = {
        end: [later for earlier, later in hidden if earlier < start and end < later and text[later] != text[end]]
        for start, end in hidden
    }
    return {end: others for end, others in around.items() if others}
