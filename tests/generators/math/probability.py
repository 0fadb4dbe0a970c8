import re
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import sympy

from tests.generators.reading import ints
from tests.generators.solving import solves


def fractions(text):
    return list(map(Fraction, re.findall(r"\d+/\d+", text)))


@solves("Probability")
def probability(prompt):
    line = prompt.splitlines()[0].replace("from 1 up", "")
    n, chances = ints(line), fractions(line)
    if "dice" in line:
        return str(
            Fraction(
                sum(n[-2] <= sum(roll) + len(roll) <= n[-1] for roll in product(*map(range, n[:-2]))), prod(n[:-2])
            )
        )
    if "urn" in line:

        @cache
        def chance(left, draws):
            if not draws:
                return n[0] - left[0] >= n[-2] and n[1] - left[1] <= n[-1]
            after = ((count, (*left[:at], count - 1, *left[at + 1 :])) for at, count in enumerate(left) if count)
            return sum(Fraction(count, sum(left)) * chance(rest, draws - 1) for count, rest in after)

        return str(chance(tuple(n[:-3]), n[-3]))
    if "events" in line:
        counts = range(n[-1] * ("at most" not in line), 99 if "at least" in line else n[-1] + 1)
        outcomes = [outcome for outcome in product((0, 1), repeat=len(chances)) if sum(outcome) in counts]
        return str(
            sum(prod(p if on else 1 - p for p, on in zip(chances, outcome, strict=True)) for outcome in outcomes)
        )
    if "coins" in line:
        kinds = [
            (kind, Fraction(p))
            for count, kind, p in re.findall(r"(\d+) of kind (.), with ([\d/]+)", line)
            for _ in range(int(count))
        ]
        odds = [(kind, p ** n[-2] * (1 - p) ** n[-1]) for kind, p in kinds]
        return str(sum(odd for kind, odd in odds if f"kind {kind}?" in line) / sum(odd for _, odd in odds))
    top = [0, *sympy.symbols(f"p:{len(chances)}"), 1]
    return str(
        sympy.solve([p * top[at + 2] + (1 - p) * top[at] - top[at + 1] for at, p in enumerate(chances)])[top[n[0]]]
    )
