"""Systems of linear equations."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.matrices import reduced
from rlvr_generators.math.polynomials import combination, nonzero
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.numbers import Numbers

_NAMES = "xyzwuvstpqmn"


@dataclass(frozen=True)
class LinearSystem(Task):
    """Solve linear equations that have exactly one solution."""

    example = "x = ..., y = ..."
    measure_name = "bits in the coefficients"
    levels = LevelTable(
        unknowns=(2, 2, 3, 3, 4, 4, 5, 6, 7, 9),
        largest=(2, 6, 4, 9, 5, 9, 9, 9, 9, 9),
        fractions=lambda level: level in (5, 8, 9),
    )

    unknowns: int = knob("unknowns, and equations", low=2, high=len(_NAMES))
    largest: int = knob("largest coefficient", low=2, high=99)
    fractions: bool = knob("the solution need not be whole")

    def generate(self, rng: Rng) -> Draft:
        names = _NAMES[: self.unknowns]
        for _ in self.attempts():
            planted = [rng.between(-9, 9) for _ in names]
            rows = [[nonzero(rng, self.largest) for _ in names] for _ in names]
            rows = [[*row, sum(map(int.__mul__, row, planted)) + self.fractions * rng.below(9)] for row in rows]
            solved, determinant = reduced(rows)
            if determinant:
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
        )
