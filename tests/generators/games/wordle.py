from collections import Counter
from functools import cache

from rlvr_verifiers.rules.games.wordle import WordleChecker
from tests.generators.reading import grab
from tests.generators.solving import Replies, solves


@cache
def word_marks(guess, secret):
    wrong = [at for at in range(5) if guess[at] != secret[at]]
    spare = Counter(secret[at] for at in wrong)
    rank = {at: sum(guess[other] == guess[at] for other in wrong if other <= at) for at in wrong}
    return " ".join("G" if at not in wrong else "Y" if rank[at] <= spare[guess[at]] else "-" for at in range(5))


def sure_guess(words, turns):
    """One that wins in time whatever the secret, or None."""
    for guess in words if turns else ():
        replies = {word_marks(guess, word) for word in words if word != guess}
        if all(sure_guess([word for word in words if word_marks(guess, word) == seen], turns - 1) for seen in replies):
            return guess
    return None


@solves("Wordle", seeds=10, also=[{"difficulty": 9}])
def wordle(prompt):
    words = prompt.split("\n\n")[1].split(", ")
    for turns in range(int(grab(r"within (\d+)", prompt)), 0, -1):
        guess = sure_guess(words, turns)
        seen = (yield guess.upper()).splitlines()[1]
        words = [word for word in words if word_marks(guess, word) == seen]


REPLIES = [
    Replies(
        WordleChecker(["abbey", "babes"], "abbey", 2),
        accepted=["ABBEY"],
        rejected={"babes": "not found", "other": "not in the list"},
    )
]
