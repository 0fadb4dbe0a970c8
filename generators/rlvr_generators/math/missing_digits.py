"""Equations with missing digits."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import missing_digits
from rlvr_generators.strategies.math.missing_digits import Facts
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, spaced
from rlvr_verifiers.rules.math.missing_digits import MissingDigitsChecker


@dataclass(frozen=True)
class MissingDigits(Task):
    """Fill in the missing digits of an equation. Any digits that make it true are accepted."""

    revision = 2
    example = "d, d, ..."
    measure_name = "blanks times numbers"
    levels = LevelTable(
        numbers=(2, 3, 3, 3, 4, 4, 6, 6, 6, 8),
        digits=(2, 2, 2, 2, 2, 4, 4, 4, 5, 5),
        blanks=(1, 1, 2, 3, 3, 7, 7, 8, 10, 11),
        needs_precedence=lambda level: level >= 2,
        only_products=lambda level: level >= 5,
    )

    numbers: int = knob("numbers on the left side", low=2, high=12)
    digits: int = knob("digits in each", low=2, high=8)
    blanks: int = knob("missing digits", low=1, high=30)
    needs_precedence: bool = knob("a product comes after a + or -, given three numbers", default=False)
    only_products: bool = knob("every number is a factor, and the blanks are spread evenly over them", default=False)

    def validate(self) -> None:
        if self.blanks > (most := self.numbers * (self.digits - 1)):
            raise ValueError(f"blanks must be at most {most}, so that every number shows a digit")

    def generate(self, rng: Rng) -> Draft:
        numbers = [rng.between(10 ** (self.digits - 1), 10**self.digits - 1) for _ in range(self.numbers)]
        signs = self._signs(rng)
        terms = [numbers[0]]
        for sign, number in zip(signs, numbers[1:], strict=True):
            terms.append(terms.pop() * number if sign == "*" else number if sign == "+" else -number)
        text = spaced([numbers[0], *(f"{sign} {number}" for sign, number in zip(signs, numbers[1:], strict=True))])
        blanks = self._blanks(rng)
        puzzle = "".join("_" if at in blanks else character for at, character in enumerate(text))
        return Draft(
            question=(
                "Replace each _ with one digit so that the equation is true. No number starts with 0, and * comes "
                f"before + and -.\n\n{puzzle} = {sum(terms)}\n\n"
                "Answer with the missing digits, from left to right. Any that work are accepted."
            ),
            identity=Facts(puzzle, sum(terms)),
            answer=listed(text[at] for at in blanks),
            verifier=MissingDigitsChecker(puzzle, sum(terms)),
            measure=self.blanks * self.numbers,
            facts=Facts(puzzle, sum(terms)),
        )

    def strategies(self) -> Sequence[Strategy]:
        return missing_digits.strategies(self.blanks)

    def invariant(self, identity: Facts) -> object:
        """The result counts as one more term, since a term can change sides."""
        return sorted([[str(abs(identity.value))], *(sorted(factors) for _, factors in identity.terms())])

    def disguise(self, identity: Facts, rng: Rng) -> object:
        terms = sorted(rng.shuffled(identity.terms()), key=lambda term: term[0])
        text = spaced(f"{sign} {' * '.join(rng.shuffled(factors))}" for sign, factors in terms)
        return Facts(text.removeprefix("+ "), identity.value)

    def _signs(self, rng: Rng) -> list[str]:
        """A product ties the digits together, so that they cannot be found column by column."""
        if self.only_products:
            signs = [rng.choice("+-") if place % 2 else "*" for place in range(self.numbers - 1)]
            return [*signs[:-1], "*"]
        while True:
            signs = rng.shuffled(
                ["*"] * (self.numbers > 2) + [rng.choice("+-*") for _ in range(max(1, self.numbers - 2))]
            )
            if not self.needs_precedence or self.numbers == 2 or "*" in "".join(signs).lstrip("*"):
                return signs

    def _blanks(self, rng: Rng) -> list[int]:
        """Their places in the text."""
        starts = [number * (self.digits + 3) for number in rng.shuffled(range(self.numbers))]
        allowed = [[start + offset for offset in rng.sample(range(self.digits), self.digits - 1)] for start in starts]
        in_rounds = [place for places in zip(*allowed, strict=True) for place in places]
        return sorted(in_rounds[: self.blanks] if self.only_products else rng.sample(in_rounds, self.blanks))
