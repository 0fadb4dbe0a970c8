import re
from functools import cache
from itertools import product

import numpy as np

from rlvr_verifiers.rules.games.mastermind import MastermindChecker
from tests.generators.solving import Replies, solves


def pegs(guess, code):
    exact = sum(a == b for a, b in zip(guess, code, strict=True))
    return exact, sum(min(guess.count(letter), code.count(letter)) for letter in set(guess)) - exact


def all_pegs(guesses, codes):
    """For each guess and code, ten times the exact letters plus the misplaced ones."""
    exact = sum((guesses[:, None, at] == codes[None, :, at]).astype(np.int8) for at in range(codes.shape[1]))
    counts = [
        [(each == symbol).sum(1, dtype=np.int8) for each in (guesses, codes)]
        for symbol in range(1 + max(guesses.max(), codes.max()))
    ]
    return 9 * exact + sum(np.minimum(one[:, None], other[None]) for one, other in counts)


def sure_plan(every, codes, turns, rng):
    """A guess, and a plan for each reply, that win in time whatever the secret. None if none is found.

    With no `every`, each guess is one of the codes that fit.
    """
    if len(codes) == 1 and turns:
        return codes[0], {}
    for attempt in range(0 if turns <= 1 else len(codes) if every is None else 10):
        guesses = codes[[attempt]] if every is None else rng.permutation(codes)[:50]
        if every is not None and len(codes) > 2:
            guesses = np.concatenate([guesses, rng.choice(every, 50)])
        guess, replies = min(
            zip(guesses, all_pegs(guesses, codes), strict=True), key=lambda pair: (np.bincount(pair[1]) ** 2).sum()
        )
        plans = {}
        for reply in sorted(set(replies.tolist()) - {10 * len(guess)}):
            plans[reply] = sure_plan(every, codes[replies == reply], turns - 1, rng)
            if not plans[reply]:
                break
        else:
            return guess, plans
    return None


def fitting_codes(prompt):
    """The letters, every code, and those that fit the guesses which the prompt marks."""
    length = int(re.search(r"(\d+) letters long", prompt)[1])
    letters = re.search(r"letters are: (.*)", prompt)[1].split()
    codes = every = np.array(list(product(range(len(letters)), repeat=length)), np.int8)
    for guess, exact, misplaced in re.findall(r"^(.*): (\d+) exact, (\d+) misplaced", prompt, re.MULTILINE):
        replies = all_pegs(np.array([[letters.index(letter) for letter in guess.split()]], np.int8), codes)[0]
        codes = codes[replies == 10 * int(exact) + int(misplaced)]
    return letters, every, codes


@cache
def plan_for(prompt):
    letters, every, codes = fitting_codes(prompt)
    every = None if "valid only if" in prompt else every
    return letters, sure_plan(every, codes, int(re.search(r"(\d+) turns", prompt)[1]), np.random.default_rng(0))


@solves("Mastermind", seeds=10, also=[{"length": 3, "symbols": 4}])
def mastermind(prompt):
    letters, (guess, plans) = plan_for(prompt)
    while True:
        observation = yield " ".join(letters[symbol] for symbol in guess)
        exact, misplaced = re.search(r"(\d+) exact, (\d+) misplaced", observation).groups()
        guess, plans = plans[10 * int(exact) + int(misplaced)]


def secrets_of(prompt):
    letters, _, codes = fitting_codes(prompt)
    return ["".join(letters[symbol] for symbol in code) for code in codes]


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
