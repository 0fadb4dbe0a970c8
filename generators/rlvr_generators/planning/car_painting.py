"""Car painting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.paint_order import best_order
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.car_painting import SCREEN, SHORT_SCREEN, STRATEGIES, Line
from rlvr_generators.symmetry import renamed
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.car_painting import CarPaintingChecker

_COLORS = ("red", "blue", "green", "white", "black", "gold")
_FEW_CARS = 20


@dataclass(frozen=True)
class CarPainting(Task):
    """Reorder a line of cars, each within a few places, for the fewest color changes. Any best order is accepted."""

    revision = 2
    example = "2, 1, 3, ..."
    measure_name = "cars times reach"
    levels = LevelTable(
        cars=(7, 8, 11, 14, 19, 54, 64, 74, 86, 100),
        colors=(3, 3, 3, 4, 4, 6, 6, 6, 6, 6),
        reach=(1, 1, 2, 2, 2, 4, 4, 4, 4, 4),
        candidates=(1, 1, 3, 4, 6, 16, 16, 16, 16, 16),
    )

    cars: int = knob("cars in the line", low=4, high=100)
    colors: int = knob("colors to draw from", low=2, high=len(_COLORS))
    reach: int = knob("places that a car may move", low=1, high=4)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return screened(
            self._draft, SCREEN if self.cars > _FEW_CARS else SHORT_SCREEN, self.candidates, rng, self._varied
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: tuple[list[int], int]) -> object:
        """Which cars share a color, read from either end of the line."""
        return min(renamed(identity[0]), renamed(reversed(identity[0])))

    def disguise(self, identity: tuple[list[int], int], rng: Rng) -> object:
        palette = rng.shuffled(range(len(_COLORS)))
        return [palette[color] for color in identity[0][:: rng.choice((1, -1))]], identity[1]

    def _varied(self, draft: Draft, rng: Rng) -> Draft:
        """A third of the line is drawn again. What misleads a cheap rule in the rest stays."""
        first, colors = rng.below(self.cars), draft.facts.colors
        return self._draft(rng, {car: colors[car] for car in range(first - self.cars * 2 // 3, first)})

    def _draft(self, rng: Rng, kept: Mapping[int, int] | None = None) -> Draft:
        for _ in self.attempts():
            colors = [rng.below(self.colors) for _ in range(self.cars)]
            for car, color in (kept or {}).items():
                colors[car] = color
            best, order = best_order(colors, self.reach)
            if best < sum(one != other for one, other in pairwise(colors)):
                break
            kept = None
        reach = "1 place" if self.reach == 1 else f"{self.reach} places"
        return Draft(
            question=(
                "Cars wait to be painted, and car n is now in place n. Put them in a new order, in which no car is "
                f"more than {reach} from where it is now. A color change happens between any two "
                "neighbouring cars of different colors. Make as few changes as possible. Any best order is accepted."
                f"\n\n{listed(f'{car} {_COLORS[color]}' for car, color in enumerate(colors, 1))}\n\n"
                "Answer with the cars' numbers in the new order."
            ),
            identity=(colors, self.reach),
            answer=listed(order),
            verifier=CarPaintingChecker(colors, self.reach, best),
            measure=self.cars * self.reach,
            facts=Line(colors, self.reach),
        )
