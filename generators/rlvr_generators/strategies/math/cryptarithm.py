"""Ways to fill in a cryptarithm with no search, or with one of its rules ignored."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import mul
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.propagation import Constraint, Network, all_different, mask_of, propagation, values_in
from rlvr_generators.wording import listed

_TABULATED_LETTERS = 4
_MOST_TRIES = 5_000


class Facts(NamedTuple):
    addends: list[str]
    total: str
    givens: dict[str, int]

    def weights(self) -> dict[str, int]:
        """The sum holds if the digits, each times the weight of its letter, add up to 0."""
        weights = dict.fromkeys(self.total + "".join(self.addends), 0)
        place = -1
        for word in (self.total, *self.addends):
            for letter in word[::-1]:
                weights[letter] += place
                place *= 10
            place = 1
        return weights


def _digits_of(facts: Facts) -> dict[str, list[int]]:
    firsts = [word[0] for word in (*facts.addends, facts.total)]
    free = {letter: list(range(letter in firsts, 10)) for letter in facts.weights()}
    return free | {letter: [digit] for letter, digit in facts.givens.items()}


def _answer(facts: Facts, digits: Sequence[int]) -> str:
    return listed(f"{letter} = {digit}" for letter, digit in zip(facts.weights(), digits, strict=False))


def _weighted_sum(weights: dict[int, int]) -> Constraint:
    """The variables, each times its weight, add up to 0. A set of sums is a mask, with 0 in the middle."""
    factors = list(weights.values())
    zero = 1 << 20 * sum(map(abs, factors))

    def moved(sums: int, distance: int) -> int:
        return sums << distance if distance >= 0 else sums >> -distance

    def reachable(masks: Sequence[int], steps: Sequence[int]) -> list[int]:
        layers = [zero]
        for mask, step in zip(masks, steps, strict=True):
            sums = 0
            for value in values_in(mask):
                sums |= moved(layers[-1], step * value)
            layers.append(sums)
        return layers

    def narrow(masks: list[int]) -> list[int]:
        before, needed = reachable(masks, factors), reachable(masks[::-1], [-each for each in factors[::-1]])[::-1]
        return [
            mask_of(value for value in values_in(mask) if moved(before[at], factors[at] * value) & needed[at + 1])
            for at, mask in enumerate(masks)
        ]

    return Constraint(list(weights), narrow)


def _network(facts: Facts, carries: bool = True) -> Network:
    """The variables are the letters, and then what each column carries out."""
    digits = _digits_of(facts)
    letters, columns = list(digits), len(facts.total)
    constraints = [all_different(range(len(letters)))]
    for place in range(columns):
        weights = {len(letters) + place: -10}
        if place and (carries or place == columns - 1):
            weights[len(letters) + place - 1] = 1
        for word, unit in [(facts.total, -1), *((addend, 1) for addend in facts.addends)]:
            if place < len(word):
                variable = letters.index(word[-1 - place])
                weights[variable] = weights.get(variable, 0) + unit
        constraints.append(_weighted_sum(weights))
    carried = [mask_of(range(len(facts.addends)))] * (columns - 1) + [mask_of([0])]
    return Network([*map(mask_of, digits.values()), *carried], constraints)


def _true_sums(facts: Facts, rng: Rng) -> Iterator[tuple[int, ...]]:
    """Some digits that make the sum true, whether or not they differ."""
    digits, weights = [rng.shuffled(each) for each in _digits_of(facts).values()], list(facts.weights().values())
    table: dict[int, list[tuple[int, ...]]] = {}
    for first in product(*digits[:_TABULATED_LETTERS]):
        table.setdefault(sum(map(mul, weights, first)), []).append(first)
    later_weights = weights[_TABULATED_LETTERS:]
    for _ in range(_MOST_TRIES):
        rest = [rng.choice(each) for each in digits[_TABULATED_LETTERS:]]
        if firsts := table.get(-sum(map(mul, later_weights, rest))):
            yield (*rng.choice(firsts), *rest)


def _solve(facts: Facts, ignored: str, rng: Rng) -> str | None:
    if ignored == "the carries":
        return _answer(facts, _network(facts, carries=False).guessed(rng))
    if ignored == "the given digits":
        found = (each for each in _true_sums(facts._replace(givens={}), rng) if len(set(each)) == len(each))
        return next((_answer(facts, digits) for digits in found), None)
    return next((_answer(facts, digits) for digits in _true_sums(facts, rng)), None)


def _heaviest_first(facts: Facts, choose: Choose) -> str:
    """The letters that have no digit yet count as 4.5."""
    weights, allowed, chosen = facts.weights(), _digits_of(facts), dict(facts.givens)
    for letter in sorted(weights, key=lambda letter: -abs(weights[letter])):
        if letter not in chosen:
            rest = sum(weight * chosen.get(other, 4.5) for other, weight in weights.items() if other != letter)
            free = [digit for digit in allowed[letter] if digit not in chosen.values()] or [0]
            chosen[letter] = choose({digit: [-abs(rest + weights[letter] * digit)] for digit in free})
    return _answer(facts, [chosen[letter] for letter in weights])


def strategies(has_givens: bool) -> list[Strategy]:
    kinds = ["the carries", "that the digits differ", *(["the given digits"] if has_givens else [])]
    return [
        *omissions(_solve, *kinds),
        *propagation(_network, _answer),
        *greedy_rules(_heaviest_first, "balance of the two sides"),
    ]
