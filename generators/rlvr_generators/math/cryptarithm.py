"""Cryptarithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import cryptarithm
from rlvr_generators.strategies.math.cryptarithm import Facts
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import joined
from rlvr_verifiers.rules.math.cryptarithm import CryptarithmChecker

_LETTERS = "QDWKARMZFTBXHNUCYLSEJVGP"


@dataclass(frozen=True)
class Cryptarithm(Task):
    """Give letters digits so that a sum holds. Any such digits are accepted."""

    revision = 2
    default_format = "tags"
    example = "letter = digit, letter = digit, ..."
    measure_name = "unknown letters times addends"
    levels = LevelTable(
        addends=(2, 2, 2, 2, 2, 4, 5, 6, 8, 11),
        digits=(2, 3, 3, 4, 5, 5, 5, 6, 6, 6),
        unknowns=(1, 2, 6, 7, 8, 10, 10, 10, 10, 10),
        needs_carries=lambda level: level >= 2,
    )

    addends: int = knob("numbers to add", low=2, high=20)
    digits: int = knob("digits in each, at most", low=2, high=15)
    unknowns: int = knob("letters whose digit is not given, at most", low=1, high=10)
    needs_carries: bool = knob("the total is longer than the addends, and the units carry", default=False)

    def generate(self, rng: Rng) -> Draft:
        text = self._sum(rng)
        used = "".join(dict.fromkeys(text.replace(" ", "")))
        # The letters follow from the pattern alone, since one id keeps one spec, and so they say nothing of the digits.
        start = crc32(_lettered(text, used, _LETTERS[: len(used)])) % len(_LETTERS)
        letters = (_LETTERS * 2)[start : start + len(used)]
        *addends, total = _lettered(text, used, letters).decode().split()
        pairs, givens, known = sorted(zip(letters, used, strict=True)), {}, ""
        if (told := len(used) - self.unknowns) > 0:
            # The first digit of a longer total is plain without being told.
            candidates = [pair for pair in pairs if not (self.needs_carries and pair[0] == total[0])]
            givens = {letter: int(digit) for letter, digit in sorted(rng.sample(candidates, told))}
            known = f"You are told that {joined(f'{letter} = {digit}' for letter, digit in givens.items())}. "
        facts = Facts(addends, total, givens)
        return Draft(
            question=(
                "Each letter stands for a digit, and different letters for different digits. No number starts with 0."
                f"\n\n{' + '.join(addends)} = {total}\n\n{known}Give the digit of every letter. Any digits that make "
                "the sum true are accepted."
            ),
            identity=facts,
            answer=", ".join(map(" = ".join, pairs)),
            verifier=CryptarithmChecker(addends, total, givens),
            measure=(len(used) - len(givens)) * self.addends,
            facts=facts,
        )

    def strategies(self) -> Sequence[Strategy]:
        return cryptarithm.strategies(has_givens=self.unknowns < 10)

    def invariant(self, identity: Facts) -> object:
        """The sum as one linear equation, which is also the same if letters of one column change places."""
        weights = identity.weights()
        return sorted(weights.values()), sorted([(weights[letter], digit) for letter, digit in identity.givens.items()])

    def disguise(self, identity: Facts, rng: Rng) -> object:
        renaming = str.maketrans(_LETTERS, "".join(rng.shuffled(_LETTERS)))
        return Facts(
            [word.translate(renaming) for word in rng.shuffled(identity.addends)],
            identity.total.translate(renaming),
            {letter.translate(renaming): digit for letter, digit in identity.givens.items()},
        )

    def _sum(self, rng: Rng) -> str:
        """The addends and then the total, with spaces between. Sorted addends would give their first digits away."""
        low = 10 ** (self.digits - 1)
        if not self.needs_carries:
            lows = [low, *(low // 10 if self.digits > 3 and rng.chance(0.5) else low for _ in range(self.addends - 1))]
            numbers = [rng.between(lowest, 10 * lowest - 1) for lowest in lows]
            return " ".join(map(str, [*numbers, sum(numbers)]))
        # Where it can, the sum has more letters than unknowns, so that it comes with given digits.
        most_letters = min(10, ((self.addends + 1) * self.digits + 1) * 4 // 5)
        fewest_letters = min(self.unknowns + 2, most_letters) if self.unknowns < 10 else 0
        while True:
            numbers, units = [], 0
            for _ in range(self.addends):
                numbers.append(number := low + rng.below(9 * low))
                units += number % 10
            if units >= 10 and (total := sum(numbers)) >= 10 * low:
                text = " ".join(map(str, [*numbers, total]))
                if not fewest_letters or len(set(text)) > fewest_letters:
                    return text


def _lettered(text: str, digits: str, letters: str) -> bytes:
    # Bytes are translated several times faster than text.
    return text.encode().translate(bytes.maketrans(digits.encode(), letters.encode()))
