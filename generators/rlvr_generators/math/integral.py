"""Integration. Each term starts from its antiderivative, and is multiplied out so that it does not show it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.polynomials import derivative, nonzero, plus, random_polynomial, times, written
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.math.calculus import FunctionOfX

Term = tuple[str, str]
"""An integrand and its antiderivative."""


def _power(rng: Rng, degree: int) -> Term:
    whole = [0, *random_polynomial(rng, degree + 1)]
    return written(derivative(whole)), written(whole)


def _substitution(rng: Rng, degree: int) -> Term:
    inner, factor = random_polynomial(rng, rng.between(1, degree), 5), nonzero(rng, 6)
    outer, whole = rng.choice((("\\cos({})", "\\sin({})"), ("\\sin({})", "\\cos({})"), ("e^{{{}}}", "e^{{{}}}")))
    if outer == whole:  # A steep exponential would drown the other terms.
        inner = random_polynomial(rng, min(2, len(inner) - 1), 3)
    scaled = written(times([-factor if outer.startswith("\\sin") else factor], derivative(inner)))
    return f"({scaled}) {outer.format(written(inner))}", f"({factor}) {whole.format(written(inner))}"


def _parts(rng: Rng, degree: int) -> Term:
    whole, rate = random_polynomial(rng, degree), nonzero(rng, 4)
    growth = f"e^{{{written([0, rate])}}}"
    return f"({written(plus(derivative(whole), times([rate], whole)))}) {growth}", f"({written(whole)}) {growth}"


def _logarithm(rng: Rng, degree: int) -> Term:
    scaled = random_polynomial(rng, degree - 1, 4)
    rest = [0, *(power * factor for power, factor in enumerate(scaled, 1))]
    return f"({written(derivative(rest))}) \\ln(x)", f"({written(rest)}) \\ln(x) - ({written([0, *scaled])})"


def _waves(rng: Rng, degree: int) -> Term:
    sine, cosine, rate = random_polynomial(rng, degree, 5), random_polynomial(rng, degree - 1, 5), rng.between(2, 5)
    form = f"({{}}) \\sin({rate}x) + ({{}}) \\cos({rate}x)"
    mixed = plus(derivative(sine), times([-rate], cosine)), plus(derivative(cosine), times([rate], sine))
    return form.format(*map(written, mixed)), form.format(written(sine), written(cosine))


def _fractions(rng: Rng, degree: int) -> Term:
    width, weight = rng.between(1, 4), nonzero(rng, 5)
    top, bottom, whole = [0], [1], []
    if degree > 2:
        top, bottom, whole = [weight * width], [width**2, 0, 1], [f"({weight}) \\arctan(\\frac{{x}}{{{width}}})"]
    for root in sorted(rng.sample(range(-7, 8), max(2, degree - 1))):
        weight = nonzero(rng, 6)
        top, bottom = plus(times(top, [-root, 1]), times([weight], bottom)), times(bottom, [-root, 1])
        whole.append(f"({weight}) \\ln|{written([-root, 1])}|")
    return f"\\frac{{{written(top)}}}{{{written(bottom)}}}", " + ".join(whole)


_TECHNIQUES = (_power, _substitution, _parts, _logarithm, _fractions, _waves)


@dataclass(frozen=True)
class Integral(Task):
    """Integrate by substitution, parts and partial fractions. Any function with the right derivative is accepted."""

    measure_name = "terms times degree"
    levels = LevelTable(
        terms=(1, 1, 1, 2, 2, 2, 3, 3, 4, 5),
        degree=(1, 2, 3, 2, 3, 4, 3, 4, 4, 5),
        techniques=(1, 2, 4, 5, 6, 6, 6, 6, 6, 6),
    )

    terms: int = knob("terms, each for a different technique", low=1, high=len(_TECHNIQUES))
    degree: int = knob("of the polynomials inside", low=1, high=8)
    techniques: int = knob(
        "how many to draw from: powers, substitution, parts, logarithms, partial fractions, waves", low=1, high=6
    )

    def validate(self) -> None:
        if self.terms > self.techniques:
            raise ValueError(f"terms must be at most techniques ({self.techniques})")

    def generate(self, rng: Rng) -> Draft:
        chosen = sorted(rng.sample(_TECHNIQUES[: self.techniques], self.terms), key=_TECHNIQUES.index)
        terms = [technique(rng, self.degree) for technique in chosen]
        integrand, whole = (_sum(parts) for parts in zip(*terms, strict=True))
        return Draft(
            question=(
                "Find an antiderivative of this function, for x > 0. A constant of integration may be left out.\n\n"
                f"$${integrand}$$"
            ),
            identity=integrand,
            answer=whole,
            verifier=FunctionOfX(whole, antiderivative=True),
            measure=self.terms * self.degree,
            worked_steps=[f"{term} integrates to {part}." for term, part in terms],
        )


def _sum(terms: Iterable[str]) -> str:
    """Without brackets round a lone factor."""
    return re.sub(r"(?<![a-z])\((-?[0-9]+)\) ", r"\1 ", " + ".join(terms)).replace("+ -", "- ")
