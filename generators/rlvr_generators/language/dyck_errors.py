"""Find the closing brackets that do not match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.dyck import CLOSERS, RULES, BracketTask, least_renaming, walk
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language.dyck_errors import fault_strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed, spaced
from rlvr_verifiers.general.numbers import Labelled

_PAIRS_A_FAULT = 5
_DEEPEST_PAIRS = 3
_FIRST = (
    "Reading from the left, which is the first closing bracket that does not match? Answer with its position, "
    "counting all brackets from 1."
)
_ALL = (
    "Some closing brackets do not match, but each still closes the latest one open. Which are they? Answer with the "
    "sum of their positions, counting all brackets from 1."
)


@dataclass(frozen=True)
class DyckErrors(BracketTask):
    """Find the brackets that break the nesting. An easy problem asks only for the first."""

    example = "12345"
    measure_name = "brackets in the sequence"
    levels = LevelTable(pairs=(5, 10, 26, 32, 39, 48, 60, 80, 110, 160), faults=(1, 1, 5, 5, 6, 6, 7, 8, 9, 10))

    pairs: int = knob("pairs of brackets, before the faults are put in", low=3, high=2_000)
    faults: int = knob("faults; with more than one, the sum of their positions is asked for", low=1, high=20)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        faults = given.get("faults", 1)
        pairs = given.get("pairs", max(self.pairs, _PAIRS_A_FAULT * faults))
        return {"pairs": pairs, "faults": max(1, min(self.faults, pairs // _PAIRS_A_FAULT))}

    def validate(self) -> None:
        if self.faults > 1 and self.pairs < _PAIRS_A_FAULT * self.faults:
            raise ValueError(f"{self.faults} faults need at least {_PAIRS_A_FAULT * self.faults} pairs")

    def generate(self, rng: Rng) -> Draft:
        asks_for_all = self.faults > 1
        text, faults = self._with_several_faults(rng) if asks_for_all else self._with_one_fault(rng)
        positions = [at + 1 for at in faults]
        total, words = sum(positions), ("sum", "the") if asks_for_all else ("position", "bracket", "the")
        return Draft(
            question=f"{RULES}\n\n{spaced(text)}\n\n{_ALL if asks_for_all else _FIRST}",
            identity=text,
            answer=str(total),
            verifier=Labelled(total, words=words),
            measure=len(text),
            worked_steps=[f"The brackets at {listed(positions)} do not match."] if asks_for_all else [],
            facts=text,
        )

    def _with_one_fault(self, rng: Rng) -> tuple[str, list[int]]:
        span, layers = min(40, self.pairs // (5 if self.pairs < 40 else 3)), min(5, self.pairs // 12)
        for _ in self.attempts():
            text = walk(rng, 2 * self.pairs, 0, persistence=0.4)[0]
            if len(faults := _hidden_faults(text, span, layers)) > min(self.pairs // 3, 12 + self.pairs // 12):
                break
        # Two closers trade places, so that each kind taken by itself still nests.
        brackets, fault = list(text), rng.choice(list(faults))
        outer = rng.choice(faults[fault])
        brackets[fault], brackets[outer] = brackets[outer], brackets[fault]
        return "".join(brackets), [fault]

    def _with_several_faults(self, rng: Rng) -> tuple[str, list[int]]:
        """One pair spans most of the text, one closes early, one midway, and one is empty and among the deepest."""
        length, layers = 2 * self.pairs, min(14, self.pairs // 4)
        for _ in self.attempts():
            text = walk(rng, length, 0, persistence=0.4)[0]
            pairs = _pairs(text)
            spans = {end: end - start for start, end, _ in pairs}
            wide = [end for _, end, inside in pairs if 3 * spans[end] > 2 * length and inside > layers]
            early = [end for end in spans if 3 * (end + 1) <= length]
            midway = [end for end in spans if 3 * end // length == 1]
            if len(wide) > 1 and early and midway:
                break
        empty = [end for end in spans if spans[end] == 1]
        deepest = sorted(empty, key=lambda end: _height(text[:end]))[-_DEEPEST_PAIRS:]
        faults = list(dict.fromkeys(map(rng.choice, (wide, early, deepest, midway))))[: self.faults]
        while len(faults) < self.faults:  # Short pairs are the most common, and the easiest to check.
            others = [end for end in spans if end not in faults]
            faults.append(rng.weighted(others, [min(spans[end], 12) for end in others]))
        # The kinds take turns, so that each is part of some fault.
        brackets, kinds = list(text), cycle(rng.shuffled(CLOSERS.values()))
        for at in rng.shuffled(faults):
            brackets[at] = next(kind for kind in kinds if kind != text[at])
        return "".join(brackets), sorted(faults)

    def invariant(self, identity: Any) -> object:
        """A mirror image has the same wrong pairs."""
        return min(least_renaming(identity), least_renaming(_mirrored(identity)))

    def disguise(self, identity: Any, rng: Rng) -> object:
        return super().disguise(_mirrored(identity) if rng.chance(0.5) else identity, rng)

    def strategies(self) -> Sequence[Strategy]:
        return fault_strategies(asks_for_all=self.faults > 1)


def _mirrored(text: str) -> str:
    return text[::-1].translate(str.maketrans("()[]<>", ")(][><"))


def _height(text: str) -> int:
    """How many brackets are open at the end."""
    return 2 * sum(map(text.count, CLOSERS)) - len(text)


def _pairs(text: str) -> list[tuple[int, int, int]]:
    """Where each pair opens and closes, and how many layers it holds."""
    pairs, opened, depths = [], [], [0]
    for at, bracket in enumerate(text):
        if bracket in CLOSERS:
            opened.append(at)
            depths.append(0)
        else:
            pairs.append((opened.pop(), at, inside := depths.pop()))
            depths[-1] = max(depths[-1], inside + 1)
    return pairs


def _hidden_faults(text: str, span: int, layers: int) -> dict[int, list[int]]:
    """The places of closers that take a stack to check, each with those of the closers of other kinds around it.

    At least `span` brackets, nested `layers` deep, stand between such a closer and its opener.
    """
    hidden = [(start, end) for start, end, inside in _pairs(text) if end - start > span and inside >= layers]
    around = {
        end: [later for earlier, later in hidden if earlier < start and end < later and text[later] != text[end]]
        for start, end in hidden
    }
    return {end: others for end, others in around.items() if others}
