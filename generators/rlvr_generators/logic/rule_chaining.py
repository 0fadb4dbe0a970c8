"""Rule chaining, graded by proof depth as in RuleReasoner."""

from collections.abc import Iterable, Iterator, Sequence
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
Pair = Sequence[int]
"""Two properties, of which exactly one holds."""


@dataclass(frozen=True)
class RuleChaining(Task):
    """Find which properties follow from facts and rules. Those that do not have rules just as deep."""

    revision = 2
    grows_by = "length"
    example = "word, word, ..."
    measure_name = "depth of the proofs"
    levels = LevelTable(depth=(1, 2, 3, 4, 5, 6, 8, 10, 13, 17), width=(5, 5, 8, 8, 8, 10, 10, 10, 10, 10))

    depth: int = knob("rules in a chain, one upon another", low=1, high=60)
    width: int = knob("properties at each depth", low=4, high=16)

    def generate(self, rng: Rng) -> Draft:
        layers = [range(start * self.width, (start + 1) * self.width) for start in range(self.depth + 1)]
        rules = sorted({rule for below, layer in pairwise(layers) for rule in _rules(rng, below, layer)})
        facts = [rng.choice(pair) for pair in _pairs(layers[0])]
        if self.width % 2 and rng.chance(0.5):
            facts.append(layers[0][-1])
        holds, fired = set(facts), []
        for needs, atom in sorted(rules, key=lambda rule: rule[1]):
            if holds.issuperset(needs):
                holds.add(atom)
                fired.append((needs, atom))
        identity = (facts, rules, list(layers[-1]))
        words = wording_rng(identity)
        names = invented_words(words, layers[-1].stop)

        def named(atoms: Iterable[int]) -> list[str]:
            return sorted(names[atom] for atom in atoms)

        shown = [(named(needs), names[atom]) for needs, atom in words.shuffled(identity[1])]
        theory, found = Theory(named(identity[0]), shown, named(layers[-1])), named(holds.intersection(layers[-1]))
        lines = (f"Anything that is {joined(needs)} is {result}." for needs, result in shown)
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
        used = sorted({*facts, *asked, *(atom for needs, result in rules for atom in (*needs, result))})
        place = {atom: number for number, atom in enumerate(used)}
        orders = ((*order, result) for needs, result in rules for order in permutations(needs))
        links = [(0, [place[atom] for atom in order]) for order in orders]
        return refined([(atom in facts, atom in asked) for atom in used], links, rounds=2)

    def disguise(self, identity: Any, rng: Rng) -> object:
        facts, rules, asked = identity
        new = rng.shuffled(range(asked[-1] + 1))
        renamed = [([new[atom] for atom in needs], new[result]) for needs, result in rules]
        return [new[atom] for atom in facts], rng.shuffled(renamed), [new[atom] for atom in asked]


def _pairs(layer: range) -> list[Pair]:
    return list(zip(layer[::2], layer[1::2], strict=False))


def _rules(rng: Rng, below: range, layer: range) -> Iterator[Rule]:
    """They are drawn before the facts, so that their shape says nothing of what holds.

    Each pair copies a pair below, or takes one of two by the state of an earlier pair. That can be undone, so different
    facts never lead to the same end. At an odd width, the property that is left over gets any rules.
    """
    inputs: list[Pair] = [rng.shuffled(pair) for pair in rng.shuffled(_pairs(below))]
    outputs, done = _pairs(layer), 0
    while done < len(outputs):
        one = inputs[done]
        if done == 0 or (done > 1 and rng.chance(0.4)):
            yield from (((need,), atom) for need, atom in zip(one, outputs[done], strict=True))
            done += 1
            continue
        switch, choices = rng.choice(inputs[:done]), [(one, one[::-1])]
        if done + 1 < len(inputs) and rng.chance(0.5):
            choices = [(one, inputs[done + 1]), (inputs[done + 1], one)]
        for sources in choices:
            for case, source in zip(switch, sources, strict=True):
                for need, atom in zip(source, outputs[done], strict=True):
                    yield tuple(sorted((case, need))), atom
            done += 1
    for _ in range(rng.between(1, 2) if len(layer) % 2 else 0):
        yield tuple(sorted(rng.sample(below, rng.weighted((1, 2), (1, 2))))), layer[-1]
