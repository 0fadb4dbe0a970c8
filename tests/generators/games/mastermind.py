import re
from collections import Counter
from functools import cache
from itertools import product

from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from tests.generators.solving import Replies, solves


def pegs(guess, code):
    exact = sum(a == b for a, b in zip(guess, code, strict=True))
    return exact, sum(min(guess.count(letter), code.count(letter)) for letter in set(guess)) - exact


@cache
def telling_guess(codes):
    tried = codes[:: 1 + len(codes) // 20]
    return min(tried, key=lambda guess: max(Counter(pegs(guess, code) for code in codes).values()))


@solves("Mastermind", seeds=10)
def mastermind(prompt):
    length = int(re.search(r"(\d+) letters long", prompt)[1])
    codes = list(product(re.search(r"letters are: (.*)", prompt)[1].split(), repeat=length))
    while True:
        guess = telling_guess(tuple(codes))
        observation = yield " ".join(guess)
        seen = tuple(map(int, re.search(r"(\d+) exact, (\d+) misplaced", observation).groups()))
        codes = [code for code in codes if pegs(guess, code) == seen]


REPLIES = [
    Replies(
        MastermindChecker("ABC", "ABB", 5),
        accepted=["A B B", "abb", "A, B, B"],
        rejected={
            "B B A": "not found",
            "A B": "not a possible code",
            "A B B, A B C": "not a possible code",
            "A B Z": "not a possible code",
        },
        credit={"A B C": 1 / 2, "A A A": 0},
    )
]
