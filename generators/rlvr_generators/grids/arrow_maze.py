"""Arrow mazes."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.sifting import SearchTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.arrow_maze import ArrowMazePuzzle
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.symmetry import least_turn, turns
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn
from rlvr_verifiers.rules.grids.arrow_maze import DIRECTIONS, ArrowMazeChecker

_COMPASS = (("NW", "N", "NE"), ("W", "_", "E"), ("SW", "S", "SE"))


@dataclass(frozen=True)
class ArrowMaze(SearchTask):
    """Fill the blanks with arrows so that the rays from each number total it. Any such filling is accepted."""

    default_format = "tags"
    example = "3 E ...\nS SE ...\n..."
    measure_name = "blanks"
    puzzle_type = ArrowMazePuzzle
    strong_guesses = (Player.by_pull, Player.best_of_fewest, Player.by_hunch, Player.looking_ahead) * 2
    levels = LevelTable(
        size=(3, 4, 4, 5, 6, 9, 10, 11, 12, 13),
        given_percent=(45, 40, 0, 0, 0, 0, 0, 0, 0, 0),
        foiled_guessers=(0, 0, 0, 1, 3, 12, 12, 12, 12, 12),
    )

    size: int = knob("rows and columns", low=3, high=20)
    given_percent: int = knob("of the arrows", low=0, high=70)

    def attempt(self, rng: Rng) -> Draft:
        grid, numbers, arrows = lattice(self.size), dict[int, int](), dict[int, str]()
        tips: dict[tuple[int, str], int] = {}

        def extended(source: int, name: str) -> bool:
            cell = grid.moved(tips[source, name], *DIRECTIONS[name])
            if fits := bool(cell) and cell not in numbers and cell not in arrows:
                arrows[cell], tips[source, name] = name, cell
                numbers[source] += 1
            return fits

        for source in rng.shuffled(grid.cells):
            if source not in arrows:
                numbers[source] = 0
                for name in DIRECTIONS:
                    tips[source, name] = source
                    all(extended(source, name) for _ in range(self._ray_length(rng)))
        for cell in [cell for cell, count in numbers.items() if not count]:  # A ray takes it over, if one can.
            del numbers[cell]
            near = (ray for ray, tip in tips.items() if tip in grid.around[cell] and numbers.get(ray[0]))
            if not any(extended(*ray) for ray in near if grid.moved(tips[ray], *DIRECTIONS[ray[1]]) == cell):
                numbers[cell] = 0
        given = rng.sample(sorted(arrows), len(arrows) * self.given_percent // 100)
        rows = grid.table({cell: str(n) for cell, n in numbers.items()} | {cell: arrows[cell] for cell in given}, "_")
        return Draft(
            question=(
                "Replace each _ with an arrow: N, NE, E, SE, S, SW, W or NW, where N points up and E points right. "
                "From each number, a ray runs in each of the eight directions, over the unbroken line of arrows "
                "that begins beside the number and points that way; it may be empty. The lengths of a number's rays "
                "must add up to the number, and every arrow must lie on a ray. Any valid filling is accepted.\n\n"
                f"{drawn(rows)}\n\n{WHOLE_GRID} Keep the numbers in it."
            ),
            identity=(rows, []),
            answer=grid.drawn({**numbers, **arrows}),
            verifier=ArrowMazeChecker(rows),
            measure=len(arrows) - len(given),
            facts=ArrowMazePuzzle(grid, numbers, {cell: arrows[cell] for cell in given}),
        )

    def _ray_length(self, rng: Rng) -> int:
        if self.foiled_guessers and rng.chance(0.55):  # Or else the largest numbers would take all that is near them.
            return 0
        return rng.below(self.size // 2 + 2)

    def invariant(self, identity: Any) -> object:
        return least_turn([["arrow" if entry in DIRECTIONS else entry for entry in row] for row in identity[0]])

    def disguise(self, identity: Any, rng: Rng) -> object:
        rows, compass = rng.choice(list(zip(turns(identity[0]), turns(_COMPASS), strict=True)))
        names = dict(zip(chain(*compass), chain(*_COMPASS), strict=True))
        return [[names.get(entry, entry) for entry in row] for row in rows], []
