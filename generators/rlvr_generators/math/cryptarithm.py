"""Cryptarithms."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined, listed, wording_rng
from rlvr_verifiers.rules.math.cryptarithm import CryptarithmChecker


@dataclass(frozen=True)
class Cryptarithm(Task):
    """Give letters digits so that a sum holds. Any such digits are accepted."""

    default_format = "tags"
    example = "letter = digit, letter = digit, ..."
    measure_name = "unknown letters times addends"
    levels = LevelTable(
        addends=(2, 2, 2, 2, 2, 2, 3, 4, 6, 9),
        digits=(2, 3, 3, 4, 5, 7, 6, 7, 8, 9),
        unknowns=(1, 2, 4, 5, 7, 10, 10, 10, 10, 10),
    )

    addends: int = knob("numbers to add", low=2, high=20)
    digits: int = knob("digits in each, at most", low=2, high=15)
    unknowns: int = knob("letters whose digit is not given, at most", low=1, high=10)

    def generate(self, rng: Rng) -> Draft:
        lengths = [self.digits, *(self.digits - rng.below(2) * (self.digits > 3) for _ in range(self.addends - 1))]
        numbers = sorted(rng.between(10 ** (length - 1), 10**length - 1) for length in lengths)
        texts = list(map(str, [*numbers, sum(numbers)]))
        used = list(dict.fromkeys("".join(texts)))
        given = sorted(rng.sample(used, max(0, len(used) - self.unknowns)))
        # Which digits the unknown letters stand for is no part of the instance.
        identity = ([[used.index(digit) for digit in text] for text in texts], [(used.index(d), d) for d in given])
        letters = dict(zip(used, wording_rng(identity).sample("ABCDEFGHJKLMNPQRSTUVWXYZ", len(used)), strict=True))
        *addends, total = ("".join(letters[digit] for digit in text) for text in texts)
        givens = {letters[digit]: int(digit) for digit in given}
        known = (
            f"You are told that {joined(f'{letter} = {digit}' for letter, digit in givens.items())}. " if given else ""
        )
        return Draft(
            question=(
                "Each letter stands for a digit, and different letters for different digits. No number starts with 0."
                f"\n\n{' + '.join(addends)} = {total}\n\n{known}Give the digit of every letter. Any digits that make "
                "the sum true are accepted."
            ),
            identity=identity,
            answer=listed(sorted(f"{letter} = {digit}" for digit, letter in letters.items())),
            verifier=CryptarithmChecker(addends, total, givens),
            measure=(len(used) - len(given)) * self.addends,
        )
