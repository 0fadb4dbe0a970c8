from rlvr_verifiers.rules.games.guess_number import GuessNumberChecker
from tests.generators.reading import ints
from tests.generators.solving import Replies, solves


@solves("GuessNumber", seeds=10, also=[{"difficulty": 5}, {"difficulty": 9}])
def guess_number(prompt):
    _, low, high = ints(prompt.splitlines()[0])
    while True:
        guess = (low + high) // 2
        low, high = (guess + 1, high) if "higher" in (yield str(guess)) else (low, guess - 1)


REPLIES = [Replies(GuessNumberChecker(5, 9, 7, 3), accepted=["7"], rejected={"8": "not found", "10": "outside"})]
