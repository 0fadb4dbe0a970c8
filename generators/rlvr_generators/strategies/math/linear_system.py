"""Ways to solve linear equations without eliminating. A row holds an equation's coefficients and then its total."""

from collections.abc import Iterable
from fractions import Fraction

from rlvr_generators.math.matrices import Matrix, reduced
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed

_SMALL = range(-9, 10)


def _solved(rows: Matrix) -> list[Fraction] | None:
    solved, determinant = reduced(rows)
    return [row[-1] for row in solved] if determinant else None


def _answer(values: Iterable[object] | None) -> str | None:
    return None if values is None else listed(values)


def _small_integers(rows: Matrix, rng: Rng) -> str | None:
    """The other equations leave a line of solutions, on which a planted one stands out as small and whole."""
    solved, determinant = reduced(rng.sample(rows, len(rows) - 1))
    if not determinant:
        return None
    line = [[*(row[-1] - row[-2] * last for row in solved), Fraction(last)] for last in _SMALL]
    return listed(min(line, key=lambda values: (max(value.denominator for value in values), max(map(abs, values)))))


def _without_signs(rows: Matrix, rng: Rng) -> str | None:
    return _answer(_solved([[*map(abs, row[:-1]), row[-1]] for row in rows]))


def _rounded(rows: Matrix, rng: Rng) -> str | None:
    values = _solved(rows)
    return _answer(values and map(round, values))


def _one_pass(rows: Matrix, rng: Rng) -> str:
    values = [Fraction(0)] * len(rows)
    for index, (*factors, total) in enumerate(rows):
        known = sum(factor * value for factor, value in zip(factors, values, strict=True))
        values[index] = Fraction(total - known, factors[index])
    return listed(values)


STRATEGIES = (
    Strategy("ignore one equation, and look for small integers", "omission", _small_integers),
    Strategy("ignore the signs", "omission", _without_signs),
    Strategy("estimate, and round to integers", "surface", _rounded),
    Strategy("solve each equation for one unknown, once", "greedy", _one_pass),
)
