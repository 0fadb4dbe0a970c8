"""Equations with missing digits."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, spaced
from rlvr_verifiers.rules.math.missing_digits import MissingDigitsChecker


@dataclass(frozen=True)
class MissingDigits(Task):
    """Fill in the missing digits of an equation. Any digits that make it true are accepted."""

    example = "d, d, ..."
    measure_name = "blanks times numbers"
    levels = LevelTable(
        numbers=(2, 3, 3, 3, 4, 4, 5, 5, 6, 7),
        digits=(2, 2, 2, 2, 2, 3, 3, 3, 4, 4),
        blanks=(1, 1, 2, 3, 3, 4, 5, 7, 8, 11),
    )

    numbers: int = knob("numbers on the left side", low=2, high=12)
    digits: int = knob("digits in each", low=2, high=8)
    blanks: int = knob("missing digits", low=1, high=30)

    def validate(self) -> None:
        if self.blanks > (most := self.numbers * (self.digits - 1)):
            raise ValueError(f"blanks must be at most {most}, so that every number shows a digit")

    def generate(self, rng: Rng) -> Draft:
        numbers = [rng.between(10 ** (self.digits - 1), 10**self.digits - 1) for _ in range(self.numbers)]
        # A product ties the digits together, so that they cannot be found column by column.
        signs = rng.shuffled(["*"] * (self.numbers > 2) + [rng.choice("+-*") for _ in range(max(1, self.numbers - 2))])
        terms = [numbers[0]]
        for sign, number in zip(signs, numbers[1:], strict=True):
            terms.append(terms.pop() * number if sign == "*" else number if sign == "+" else -number)
        text = spaced([numbers[0], *(f"{sign} {number}" for sign, number in zip(signs, numbers[1:], strict=True))])
        starts = range(0, len(text), self.digits + 3)
        places = [start + offset for start in starts for offset in rng.sample(range(self.digits), self.digits - 1)]
        blanks = sorted(rng.sample(places, self.blanks))
        puzzle = "".join("_" if at in blanks else character for at, character in enumerate(text))
        return Draft(
            question=(
                "Replace each _ with one digit so that the equation is true. No number starts with 0, and * comes "
                f"before + and -.\n\n{puzzle} = {sum(terms)}\n\n"
                "Answer with the missing digits, from left to right. Any that work are accepted."
            ),
            identity=(puzzle, sum(terms)),
            answer=listed(text[at] for at in blanks),
            verifier=MissingDigitsChecker(puzzle, sum(terms)),
            measure=self.blanks * self.numbers,
        )
