"""Recurrences."""

from dataclasses import dataclass
from math import isqrt

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import form_knob
from rlvr_generators.math.instances import Draw, InstancesTask, forms_of
from rlvr_generators.math.polynomials import nonzero
from rlvr_generators.math.sequences import Branching, Coupled, Linear, Modular
from rlvr_generators.rng import Rng

_STRICT_STEPS = 4


def _linear(rng: Rng, steps: int) -> Linear:
    factors = [nonzero(rng, 3) for _ in range(rng.between(1 + (steps > 3), min(4, 2 + steps // 6)))]
    return Linear([rng.between(-9, 9) for _ in factors], factors, rng.between(-3, 3), rng.between(-9, 9), steps)


def _modular(rng: Rng, steps: int) -> Modular | None:
    """A term that shares a factor with the modulus makes the sequence forget its start."""
    modulus, strict = rng.between(11, 20 + 15 * steps), steps >= _STRICT_STEPS
    if strict and any(modulus % divisor == 0 for divisor in range(2, isqrt(modulus) + 1)):
        return None
    sequence = Modular([rng.between(2, modulus - 1) for _ in range(2)], rng.between(2, 9), modulus, steps)
    return None if strict and 0 in sequence.terms() else sequence


def _coupled(rng: Rng, steps: int) -> Coupled | None:
    p, q, r, s = (nonzero(rng, 3) for _ in range(4))
    if steps >= _STRICT_STEPS and p * s == q * r:
        return None  # Then b follows from a.
    return Coupled((nonzero(rng, 9), nonzero(rng, 9)), (p, q), (r, s), 1, steps)


def _branching(rng: Rng, steps: int) -> Branching | None:
    sequence = Branching(rng.between(5, 30 * steps), rng.between(2, 3), rng.between(2, 7), rng.between(1, 20), steps)
    # Many rules soon stick in one case for good.
    late_cases = {term % sequence.divisor == 0 for term in sequence.terms()[steps // 2 : -1]}
    return sequence if steps < _STRICT_STEPS or len(late_cases) == 2 else None


_DRAWS: dict[str, Draw] = {"linear": _linear, "modular": _modular, "coupled": _coupled, "branching": _branching}


@dataclass(frozen=True)
class Recurrence(InstancesTask):
    """Work out a term of a linear, modular, coupled or branching recurrence."""

    revision = 2
    grows_by = "length"
    measure_name = "terms to work out"
    levels = LevelTable(size=(1, 2, 4, 6, 9, 13, 18, 25, 35, 50))
    forms = forms_of(_DRAWS, _STRICT_STEPS)

    size: int = knob("terms to work out", low=1, high=300)
    form: str = form_knob(_DRAWS)
