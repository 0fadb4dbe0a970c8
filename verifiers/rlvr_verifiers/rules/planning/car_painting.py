"""Car painting: any order is right that has the fewest color changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.rules.planning.numbering import read_different_numbers
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class CarPaintingChecker(TextVerifier):
    kind = "car_painting"

    colors: Sequence[int]
    reach: int
    best: int

    def validate(self) -> None:
        if not self.colors or min(self.reach, self.best) < 0:
            raise ValueError("there must be cars, and no negative setting")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, str.isdigit)

    def check(self, answer: str) -> bool:
        order = read_different_numbers(answer, len(self.colors), "car")
        if len(order) != len(self.colors):
            raise Wrong(f"Name all {len(self.colors)} cars.")
        for place, car in enumerate(order, 1):
            if abs(place - car) > self.reach:
                raise Wrong(f"Car {car} moves by {abs(place - car)} places.")
        if sum(self.colors[one - 1] != self.colors[other - 1] for one, other in pairwise(order)) > self.best:
            raise Wrong("Another order has fewer color changes.")
        return True
