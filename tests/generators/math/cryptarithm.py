import re

from rlvr_verifiers.rules.math.cryptarithm import CryptarithmChecker
from tests.generators.reading import commas
from tests.generators.searching import different, fillings, when_full
from tests.generators.solving import Replies, solves


@solves("Cryptarithm", levels=(0, 1, 2, 3, 4))
def cryptarithm(prompt):
    words, given = re.findall(r"\w+", prompt.split("\n\n")[1]), dict(re.findall(r"\b([A-Z]) = (\d)", prompt))
    letters = list(dict.fromkeys(word[-n] for n in range(1, 20) for word in words if n <= len(word)))
    options = {c: [int(given[c])] if c in given else range(any(w[0] == c for w in words), 10) for c in letters}

    def adds_up(places):
        scope = sorted({letter for word in words for letter in word[-places:]})

        def test(values):
            *addends, result = (int("".join(str(values[scope.index(c)]) for c in word[-places:])) for word in words)
            return (sum(addends) - result) % 10**places == 0

        return scope, when_full(test)

    digits = next(fillings(options, [(letters, different), *map(adds_up, range(1, len(words[-1]) + 2))]))
    return commas(f"{letter}={digit}" for letter, digit in digits.items())


REPLIES = [
    Replies(
        CryptarithmChecker(["AB", "BA"], "CC", {"A": 1}),
        accepted=["A=1, B=2, C=3", '{"b": 4, "c": 5}'],
        rejected={
            "A=1 B=1 C=2": "different",
            "A=2 B=1 C=3": "given",
            "A=1 B=0 C=2": "with 0",
            "B=2 C=4": "is 33",
            "B=2": "each letter",
        },
    )
]
