"""The experiments that Probability asks about."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from math import comb, gcd
from string import ascii_uppercase
from typing import NamedTuple, Self

from rlvr_generators.math.instances import Solved
from rlvr_generators.math.polynomials import times
from rlvr_generators.rng import Rng
from rlvr_generators.wording import joined, listed

_COLORS = ("red", "blue", "green", "white", "black", "yellow", "pink", "grey", "brown", "purple")
_OPPOSITE = {"exactly": "exactly", "at least": "at most", "at most": "at least"}
_HALF = Fraction(1, 2)


def _folded(chances: Iterable[Fraction]) -> list[Fraction]:
    """The same in any order, and if each outcome changes places with its opposite."""
    return sorted(min(chance, 1 - chance) for chance in chances)


class Dice(NamedTuple):
    sides: list[int]
    low: int
    high: int

    def question(self) -> str:
        return (
            f"Fair dice with {joined(self.sides)} faces are rolled, each numbered from 1 up. What is the probability "
            f"that their sum is at least {self.low} and at most {self.high}?"
        )

    def solved(self) -> Solved:
        ways = [1]
        for count in self.sides:
            ways = [sum(ways[max(0, total - count) : total]) for total in range(len(ways) + count)]
        good = sum(ways[self.low : self.high + 1])
        return Fraction(good, sum(ways)), [f"There are {sum(ways)} rolls.", f"Of those, {good} fit."]

    def simplified(self) -> dict[str, Self]:
        return {
            "the lower bound": self._replace(low=0),
            "the upper bound": self._replace(high=sum(self.sides)),
            "the first of the list": self._replace(sides=self.sides[1:]),
            "the differences within the list": self._replace(sides=self.sides[-1:] * len(self.sides)),
        }

    def invariant(self) -> object:
        return sorted(self.sides), min((self.low, self.high), self._upside_down())

    def disguised(self, rng: Rng) -> "Dice":
        return Dice(rng.shuffled(self.sides), *self._upside_down())

    def _upside_down(self) -> tuple[int, int]:
        both_faces = sum(self.sides) + len(self.sides)
        return both_faces - self.high, both_faces - self.low


class Urn(NamedTuple):
    counts: list[int]
    draws: int
    fewest_red: int
    most_blue: int
    fewest_blue: int = 0
    """A careless reader takes "at most" for "exactly"."""

    def question(self) -> str:
        balls = joined(f"{count} {color}" for count, color in zip(self.counts, _COLORS, strict=False))
        return (
            f"An urn holds {balls} balls. {self.draws} are drawn at random, without replacement. What is the "
            f"probability that at least {self.fewest_red} of them are red and at most {self.most_blue} are blue?"
        )

    def solved(self) -> Solved:
        (red, blue, *others), draws = self.counts, self.draws
        splits = product(range(self.fewest_red, draws + 1), range(self.fewest_blue, self.most_blue + 1))
        good = sum(comb(red, a) * comb(blue, b) * comb(sum(others), draws - a - b) for a, b in splits if a + b <= draws)
        total = comb(sum(self.counts), draws)
        return Fraction(good, total or 1), [f"There are {total} draws.", f"Of those, {good} fit."]

    def simplified(self) -> dict[str, Self]:
        return {
            "the lower bound": self._replace(fewest_red=0),
            "the upper bound": self._replace(most_blue=self.draws),
            "that fewer will do": self._replace(fewest_blue=self.most_blue),
            "the other colours": self._replace(counts=self.counts[:2]),
        }

    def invariant(self) -> object:
        """The other colours count only together. With none, one bound implies the other."""
        red, blue, *others = self.counts
        bounds = min((urn.fewest_red, urn.most_blue) for urn in (self, self._left_behind())) if others else None
        return sorted((red, blue)), sum(others), min(self.draws, self._left_behind().draws), bounds

    def disguised(self, rng: Rng) -> "Urn":
        return self._replace(counts=[*self.counts[:2], *rng.shuffled(self.counts[2:])])._left_behind()

    def _left_behind(self) -> "Urn":
        """The same question about the balls that stay in the urn, with red and blue changing places."""
        red, blue, *others = self.counts
        return Urn([blue, red, *others], sum(self.counts) - self.draws, blue - self.most_blue, red - self.fewest_red)


class Events(NamedTuple):
    chances: list[Fraction]
    how: str
    happening: int

    def question(self) -> str:
        return (
            f"Independent events have the probabilities {joined(self.chances)}. What is the probability that "
            f"{self.how} {self.happening} of them happen?"
        )

    def solved(self) -> Solved:
        ways = [1]
        for chance in self.chances:
            ways = times(ways, [chance.denominator - chance.numerator, chance.numerator])
        low = 0 if self.how == "at most" else self.happening
        high = len(ways) if self.how == "at least" else self.happening
        return Fraction(sum(ways[low : high + 1]), sum(ways)), ()

    def simplified(self) -> dict[str, Self]:
        return {
            "the first of the list": self._replace(chances=self.chances[1:]),
            "the differences within the list": self._replace(chances=self.chances[-1:] * len(self.chances)),
            "the probabilities": self._replace(chances=[_HALF] * len(self.chances)),
        }

    def invariant(self) -> object:
        return _folded(self.chances), self.how == "exactly", min(self.happening, len(self.chances) - self.happening)

    def disguised(self, rng: Rng) -> "Events":
        failures = rng.shuffled(1 - chance for chance in self.chances)
        return Events(failures, _OPPOSITE[self.how], len(failures) - self.happening)


class Bayes(NamedTuple):
    coins: list[tuple[int, Fraction]]
    """How many there are of each kind, and its chance of heads."""
    heads: int
    tails: int
    asked: int

    def question(self) -> str:
        kinds = (
            f"{count} of kind {name}, with {bias}"
            for name, (count, bias) in zip(ascii_uppercase, self.coins, strict=False)
        )
        return (
            f"A bag holds coins that show heads with these probabilities: {'; '.join(kinds)}. One is drawn at random "
            f"and tossed. In all, it shows {self.heads} heads and {self.tails} tails. What is the probability that it "
            f"is of kind {ascii_uppercase[self.asked]}?"
        )

    def solved(self) -> Solved:
        weights = [count * bias**self.heads * (1 - bias) ** self.tails for count, bias in self.coins]
        steps = [f"Kind {name} has the weight {each}." for name, each in zip(ascii_uppercase, weights, strict=False)]
        return weights[self.asked] / sum(weights), steps

    def simplified(self) -> dict[str, Self]:
        return {
            "the numbers of coins": self._replace(coins=[(1, bias) for _, bias in self.coins]),
            "the probabilities": self._replace(coins=[(count, _HALF) for count, _ in self.coins]),
            "the heads": self._replace(heads=0),
            "the tails": self._replace(tails=0),
            "the numbers of tosses": self._replace(heads=1, tails=1),
        }

    def invariant(self) -> object:
        """The numbers of coins count only by their ratios."""
        shared = gcd(*(count for count, _ in self.coins))
        coins = sorted((count // shared, min(bias, 1 - bias)) for count, bias in self.coins)
        return coins, sorted((self.heads, self.tails))

    def disguised(self, rng: Rng) -> "Bayes":
        coins = [(2 * count, 1 - bias) for count, bias in self.coins[::-1]]
        return Bayes(coins, self.tails, self.heads, len(coins) - 1 - self.asked)


class Walk(NamedTuple):
    ups: list[Fraction]
    start: int

    def question(self) -> str:
        return (
            f"A token starts at {self.start}, and stops when it reaches 0 or {len(self.ups) + 1}. From 1, 2 and so on, "
            f"it moves up by 1 with the probabilities {joined(self.ups)} respectively, and otherwise down by 1. "
            "What is the probability that it stops at the top?"
        )

    def solved(self) -> Solved:
        ratios = [Fraction(1)]
        for up in self.ups:
            ratios.append(ratios[-1] * (1 - up) / up)
        steps = [f"From place to place, the chance of the top grows in the ratios {listed(ratios)}."]
        return Fraction(sum(ratios[: self.start]), sum(ratios)), steps

    def simplified(self) -> dict[str, Self]:
        return {
            "the first of the list": self._replace(ups=[_HALF, *self.ups[1:]]),
            "the differences within the list": self._replace(ups=[self.ups[self.start - 1]] * len(self.ups)),
            "the probabilities": self._replace(ups=[_HALF] * len(self.ups)),
        }

    def invariant(self) -> object:
        return _folded(self.ups), min(self.start, len(self.ups) + 1 - self.start)

    def disguised(self, rng: Rng) -> "Walk":
        return Walk([1 - up for up in self.ups[::-1]], len(self.ups) + 1 - self.start)
