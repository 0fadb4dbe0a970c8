"""Differentiation with one of its rules left out."""

from rlvr_generators.math.differentiation import JOINS, RULES, Function, differentiated
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_WRONG_RULES = {
    "the chain rule": {name: form.replace("<du>", "1") for name, (_, form) in RULES.items() if name not in JOINS},
    "the outer functions": {name: "<du>" for name in RULES if name not in JOINS},
    "the product rule": {"product": "(<du>) (<dv>)"},
    "the second factor's derivative": {"product": "(<du>) (<v>)"},
    "the quotient rule": {"quotient": "\\frac{<du>}{2 (<v>) (<dv>)}"},
    "the denominator's derivative": {"quotient": "\\frac{<du>}{(<v>)^{2} + <c>}"},
}


def _ignoring(function: Function, kind: str, rng: Rng) -> str:
    return differentiated(function, _WRONG_RULES[kind])[-1][1]


def _copy(function: Function, rng: Rng) -> str:
    return differentiated(function, {})[-1][0]


STRATEGIES = (*omissions(_ignoring, *_WRONG_RULES), Strategy("copy the function", "surface", _copy))
