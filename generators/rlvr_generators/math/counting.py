"""Counting."""

from dataclasses import dataclass
from itertools import combinations, product
from math import lcm, prod

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.counts import Committees, Multiples, Paths, Strings, Sums
from rlvr_generators.math.forms import form_knob
from rlvr_generators.math.instances import Draw, InstancesTask, forms_of
from rlvr_generators.rng import Rng

_STRICT_SIZE = 3


def _paths(rng: Rng, size: int) -> Paths | None:
    width, height = (rng.between(size // 2 + 2, size + 5) for _ in range(2))
    points = list(product(range(width + 1), range(height + 1)))
    paths = Paths(width, height, sorted(rng.sample(points[1:-1], size)))
    return paths if paths.solved()[0] else None


def _sums(rng: Rng, size: int) -> Sums:
    ranges = sorted((low := rng.below(4), low + rng.between(2, 5 + size)) for _ in range(2 + size // 2))
    return Sums(ranges, sum(rng.between(*bounds) for bounds in ranges))


def _committees(rng: Rng, size: int) -> Committees:
    clubs = sorted((rng.between(4, 8 + size), rng.between(0, 1), rng.between(2, 4)) for _ in range(2 + size // 2))
    return Committees(clubs, max(2, sum(rng.between(low, high) for _, low, high in clubs)))


def _multiples(rng: Rng, size: int) -> Multiples | None:
    divisors = sorted(rng.sample(range(2, 10 + 3 * size), 2 + size // 3))
    # A multiple of another divisor adds nothing, and with no shared factor one product is near enough.
    redundant = any(large % small == 0 for small, large in combinations(divisors, 2))
    if size >= _STRICT_SIZE and (redundant or lcm(*divisors) == prod(divisors)):
        return None
    return Multiples(divisors, rng.between(20, 30 * 4**size), len(divisors))


def _strings(rng: Rng, size: int) -> Strings | None:
    letters, length = "ABCDE"[: rng.between(2, min(5, 2 + size))], rng.between(2 + size, 4 + 2 * size)
    banned: list[str] = []
    for _ in range(3 * size):
        word = "".join(rng.choice(letters) for _ in range(rng.between(2, 3)))
        if len(banned) <= size // 2 and not any(word in other or other in word for other in banned):
            banned.append(word)
    strings = Strings(letters, length, sorted(banned))
    return strings if len(banned) > size // 2 and strings.solved()[0] > length else None


_DRAWS: dict[str, Draw] = {
    "paths": _paths,
    "sums": _sums,
    "committees": _committees,
    "multiples": _multiples,
    "strings": _strings,
}


@dataclass(frozen=True)
class Counting(InstancesTask):
    """Count lattice paths, bounded sums, committees, non-multiples and strings that avoid patterns."""

    revision = 2
    grows_by = "length"
    measure_name = "size, which sets the constraints"
    levels = LevelTable(size=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15))
    forms = forms_of(_DRAWS, _STRICT_SIZE)
    nouns = ("paths", "solutions", "committees", "integers", "strings", "ways")

    size: int = knob("grows the ranges, and the number of constraints", low=1, high=24)
    form: str = form_knob(_DRAWS)
