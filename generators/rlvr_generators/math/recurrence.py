"""Recurrences."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.math.polynomials import combination, nonzero
from rlvr_generators.rng import Rng
from rlvr_generators.wording import listed


def _posed(rules: str, terms: Sequence[int], given: int, more: str = "") -> Posed:
    start = listed(f"a({n}) = {term}" for n, term in enumerate(terms[:given], 1))
    steps = [f"a({n}) = {term}" for n, term in enumerate(terms, 1)][given:]
    return Posed(f"Let {start}{more}. For each later n, {rules}. What is a({len(terms)})?", terms[-1], steps)


def _linear(rng: Rng, steps: int) -> Posed:
    factors = [nonzero(rng, 3) for _ in range(rng.between(1 + (steps > 3), min(4, 2 + steps // 6)))]
    terms, slope, constant = [rng.between(-9, 9) for _ in factors], rng.between(-3, 3), rng.between(-9, 9)
    for _ in range(steps):
        terms.append(sum(map(int.__mul__, factors, reversed(terms))) + slope * (len(terms) + 1) + constant)
    parts = [*((factor, f"a(n-{back})") for back, factor in enumerate(factors, 1)), (slope, "n"), (constant, "")]
    return _posed(f"a(n) = {combination(parts, '*')}", terms, len(factors))


def _modular(rng: Rng, steps: int) -> Posed:
    modulus, factor = rng.between(11, 20 + 15 * steps), rng.between(2, 9)
    terms = [rng.between(2, modulus - 1) for _ in range(2)]
    for _ in range(steps):
        terms.append((terms[-1] * terms[-2] + factor * (len(terms) + 1)) % modulus)
    return _posed(f"a(n) is the remainder when a(n-1)*a(n-2) + {factor}*n is divided by {modulus}", terms, 2)


def _coupled(rng: Rng, steps: int) -> Posed:
    p, q, r, s = (nonzero(rng, 3) for _ in range(4))
    terms, other = [nonzero(rng, 9)], (first := nonzero(rng, 9))
    for _ in range(steps):
        term, other = p * terms[-1] + q * other, r * terms[-1] + s * other + 1
        terms.append(term)
    one, two = ([(x, "a(n-1)"), (y, "b(n-1)"), (constant, "")] for x, y, constant in ((p, q, 0), (r, s, 1)))
    return _posed(
        f"a(n) = {combination(one, '*')} and b(n) = {combination(two, '*')}", terms, 1, f" and b(1) = {first}"
    )


def _branching(rng: Rng, steps: int) -> Posed:
    divisor, factor, constant = rng.between(2, 3), rng.between(2, 7), rng.between(1, 20)
    terms = [rng.between(5, 30 * steps)]
    for _ in range(steps):
        terms.append(factor * terms[-1] + constant if terms[-1] % divisor else terms[-1] // divisor + len(terms) + 1)
    rules = (
        f"a(n) = a(n-1)/{divisor} + n if {divisor} divides a(n-1), and otherwise a(n) = {factor}*a(n-1) + {constant}"
    )
    return _posed(rules, terms, 1)


_FORMS: dict[str, Form] = {"linear": _linear, "modular": _modular, "coupled": _coupled, "branching": _branching}


@dataclass(frozen=True)
class Recurrence(FormsTask):
    """Work out a term of a linear, modular, coupled or branching recurrence."""

    measure_name = "terms to work out"
    levels = LevelTable(size=(1, 2, 4, 6, 9, 13, 18, 25, 35, 50))
    forms = _FORMS

    size: int = knob("terms to work out", low=1, high=300)
    form: str = form_knob(_FORMS)
