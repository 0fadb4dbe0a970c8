"""Order statistic."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import order_statistic
from rlvr_generators.task import Draft, Exemption, Task
from rlvr_generators.wording import listed, ordinal
from rlvr_verifiers.general.number import Number

_LONGEST_EASY_LIST = 6
_CLUSTER_SIZE = 24
_LEAST_FOR_FULL_GROUPS = 96
"""From this count, the answer is among ten numbers that differ only in the last digit. Shorter lists have too few."""
_RAISED_COUNTS = {2: 36, 3: 48, 4: 64}
"""By level. In a shorter list, the same quantile of two thirds of it is too often the answer."""


@dataclass(frozen=True)
class OrderStatistic(Task):
    """Name the k-th largest number of a list."""

    revision = 2
    grows_by = "length"
    example = "7"
    measure_name = "comparisons by repeated scanning (count times rank)"
    max_level = 11
    exemptions = (
        Exemption(
            "strategies",
            range(9, max_level + 1),
            "A last digit has ten values, so ranking by all the other digits and guessing that one wins 10% of any "
            "lists. It wins no more here, since all ten are in the list, but a sample may show a little more.",
        ),
    )

    count: int = knob("numbers in the list", low=3, high=10_000)
    digits: int = knob("digits in each number", low=2, high=18)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(count=_RAISED_COUNTS.get(level, 3 * 2**level), digits=2 + level // 2)

    def validate(self) -> None:
        if self.count > 9 * 10 ** (self.digits - 1):
            raise ValueError(f"there are not {self.count} different numbers of {self.digits} digits")

    def generate(self, rng: Rng) -> Draft:
        if self.count <= _LONGEST_EASY_LIST:
            numbers = rng.sample(range(10 ** (self.digits - 1), 10**self.digits), self.count)
            rank = rng.between(1, self.count // 2)
        else:
            numbers = self._clustered(rng)
            rank = self._rank(rng, numbers)
        ascending = sorted(numbers)
        which = "largest" if rank == 1 else f"{ordinal(rank)} largest"
        return Draft(
            question=f"Which is the {which} number: {listed(numbers)}?",
            identity=(ascending, rank),
            answer=str(ascending[-rank]),
            verifier=Number(ascending[-rank]),
            measure=self.count * rank,
            facts=order_statistic.Facts(numbers, rank),
        )

    def strategies(self) -> Sequence[Strategy]:
        return order_statistic.STRATEGIES

    def _rank(self, rng: Rng, numbers: list[int]) -> int:
        # Near either end, a part of the list would give the answer more often.
        margin = self.count // 5
        ranks = range(1 + margin, self.count - margin + 1)
        if self.count < _LEAST_FOR_FULL_GROUPS:
            return rng.choice(ranks)
        groups = sorted(number // 10 for number in numbers)
        sizes = Counter(groups)
        fullest = max(sizes[groups[-rank]] for rank in ranks)
        return rng.choice([rank for rank in ranks if sizes[groups[-rank]] == fullest])

    def _clustered(self, rng: Rng) -> list[int]:
        """Many numbers share all but their last two digits, and several all but the last, so every digit counts."""
        sizes = self._group_sizes(rng)
        span = 10 if self.digits > 2 else 1  # The groups that a cluster has room for.
        beginnings = range(10 ** (self.digits - 2) // span, 10 ** (self.digits - 1) // span)
        wanted = max(2, self.count // _CLUSTER_SIZE, 2 * len(sizes) // span + 1)
        clusters = rng.sample(beginnings, min(len(beginnings), wanted))
        places = rng.sample(range(len(clusters) * span), len(sizes))
        return rng.shuffled(
            10 * (clusters[place // span] * span + place % span) + last_digit
            for place, size in zip(places, sizes, strict=True)
            for last_digit in rng.sample(range(10), size)
        )

    def _group_sizes(self, rng: Rng) -> list[int]:
        """Of the groups that differ only in the last digit. They vary, so that counting groups gives no rank."""
        most_groups = 9 * 10 ** (self.digits - 2)
        smallest = max(3, -(-self.count // most_groups))
        sizes, left = [], self.count
        while left:
            is_full = self.count >= _LEAST_FOR_FULL_GROUPS and rng.chance(0.5)
            sizes.append(min(left, 10 if is_full else rng.between(smallest, max(9, smallest))))
            left -= sizes[-1]
        return sizes
