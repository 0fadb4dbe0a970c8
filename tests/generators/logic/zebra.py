import operator
import re
from itertools import permutations

from tests.generators.reading import lines, only
from tests.generators.solving import solves

ZEBRA_PHRASES = [
    ("does not live in", operator.ne),
    ("lives in", operator.eq),
    ("directly left of", lambda a, b: b - a == 1),
    ("somewhere left of", operator.lt),
    ("next to", lambda a, b: b in (a - 1, a + 1)),
    ("one house stands between", lambda a, b: b in (a - 2, a + 2)),
    (" is not ", operator.ne),
    (" is ", operator.eq),
]


def zebra_puzzle(prompt):
    order = re.search(r"separated by spaces: (.*)\.", prompt)[1].split(", ")
    columns = [re.search(rf"^{name}: (.*)", prompt, re.M)[1].split(", ") for name in order]
    known = {value for column in columns for value in column}
    clues = [
        (
            next(test for phrase, test in ZEBRA_PHRASES if phrase in text),
            *[word for word in re.findall(r"\w+", text) if word in known or word.isdigit()],
        )
        for text in re.findall(r"^\d+\. (.*)", prompt, re.M)
    ]
    return columns, clues


def zebra_solutions(columns, clues):
    houses = range(1, len(columns[0]) + 1)
    placings = [{str(house): house for house in houses}]
    for column in columns:
        grown = (old | dict(zip(column, order, strict=True)) for old in placings for order in permutations(houses))
        placings = [at for at in grown if all(test(at[a], at[b]) for test, a, b in clues if a in at and b in at)]
    return placings


@solves("Zebra")
def zebra(prompt):
    columns, clues = zebra_puzzle(prompt)
    at = only(zebra_solutions(columns, clues))
    return lines(zip(*(sorted(column, key=at.get) for column in columns), strict=True))
