"""Real roots of polynomials."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.polynomials import Polynomial, mirrored, nonzero, times, written
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.polynomial_roots import strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.math.verifier import Math


@dataclass(frozen=True)
class PolynomialRoots(Task):
    """Give every real root of a polynomial exactly: rational ones, and those of quadratic factors."""

    revision = 2
    example = "a, b, ..."
    measure_name = "bits in the coefficients"
    grows_by = "length"
    levels = LevelTable(
        linear=(2, 2, 3, 2, 3, 4, 5, 6, 5, 7),
        quadratic=(0, 0, 0, 1, 1, 1, 1, 1, 2, 2),
        largest=(25, 30, 12, 12, 8, 8, 9, 10, 12, 12),
        denominator=(1, 6, 3, 3, 2, 3, 3, 4, 4, 5),
    )

    linear: int = knob("linear factors", low=1, high=12)
    quadratic: int = knob("quadratic factors with no rational root", low=0, high=3)
    largest: int = knob("largest numerator of a root", low=3, high=99)
    denominator: int = knob("largest denominator of a root", low=1, high=9)

    def generate(self, rng: Rng) -> Draft:
        rational = self._rational_roots(rng)
        factors, roots = [[-root.numerator, root.denominator] for root in rational], list(map(str, rational))
        while len(factors) < self.linear + self.quadratic:
            b, c = rng.between(-9, 9), nonzero(rng, 12)
            square = b * b - 4 * c
            is_irrational = square > 0 and isqrt(square) ** 2 != square
            # The first quadratic has real roots, or trying fractions would find every root.
            if is_irrational or (square < 0 and len(factors) > self.linear):
                factors.append([c, b, 1])
                roots += [f"\\frac{{{-b} {sign} \\sqrt{{{square}}}}}{{2}}" for sign in "-+" if square > 0]
        roots = sorted(sorted(set(roots)), key=len)
        polynomial, answer = [1], listed(roots)
        for factor in factors:
            polynomial = times(polynomial, factor)
        return Draft(
            question=(
                f"Find all the real solutions of $${written(polynomial)} = 0$$\nGive each once, exactly, separated by "
                "commas. Use fractions and square roots where needed."
            ),
            identity=polynomial,
            answer=answer,
            verifier=Math(answer, rounding=None),
            measure=sum(abs(factor).bit_length() for factor in polynomial),
            worked_steps=[f"{written(factor)} is a factor." for factor in factors],
            facts=polynomial,
        )

    def _rational_roots(self, rng: Rng) -> list[Fraction]:
        """Above degree 2 they have both signs and are not all whole, as far as the knobs allow."""
        is_easy = self.linear < 2 or self.linear + 2 * self.quadratic < 3
        for _ in self.attempts():
            roots = sorted(
                Fraction(nonzero(rng, self.largest), rng.between(1, self.denominator)) for _ in range(self.linear)
            )
            has_fraction = any(root.denominator > 1 for root in roots)
            if is_easy or (roots[0] < 0 < roots[-1] and has_fraction == (self.denominator > 1)):
                break
        return roots

    def strategies(self) -> list[Strategy]:
        return strategies(self.largest, self.denominator, has_quadratics=self.quadratic > 0)

    def invariant(self, identity: Polynomial) -> object:
        """The same with -x or 1/x in place of x."""
        sizes = list(map(abs, identity))
        return min(sizes, sizes[::-1])

    def disguise(self, identity: Polynomial, rng: Rng) -> Polynomial:
        return rng.choice((mirrored(identity), identity[::-1]))
