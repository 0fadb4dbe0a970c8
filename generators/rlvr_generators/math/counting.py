"""Counting."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, product
from math import comb, lcm
from string import ascii_lowercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.math.polynomials import times
from rlvr_generators.rng import Rng
from rlvr_generators.wording import joined, listed


def _paths(rng: Rng, size: int) -> Posed | None:
    width, height = (rng.between(size // 2 + 2, size + 5) for _ in range(2))
    points = list(product(range(width + 1), range(height + 1)))
    blocked = sorted(rng.sample(points[1:-1], size))
    ways = Counter({(0, 0): 1})
    for x, y in points[1:]:
        ways[x, y] = 0 if (x, y) in blocked else ways[x - 1, y] + ways[x, y - 1]
    question = (
        f"A path goes from (0, 0) to ({width}, {height}). Each step adds 1 to one coordinate. How many such paths "
        f"avoid {joined(blocked)}?"
    )
    steps = [f"Paths to the points with x = {x}: {listed(ways[x, y] for y in range(height + 1))}" for x in range(width)]
    return Posed(question, ways[width, height], steps) if ways[width, height] else None


def _sums(rng: Rng, size: int) -> Posed:
    ranges = sorted((low := rng.below(4), low + rng.between(2, 5 + size)) for _ in range(2 + size // 2))
    ways = [1]
    for low, high in ranges:
        ways = times(ways, [0] * low + [1] * (high - low + 1))
    total = sum(rng.between(*bounds) for bounds in ranges)
    bounds = joined(f"{low} <= {name} <= {high}" for name, (low, high) in zip(ascii_lowercase, ranges, strict=False))
    equation = " + ".join(ascii_lowercase[: len(ranges)])
    return Posed(f"How many solutions in integers does {equation} = {total} have, if {bounds}?", ways[total])


def _committees(rng: Rng, size: int) -> Posed:
    clubs = sorted((rng.between(4, 8 + size), rng.between(0, 1), rng.between(2, 4)) for _ in range(2 + size // 2))
    ways = [1]
    for members, low, high in clubs:
        ways = times(ways, [comb(members, count) * (count >= low) for count in range(high + 1)])
    seats = max(2, sum(rng.between(low, high) for _, low, high in clubs))
    terms = joined(f"{low} to {high} from a club of {members}" for members, low, high in clubs)
    question = f"A committee of {seats} people takes {terms}. Nobody is in two clubs. How many committees are possible?"
    return Posed(question, ways[seats])


def _multiples(rng: Rng, size: int) -> Posed:
    divisors, limit = sorted(rng.sample(range(2, 10 + 3 * size), 2 + size // 3)), rng.between(20, 30 * 4**size)
    layers = [sum(limit // lcm(*some) for some in combinations(divisors, count)) for count in range(len(divisors) + 1)]
    question = f"How many integers from 1 to {limit} are divisible by none of {joined(divisors)}?"
    steps = [f"The common multiples of each {n} of them add up to {total}." for n, total in enumerate(layers) if n]
    return Posed(question, sum(layers[::2]) - sum(layers[1::2]), steps)


def _strings(rng: Rng, size: int) -> Posed | None:
    letters, length = "ABCDE"[: rng.between(2, min(5, 2 + size))], rng.between(2 + size, 4 + 2 * size)
    banned = sorted({"".join(rng.choice(letters) for _ in range(rng.between(2, 3))) for _ in range(1 + size // 2)})
    endings, steps, forbidden = Counter({"": 1}), [], tuple(banned)
    for done in range(1, length + 1):
        earlier, endings = endings, Counter()
        for (ending, count), letter in product(earlier.items(), letters):
            if not (ending + letter).endswith(forbidden):
                endings[ending[-1:] + letter] += count
        steps.append(f"Of length {done} there are {endings.total()}.")
    question = (
        f"How many strings of length {length} over the letters {letters} "
        f"do not contain {joined(banned, 'or')} as a substring?"
    )
    return Posed(question, endings.total(), steps[:-1]) if endings.total() > length else None


_FORMS: dict[str, Form] = {
    "paths": _paths,
    "sums": _sums,
    "committees": _committees,
    "multiples": _multiples,
    "strings": _strings,
}


@dataclass(frozen=True)
class Counting(FormsTask):
    """Count lattice paths, bounded sums, committees, non-multiples and strings that avoid patterns."""

    measure_name = "size, which sets the constraints"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15))
    forms = _FORMS
    nouns = ("paths", "solutions", "committees", "integers", "strings", "ways")

    size: int = knob("grows the ranges, and the number of constraints", low=1, high=24)
    form: str = form_knob(_FORMS)
