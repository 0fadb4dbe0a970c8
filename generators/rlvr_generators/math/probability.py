"""Probability."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb
from string import ascii_uppercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.math.polynomials import times
from rlvr_generators.rng import Rng
from rlvr_generators.wording import joined, listed

_COLORS = ("red", "blue", "green", "white", "black", "yellow", "pink", "grey", "brown", "purple")


def _chance(rng: Rng, size: int) -> Fraction:
    parts = rng.between(2, 6 + size)
    return Fraction(rng.between(1, parts - 1), parts)


def _dice(rng: Rng, size: int) -> Posed | None:
    sides = sorted(rng.between(3, 10 + size) for _ in range(2 + size // 3))
    ways = [1]
    for count in sides:
        ways = times(ways, [0] + [1] * count)
    low, high = sorted(rng.sample(range(len(sides) + 1, sum(sides)), 2))
    question = (
        f"Fair dice with {joined(sides)} faces are rolled, each numbered from 1 up. What is the probability that "
        f"their sum is at least {low} and at most {high}?"
    )
    good = sum(ways[low : high + 1])
    return Posed(question, Fraction(good, sum(ways)), [f"There are {sum(ways)} rolls.", f"Of those, {good} fit."])


def _urn(rng: Rng, size: int) -> Posed | None:
    counts = [rng.between(2, 9 + size) for _ in range(2 + size // 3)]
    draws = rng.between(2, 3 + size)
    fewest, most = rng.between(1, min(counts[0], draws)), rng.below(min(counts[1], draws))
    rest, total = sum(counts[2:]), comb(sum(counts), draws)
    splits = ((a, b) for a, b in product(range(fewest, draws + 1), range(most + 1)) if a + b <= draws)
    good = sum(comb(counts[0], a) * comb(counts[1], b) * comb(rest, draws - a - b) for a, b in splits)
    question = (
        f"An urn holds {joined(f'{count} {color}' for count, color in zip(counts, _COLORS, strict=False))} balls. "
        f"{draws} are drawn at random, without replacement. What is the probability that at least {fewest} of them "
        f"are red and at most {most} are blue?"
    )
    steps = [f"There are {total} draws.", f"Of those, {good} fit."]
    return Posed(question, Fraction(good, total), steps) if 0 < good < total else None


def _events(rng: Rng, size: int) -> Posed:
    chances = sorted(_chance(rng, size) for _ in range(2 + size // 2 + size // 4))
    ways = [1]
    for chance in chances:
        ways = times(ways, [chance.denominator - chance.numerator, chance.numerator])
    count, how = rng.between(1, len(chances) - 1), rng.choice(("exactly", "at least", "at most"))
    good = {"exactly": ways[count], "at least": sum(ways[count:]), "at most": sum(ways[: count + 1])}[how]
    question = (
        f"Independent events have the probabilities {joined(chances)}. What is the probability that {how} {count} of "
        "them happen?"
    )
    return Posed(question, Fraction(good, sum(ways)))


def _bayes(rng: Rng, size: int) -> Posed:
    coins = sorted((rng.between(1, 6), _chance(rng, size)) for _ in range(2 + size // 4))
    heads, tails, asked = rng.between(1, 1 + size // 2), rng.below(1 + size // 2), rng.below(len(coins))
    weights = [count * bias**heads * (1 - bias) ** tails for count, bias in coins]
    kinds = (
        f"{count} of kind {name}, with {bias}" for name, (count, bias) in zip(ascii_uppercase, coins, strict=False)
    )
    question = (
        f"A bag holds coins that show heads with these probabilities: {'; '.join(kinds)}. One is drawn at random and "
        f"tossed. In all, it shows {heads} heads and {tails} tails. What is the probability that it is of kind "
        f"{ascii_uppercase[asked]}?"
    )
    steps = [f"Kind {name} has the weight {weight}." for name, weight in zip(ascii_uppercase, weights, strict=False)]
    return Posed(question, weights[asked] / sum(weights), steps)


def _walk(rng: Rng, size: int) -> Posed:
    ups = [_chance(rng, size) for _ in range(2 + size // 2)]
    start, ratios = rng.between(1, len(ups)), [Fraction(1)]
    for up in ups:
        ratios.append(ratios[-1] * (1 - up) / up)
    question = (
        f"A token starts at {start}, and stops when it reaches 0 or {len(ups) + 1}. From 1, 2 and so on, it moves "
        "up by "
        f"1 with the probabilities {joined(ups)} respectively, and otherwise down by 1. What is the probability that "
        "it stops at the top?"
    )
    steps = [f"From place to place, the chance of the top grows in the ratios {listed(ratios)}."]
    return Posed(question, Fraction(sum(ratios[:start]), sum(ratios)), steps)


_FORMS: dict[str, Form] = {"dice": _dice, "urn": _urn, "events": _events, "bayes": _bayes, "walk": _walk}


@dataclass(frozen=True)
class Probability(FormsTask):
    """Exact probabilities for dice, urns, independent events, Bayes' rule and random walks."""

    example = "7/3"
    measure_name = "size, which sets the dice, draws and events"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15))
    forms = _FORMS
    request = " Give the exact value, as a fraction."

    size: int = knob("grows the number of dice, draws and events", low=1, high=24)
    form: str = form_knob(_FORMS)
