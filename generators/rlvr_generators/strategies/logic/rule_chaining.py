"""Cheap strategies for RuleChaining."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.wording import listed

Rule = tuple[Sequence[str], str]
"""Its conditions, and its conclusion."""


class Theory(NamedTuple):
    facts: Sequence[str]
    rules: Sequence[Rule]
    asked: Sequence[str]


def _derived(facts: Iterable[str], rules: Sequence[Rule], asked: Sequence[str]) -> str | None:
    known = set(facts)
    while new := {result for needs, result in rules if result not in known and known.issuperset(needs)}:
        known |= new
    return listed(word for word in asked if word in known) or None


def _needed_for(theory: Theory, words: Collection[str]) -> list[str]:
    return sorted({need for needs, result in theory.rules if result in words for need in needs})


def _ignoring(theory: Theory, kind: str, rng: Rng) -> str | None:
    facts, rules, asked = theory
    if kind == "the facts":
        starts = sorted({need for needs, _ in rules for need in needs} - {result for _, result in rules})
        guesses = (_derived(rng.sample(starts, min(len(facts), len(starts))), rules, asked) for _ in range(20))
        return next((guess for guess in guesses if guess and guess.count(",") + 1 == len(facts)), None)
    kept: dict[str, Sequence[Rule]] = {
        "rules with one condition": [rule for rule in rules if len(rule[0]) > 1],
        "rules with two conditions": [rule for rule in rules if len(rule[0]) == 1],
        "second conditions": [(needs[:1], result) for needs, result in rules],
        'that "and" needs both': [([need], result) for needs, result in rules for need in needs],
        "all but one rule for each property": list({rule[1]: rule for rule in rules}.values()),
        "a third of the rules": rules[len(rules) // 3 :],
    }
    return _derived(facts, kept[kind], asked)


def _from_a_guess(steps: int, theory: Theory, rng: Rng) -> str | None:
    """Conditions that share a rule with another tend to hold, and those that stand alone tend not to."""
    layer, lean = theory.asked, Counter[str]()
    for _ in range(steps):
        layer = _needed_for(theory, layer) or layer
    for needs, result in theory.rules:
        lean.update(dict.fromkeys(needs, 1 if len(needs) > 1 else -1))
        lean[result] += 1
    guess = sorted(rng.shuffled(layer), key=lean.__getitem__)[-len(theory.facts) :]
    return _derived(guess, theory.rules, theory.asked)


def _by_shape(steps: int, theory: Theory, rng: Rng) -> str | None:
    """Trusts the conditions of a property's only rule, and doubts those of a property that has several."""
    layer, lean = theory.asked, Counter[str]()
    for _ in range(steps):
        layer = _needed_for(theory, layer) or layer
    ways = Counter(result for _, result in theory.rules)
    for needs, result in theory.rules:
        lean.update(dict.fromkeys(needs, 1 if ways[result] == 1 else 1 - len(needs)))
    guess = sorted(rng.shuffled(layer), key=lean.__getitem__)[-len(theory.facts) :]
    return _derived(guess, theory.rules, theory.asked)


def _frequent_conditions(theory: Theory, _: Rng) -> str | None:
    uses = Counter(need for needs, _ in theory.rules for need in needs)
    likely = {result for needs, result in theory.rules if all(uses[need] > 1 for need in needs)}
    return listed(word for word in theory.asked if word in likely) or None


STRATEGIES = (
    *omissions(
        _ignoring,
        "the facts",
        "rules with one condition",
        "rules with two conditions",
        "second conditions",
        'that "and" needs both',
        "all but one rule for each property",
        "a third of the rules",
    ),
    *(Strategy(f"guess what holds {n} rules from the end", "surface", partial(_from_a_guess, n)) for n in range(4)),
    *(Strategy(f"read the shape of the rules {n} from the end", "surface", partial(_by_shape, n)) for n in (1, 2)),
    Strategy("trust frequent conditions", "surface", _frequent_conditions),
)
