"""Integration. Each term starts from its antiderivative, and is multiplied out so that it does not show it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.polynomials import derivative, mirrored, nonzero, plus, random_polynomial, times, written
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.integral import (
    COSINE,
    EXPONENTIAL,
    LOGARITHM,
    POLES,
    RECIPROCAL,
    SINE,
    Term,
    strategies,
)
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.math.calculus import FunctionOfX

Solved = tuple[list[Term], str]
"""The terms that one technique integrates, and their antiderivative."""


def _power(rng: Rng, degree: int) -> Solved:
    whole = [0, *random_polynomial(rng, degree + 1)]
    return [Term(derivative(whole), "", [])], written(whole)


def _substitution(rng: Rng, degree: int) -> Solved:
    outer, whole = rng.choice(((COSINE, SINE), (SINE, COSINE), (EXPONENTIAL, EXPONENTIAL)))
    # A steep exponential would drown the other terms.
    highest, most = (min(2, degree), 3) if outer == EXPONENTIAL else (degree, 5)
    inner, factor = random_polynomial(rng, rng.between(1, highest), most), nonzero(rng, 6)
    if inner[1:] == [1]:  # It would need no substitution.
        inner[1] = rng.between(2, most)
    scaled = times([-factor if outer == SINE else factor], derivative(inner))
    return [Term(scaled, outer, inner)], f"({factor}) {whole % written(inner)}"


def _parts(rng: Rng, degree: int) -> Solved:
    whole, rate = random_polynomial(rng, degree), nonzero(rng, 4)
    factor = plus(derivative(whole), times([rate], whole))
    return [Term(factor, EXPONENTIAL, [0, rate])], Term(whole, EXPONENTIAL, [0, rate]).text()


def _logarithm(rng: Rng, degree: int) -> Solved:
    scaled = random_polynomial(rng, degree - 1, 4)
    rest = [0, *(power * factor for power, factor in enumerate(scaled, 1))]
    return [Term(derivative(rest), LOGARITHM, [0, 1])], f"({written(rest)}) \\ln(x) - ({written([0, *scaled])})"


def _waves(rng: Rng, degree: int) -> Solved:
    sine, cosine, rate = random_polynomial(rng, degree, 5), random_polynomial(rng, degree - 1, 5), rng.between(2, 5)
    terms = [
        Term(plus(derivative(sine), times([-rate], cosine)), SINE, [0, rate]),
        Term(plus(derivative(cosine), times([rate], sine)), COSINE, [0, rate]),
    ]
    return terms, f"({written(sine)}) \\sin({rate}x) + ({written(cosine)}) \\cos({rate}x)"


def _fractions(rng: Rng, degree: int) -> Solved:
    width, weight = rng.between(1, 4), nonzero(rng, 5)
    top, bottom, whole = [0], [1], []
    if degree > 2:
        top, bottom, whole = [weight * width], [width**2, 0, 1], [f"({weight}) \\arctan(\\frac{{x}}{{{width}}})"]
    for root in sorted(rng.sample(POLES, max(2, degree - 1))):
        weight = nonzero(rng, 6)
        top, bottom = plus(times(top, [-root, 1]), times([weight], bottom)), times(bottom, [-root, 1])
        whole.append(f"({weight}) \\ln|{written([-root, 1])}|")
    return [Term(top[: len(bottom) - 1], RECIPROCAL, bottom)], " + ".join(whole)


_TECHNIQUES = (_power, _substitution, _parts, _logarithm, _fractions, _waves)
_NEEDED = ((_substitution,), (_parts, _logarithm, _waves), (_fractions,))
"""A sum takes one technique from each of these groups before any other, so that no kind of technique can be skipped."""


@dataclass(frozen=True)
class Integral(Task):
    """Integrate by substitution, parts and partial fractions. Any function with the right derivative is accepted."""

    revision = 2
    measure_name = "terms times degree"
    grows_by = "length"
    levels = LevelTable(
        terms=(1, 1, 2, 2, 3, 3, 4, 4, 5, 6),
        degree=(1, 2, 2, 3, 3, 4, 4, 5, 5, 5),
        techniques=(1, 2, 4, 4, 6, 6, 6, 6, 6, 6),
    )

    terms: int = knob("terms, each for a different technique", low=1, high=len(_TECHNIQUES))
    degree: int = knob("of the polynomials inside", low=1, high=8)
    techniques: int = knob(
        "how many to draw from: powers, substitution, parts, logarithms, partial fractions, waves", low=1, high=6
    )

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "terms": min(self.terms, given.get("techniques", self.terms)),
            "techniques": max(self.techniques, given.get("terms", self.techniques)),
        }

    def validate(self) -> None:
        if self.terms > self.techniques:
            raise ValueError(f"terms must be at most techniques ({self.techniques})")

    def generate(self, rng: Rng) -> Draft:
        allowed = _TECHNIQUES[: self.techniques]
        groups = [[each for each in allowed if each in group] for group in _NEEDED if self.terms > 1]
        chosen = [rng.choice(group) for group in groups if group][: self.terms]
        chosen += rng.sample([each for each in allowed if each not in chosen], self.terms - len(chosen))
        solved = [technique(rng, self.degree) for technique in allowed if technique in chosen]
        terms = [term for some, _ in solved for term in some]
        whole = _sum(part for _, part in solved)
        return Draft(
            question=(
                "Find an antiderivative of this function, for x > 0. A constant of integration may be left out.\n\n"
                f"$${_sum(map(Term.text, terms))}$$"
            ),
            identity=terms,
            answer=whole,
            verifier=FunctionOfX(whole, antiderivative=True),
            measure=self.terms * self.degree,
            worked_steps=[f"{_sum(map(Term.text, some))} integrates to {part}." for some, part in solved],
            facts=terms,
        )

    def strategies(self) -> list[Strategy]:
        return strategies(has_fractions=self.terms >= len(_NEEDED) and _fractions in _TECHNIQUES[: self.techniques])

    def invariant(self, identity: list[Term]) -> object:
        """Without the order of the terms, or any sign."""
        return sorted((list(map(abs, factor)), outer, list(map(abs, inner))) for factor, outer, inner in identity)

    def disguise(self, identity: list[Term], rng: Rng) -> list[Term]:
        return rng.shuffled(Term(mirrored(factor), outer, mirrored(inner)) for factor, outer, inner in identity)


def _sum(terms: Iterable[str]) -> str:
    """Without brackets round a lone factor."""
    return re.sub(r"(?<![a-z])\((-?[0-9]+)\) ", r"\1 ", " + ".join(terms)).replace("+ -", "- ")
