"""Car painting."""

from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.car_painting import CarPaintingChecker

_COLORS = ("red", "blue", "green", "white", "black", "gold")


@dataclass(frozen=True)
class CarPainting(Task):
    """Reorder a line of cars, each within a few places, for the fewest color changes. Any best order is accepted."""

    example = "2, 1, 3, ..."
    measure_name = "cars times reach"
    levels = LevelTable(
        cars=(7, 8, 9, 12, 15, 19, 18, 24, 32, 44),
        colors=(3, 3, 3, 4, 4, 4, 4, 5, 5, 6),
        reach=(1, 1, 2, 2, 2, 2, 3, 3, 3, 3),
    )

    cars: int = knob("cars in the line", low=4, high=100)
    colors: int = knob("colors to draw from", low=2, high=len(_COLORS))
    reach: int = knob("places that a car may move", low=1, high=4)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            colors = [rng.below(self.colors) for _ in range(self.cars)]
            best, order = self._best(colors)
            if best < sum(one != other for one, other in pairwise(colors)):
                break
        return Draft(
            question=(
                "Cars wait to be painted, and car n is now in place n. Put them in a new order, in which no car is "
                f"more than {self.reach} place{'s' * (self.reach > 1)} from where it is now. A color change "
                "happens between any two "
                "neighbouring cars of different colors. Make as few changes as possible. Any best order is accepted."
                f"\n\n{listed(f'{car} {_COLORS[color]}' for car, color in enumerate(colors, 1))}\n\n"
                "Answer with the cars' numbers in the new order."
            ),
            identity=(colors, self.reach),
            answer=listed(order),
            verifier=CarPaintingChecker(colors, self.reach, best),
            measure=self.cars * self.reach,
        )

    def _best(self, colors: list[int]) -> tuple[int, tuple[int, ...]]:
        """Keeps the best order for each set of cars placed and last color."""
        best: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, -1): (-1, ())}
        for place in range(self.cars):
            window = range(max(0, place - self.reach), min(self.cars, place + self.reach + 1))
            earlier, best = best, {}
            for (used, last), (changes, order) in earlier.items():
                tried = set()
                for car in window:
                    # Cars of one color never need to overtake each other.
                    if not used >> car & 1 and (color := colors[car]) not in tried:
                        tried.add(color)
                        state, total = (used | 1 << car, color), changes + (color != last)
                        if state not in best or total < best[state][0]:
                            best[state] = total, (*order, car + 1)
                        if car == place - self.reach:
                            break
        return min(best.values())
