"""Find the wrong steps of an insertion sort under a changed alphabet."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.language.prefixes import shared_start
from rlvr_generators.language.word_sorting import SortingTask, alphabet_rule
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import word_sorting as cheap
from rlvr_generators.strategies.language.word_sorting import Sorting, sort_key
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled

_WORDS_A_SLIP = 4
_TRIES = 30
"""Draws in search of a trace that every careless reading gets wrong. Some knobs allow none."""
_FIRST = "Which is the first wrong step? Answer with its number, or with 0 if every step is right."
_ALL = (
    "Some steps are wrong. After each of those, its word is moved to the right place before the next step. Which "
    "steps are wrong? Answer with the sum of their numbers."
)


class Slip(NamedTuple):
    """A way to put a word one place off."""

    step: int
    anchor: str
    is_early: bool
    depth: int
    """How many letters the word shares with the one that it is on the wrong side of."""


@dataclass(frozen=True)
class WordSortingTrace(SortingTask):
    """Find the wrong steps of an insertion sort under a changed alphabet. An easy trace has one, or none."""

    example = "12345"
    measure_name = "steps"
    levels = LevelTable(
        words=(4, 8, 20, 23, 27, 32, 38, 47, 60, 80),
        moved=(1, 2, 3, 4, 6, 8, 9, 10, 11, 12),
        slips=(1, 1, 5, 5, 5, 6, 6, 7, 8, 9),
    )

    slips: int = knob("wrong steps; with more than one, the sum of their numbers is asked for", low=1, high=20)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        words = given.get("words", max(self.words, _WORDS_A_SLIP * given.get("slips", 1)))
        return {"words": words, "slips": max(1, min(self.slips, words // _WORDS_A_SLIP))}

    def validate(self) -> None:
        if self.slips > 1 and self.words < _WORDS_A_SLIP * self.slips:
            raise ValueError(f"{self.slips} slips need at least {_WORDS_A_SLIP * self.slips} words")

    def generate(self, rng: Rng) -> Draft:
        asks_for_all = self.slips > 1
        # The first steps of a long trace have too few words to hide a lone slip.
        fault = 0 if asks_for_all else rng.choice([0, *range(self.words // 4 if self.words > 8 else 1, self.words)])
        careless = cheap.CARELESS_KEYS | cheap.DEEPER_KEYS | (cheap.END_KEYS if self.moved <= 20 else {})
        keys = careless.values() if self.words > 8 and self.moved >= 3 else ()
        for _ in range(_TRIES):
            facts, wrong = self._trace(rng, fault)
            if all(cheap.wrong_steps(facts, make_key(facts.front)) != wrong for make_key in keys):
                break
        lines = [
            f"Put {word} {f'directly after {anchor}' if anchor else 'at the front'}."
            for word, anchor in zip(facts.words[1:], facts.anchors, strict=True)
        ]
        return Draft(
            question=(
                f"{alphabet_rule(facts.front)}\n\nSomeone starts with a list that holds only the word "
                f"{facts.words[0]}, and adds one word in each step. The list must be in order after every step.\n\n"
                f"{numbered(lines)}\n\n{_ALL if asks_for_all else _FIRST}"
            ),
            identity=facts,
            answer=str(sum(wrong)),
            verifier=Labelled(sum(wrong), words=("sum" if asks_for_all else "step", "the")),
            measure=len(lines),
            worked_steps=[f"The wrong steps are {listed(wrong)}."] if asks_for_all else [],
            facts=facts,
        )

    def _trace(self, rng: Rng, fault: int) -> tuple[Sorting, list[int]]:
        """A lone slip, at step `fault`, puts a word just before a look-alike that it should follow.

        So the two words that the step names are in order, and only the list shows the slip.
        """
        front, words = self.setting(rng, widest=5)
        key, words = sort_key(front), rng.shuffled(words)
        if fault:
            neighbours = rng.shuffled(pairwise(sorted(words, key=key)))
            passed, misplaced = max(neighbours, key=lambda pair: min(2, shared_start(*pair)))
            words = [word for word in words if word not in (passed, misplaced)]
            words.insert(rng.below(fault), passed)
            words.insert(fault, misplaced)
        placed, anchors, possible = ["", words[0]], [], []
        for step, word in enumerate(words[1:], 1):
            place = bisect_left(placed, key(word), key=key)
            anchors.append(placed[place - 1])
            if place > 1:
                possible.append(Slip(step, placed[place - 2], True, shared_start(word, placed[place - 1])))
            if place < len(placed):
                possible.append(Slip(step, placed[place], False, shared_start(word, placed[place])))
            placed.insert(place, word)
        lone = [slip for slip in possible if slip.step == fault and slip.is_early]
        slips = self._varied(rng.shuffled(possible)) if self.slips > 1 else lone
        for slip in slips:
            anchors[slip.step - 1] = slip.anchor
        return Sorting(front, words, anchors), sorted(slip.step for slip in slips)

    def _varied(self, possible: list[Slip]) -> list[Slip]:
        """Slips at different steps, such that no check of one depth, side or third of the trace finds them all."""
        chosen = [max(possible, key=lambda slip: slip.depth)]
        while len(chosen) < self.slips:
            steps, traits = {slip.step for slip in chosen}, set().union(*map(self._traits, chosen))
            free = [slip for slip in possible if slip.step not in steps]
            chosen.append(max(free, key=lambda slip: len(self._traits(slip) - traits)))
        return chosen

    def _traits(self, slip: Slip) -> set[tuple[str, int]]:
        return {("depth", min(3, slip.depth)), ("side", slip.is_early), ("third", 3 * slip.step // self.words)}

    def strategies(self) -> Sequence[Strategy]:
        return cheap.trace_strategies(asks_for_all=self.slips > 1)
