"""Rule chaining, graded by proof depth as in RuleReasoner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.rule_chaining import STRATEGIES, Theory
from rlvr_generators.symmetry import refined
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_generators.wording import joined, listed, numbered, wording_rng
from rlvr_verifiers.general.text import SetOf

Rule = tuple[tuple[int, ...], int]
_PAIRED = 0.65


@dataclass(frozen=True)
class RuleChaining(Task):
    """Find which properties follow from facts and rules. Those that do not have rules just as deep."""

    revision = 2
    grows_by = "length"
    example = "word, word, ..."
    measure_name = "depth of the proofs"
    levels = LevelTable(depth=(1, 2, 3, 4, 5, 7, 9, 12, 16, 22), width=(5, 5, 6, 7, 7, 8, 8, 8, 9, 9))

    depth: int = knob("rules in a chain, one upon another", low=1, high=60)
    width: int = knob("properties at each depth", low=4, high=16)

    def generate(self, rng: Rng) -> Draft:
        layers = [range(start * self.width, (start + 1) * self.width) for start in range(self.depth + 1)]
        count = rng.between(max(2, (self.width - 1) // 2), min(self.width - 2, self.width // 2 + 1))
        holds = {atom for layer in layers for atom in layer[:count]}
        rules = {rule for below, layer in pairwise(layers) for rule in _rules(rng, below, layer, count)}
        identity = (list(layers[0][:count]), sorted(rules), list(layers[-1]))
        words = wording_rng(identity)
        names = invented_words(words, layers[-1].stop)

        def named(atoms: Sequence[int]) -> list[str]:
            return sorted(names[atom] for atom in atoms)

        shown = [(named(needs), names[atom]) for needs, atom in words.shuffled(identity[1])]
        theory, found = Theory(named(identity[0]), shown, named(layers[-1])), named(layers[-1][:count])
        lines = (f"Anything that is {joined(needs)} is {result}." for needs, result in shown)
        fired = [rule for rule in sorted(rules, key=lambda rule: rule[1]) if holds.issuperset(rule[0])]
        return Draft(
            question=(
                f"A creature is {joined(theory.facts)}. These rules hold, and each works only "
                f"in the direction stated.\n\n{numbered(lines)}\n\n"
                f"Which of these must the creature be: {listed(theory.asked)}? "
                "Answer with all that follow from the rules, and no others."
            ),
            identity=identity,
            answer=listed(found),
            verifier=SetOf(found),
            measure=self.depth,
            worked_steps=[f"It is {joined(names[a] for a in needs)}, so it is {names[atom]}." for needs, atom in fired],
            facts=theory,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        facts, rules, asked = identity
        count = 1 + max(*facts, *asked, *(atom for needs, result in rules for atom in (*needs, result)))
        links = [(0, (*order, result)) for needs, result in rules for order in permutations(needs)]
        return refined([(atom in facts, atom in asked) for atom in range(count)], links, rounds=2)

    def disguise(self, identity: Any, rng: Rng) -> object:
        facts, rules, asked = identity
        new = rng.shuffled(range(asked[-1] + 1))
        renamed = [([new[atom] for atom in needs], new[result]) for needs, result in rules]
        return [new[atom] for atom in facts], rng.shuffled(renamed), [new[atom] for atom in asked]


def _rules(rng: Rng, below: range, layer: range, count: int) -> Iterator[Rule]:
    """The first `count` properties of each layer hold.

    Each property below decides a rule for one of the layer, so that a mistake about it is carried to the end. With
    these odds, whether a property holds changes neither how often it is a condition alone, nor how often in a pair.
    """
    true, false = below[:count], below[count:]
    second_rule = _PAIRED * len(false) / len(true) / 2
    for atom, deciding in zip(layer, rng.shuffled(true) + rng.shuffled(false), strict=True):
        sides = [rng.choice([other for other in true if other != deciding])] if rng.chance(_PAIRED) else []
        yield tuple(sorted([deciding, *sides])), atom
        if rng.chance(second_rule):
            yield tuple(sorted(rng.sample(false, 2))), atom
