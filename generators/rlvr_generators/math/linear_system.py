"""Systems of linear equations."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.matrices import Matrix, reduced, unsigned_rows
from rlvr_generators.math.polynomials import combination, nonzero
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.linear_system import STRATEGIES
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.numbers import Numbers

_NAMES = "xyzwuvstpqmn"


@dataclass(frozen=True)
class LinearSystem(Task):
    """Solve linear equations that have exactly one solution."""

    revision = 2
    measure_name = "bits in the coefficients"
    grows_by = "length"
    levels = LevelTable(
        unknowns=(2, 2, 3, 3, 4, 4, 5, 6, 7, 9),
        largest=(2, 6, 4, 9, 5, 9, 9, 9, 9, 9),
        # A small, whole solution can be found without one of the equations.
        fractions=lambda level: level >= 2,
    )

    unknowns: int = knob("unknowns, and equations", low=2, high=len(_NAMES))
    largest: int = knob("largest coefficient", low=2, high=99)
    fractions: bool = knob("the solution is not whole")

    def generate(self, rng: Rng) -> Draft:
        names = _NAMES[: self.unknowns]
        for _ in self.attempts():
            planted = [rng.between(-9, 9) for _ in names]
            rows = [[nonzero(rng, self.largest) for _ in names] for _ in names]
            rows = [[*row, sum(map(int.__mul__, row, planted)) + self.fractions * rng.below(9)] for row in rows]
            solved, determinant = reduced(rows)
            if determinant and self.fractions == any(row[-1].denominator > 1 for row in solved):
                break
        values = [str(row[-1]) for row in solved]
        equations = (f"{combination(zip(row, names, strict=False))} = {row[-1]}" for row in rows)
        return Draft(
            question="Solve these equations. Give every unknown exactly, as an integer or a fraction.\n\n"
            + "\n".join(equations),
            identity=sorted(rows),
            answer=listed(f"{name} = {value}" for name, value in zip(names, values, strict=True)),
            verifier=Numbers(values, list(names)),
            measure=sum(abs(factor).bit_length() for row in rows for factor in row[:-1]),
            example=listed(f"{name} = ..." for name in names),
            facts=rows,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Matrix) -> object:
        """Without the order of the equations or of the unknowns, any sign, or a factor common to an equation."""
        return unsigned_rows([[number // gcd(*row) for number in row] for row in identity])

    def disguise(self, identity: Matrix, rng: Rng) -> Matrix:
        order, scale = rng.shuffled(range(len(identity))), nonzero(rng, 3)
        return rng.shuffled([scale * row[place] for place in (*order, -1)] for row in identity)
