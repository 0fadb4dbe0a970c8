"""Order statistic."""

from dataclasses import dataclass
from typing import Self

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, ordinal
from rlvr_verifiers.general.number import Number


@dataclass(frozen=True)
class OrderStatistic(Task):
    """Name the k-th largest number of a list."""

    example = "7"
    measure_name = "comparisons by repeated scanning (count times rank)"
    max_level = 11

    count: int = knob("numbers in the list", low=3, high=10_000)
    digits: int = knob("digits in each number", low=2, high=18)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(count=3 * 2**level, digits=2 + level // 2)

    def validate(self) -> None:
        if self.count > 9 * 10 ** (self.digits - 1):
            raise ValueError(f"there are not {self.count} different numbers of {self.digits} digits")

    def generate(self, rng: Rng) -> Draft:
        numbers = rng.sample(range(10 ** (self.digits - 1), 10**self.digits), self.count)
        rank = rng.between(1, self.count // 2)
        ascending = sorted(numbers)
        which = "largest" if rank == 1 else f"{ordinal(rank)} largest"
        return Draft(
            question=f"Which is the {which} number: {listed(numbers)}?",
            identity=(ascending, rank),
            answer=str(ascending[-rank]),
            verifier=Number(ascending[-rank]),
            measure=self.count * rank,
        )
