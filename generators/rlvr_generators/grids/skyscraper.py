"""Skyscrapers, with clues that count the visible buildings or add up their heights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rlvr_generators.grids.latin import square
from rlvr_generators.grids.likeness import rows_of
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import PARTIAL_CREDIT, check_odds, deep_puzzle, each_matters, odds_knob
from rlvr_generators.grids.skyscraper_clauses import clauses, views
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.skyscraper import SIDES, STRATEGIES, Facts, Tally, by_fillings, network, visible
from rlvr_generators.symmetry import least_turn, random_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed

_LARGEST_WITH_MANY_CLUES, _MOSTLY = 8, 60
"""In a larger grid, proving uniqueness takes too long unless this percentage of the clues is hidden."""
_PATIENCE = 60
"""After so many tries, the clues of some side need not matter."""
_FEWEST_DEEP_CELLS = 49
_TRIES = 12
"""Before the deepest puzzle is taken."""
_HEADINGS = (
    "From the left, for each row from the top",
    "From the right, for each row from the top",
    "From the top, for each column from the left",
    "From the bottom, for each column from the left",
)


@dataclass(frozen=True)
class Skyscraper(Task):
    """Complete a Latin square of heights from how many buildings are visible. It has exactly one solution."""

    revision = 2
    default_format = "tags"
    example = "1 2 ...\n2 3 ...\n..."
    measure_name = "blanks"
    partial_credit = PARTIAL_CREDIT
    levels = LevelTable(
        size=(4, 4, 6, 7, 7, 8, 8, 9, 9, 10),
        given_percent=(55, 20, 0, 0, 0, 0, 0, 0, 0, 0),
        hidden_percent=(0, 0, 67, 72, 58, 75, 63, 78, 67, 80),
        odds=(1, 1, 1, 1, 1, 6, 7, 8, 10, 15),
    )

    clue: ClassVar[str] = "how many buildings are visible"
    tally: ClassVar[Tally] = len
    slow_tries: ClassVar[int] = 7
    """There are fewer where each is slow: in the largest grid, and in the next if it shows many clues."""

    size: int = knob("rows and columns", low=3, high=10)
    given_percent: int = knob("of the cells; more where one solution needs them", low=0, high=90)
    hidden_percent: int = knob("of the clues on each side", low=0, high=80, default=0)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        size, is_sparse = given.get("size", self.size), given.get("given_percent", self.given_percent) <= 33
        if given.get("size", 0) > _LARGEST_WITH_MANY_CLUES:
            hidden = max(self.hidden_percent, _MOSTLY)
        else:
            hidden = self.hidden_percent if size >= 6 and is_sparse else 0
        hidden = given.get("hidden_percent", hidden)
        if hidden < _MOSTLY:
            size = min(size, _LARGEST_WITH_MANY_CLUES)
        can_be_deep = size**2 >= _FEWEST_DEEP_CELLS and is_sparse and hidden >= 50
        return {"size": size, "hidden_percent": hidden, "odds": self.odds if can_be_deep else 1}

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, _FEWEST_DEEP_CELLS)
        if self.size > _LARGEST_WITH_MANY_CLUES and self.hidden_percent < _MOSTLY:
            raise ValueError(f"a size over {_LARGEST_WITH_MANY_CLUES} needs a hidden_percent of at least {_MOSTLY}")

    def generate(self, rng: Rng) -> Draft:
        size, shape = self.size, square(self.size)
        is_slow = size == 10 or (size == 9 and self.hidden_percent < 75)
        tries = self.slow_tries if is_slow else _TRIES
        facts, solution, floor = deep_puzzle(self._puzzle, network, self.odds, tries, rng, by_fillings)
        _, puzzle, clues, _ = facts
        note = "" if all(clues) else " A ? stands for a clue that is not given."
        sides = (
            f"{side}: {listed(clue or '?' for clue in seen)}"
            for side, seen in zip(_HEADINGS, shape.rows(clues), strict=True)
        )
        return Draft(
            question=(
                "Each cell of this grid holds a building. Replace each _ with a height, so that every row and every "
                f"column holds each height from 1 to {size} exactly once. Looking along a line from outside, a "
                f"building is visible if it is taller than all before it. Each clue gives {self.clue}.{note}\n\n"
                f"{shape.drawn(puzzle)}\n\n" + "\n".join(sides) + f"\n\n{WHOLE_GRID}"
            ),
            identity=(puzzle, clues),
            answer=shape.drawn(solution),
            verifier=shape.verifier(puzzle, solution),
            measure=puzzle.count(0),
            facts=facts,
            credit_floor=floor,
        )

    def _puzzle(self, rng: Rng) -> tuple[Facts, list[int]]:
        size, shape, tally = self.size, square(self.size), type(self).tally
        blanks = size**2 - size**2 * self.given_percent // 100
        for _ in range(_PATIENCE):
            solution = shape.filled(rng)
            clues = self._clues(rng, solution)
            clued = [view for view, clue in zip(views(shape), clues, strict=True) if clue]
            telling = self._telling(solution, clued) if self.hidden_percent else None
            puzzle = shape.blanked(rng, solution, blanks, clauses(shape, clues, tally), telling)
            facts = Facts(size, puzzle, clues, tally)
            # In a larger or deeper puzzle, the clues of a side seldom fail to matter.
            if not self.hidden_percent or size > 7 or self.odds > 1 or each_matters(network, facts, SIDES, rng):
                break
        return facts, solution

    def _telling(self, solution: list[int], clued: list[list[int]]) -> list[int]:
        """How much each cell would give away. Under counts, that is most for a tall building close to a clue."""
        nearness = [4] * len(solution)
        for view in clued:
            for depth, cell in enumerate(view):
                nearness[cell] += self.size - depth
        return [near * height for near, height in zip(nearness, solution, strict=True)]

    def _clues(self, rng: Rng, solution: list[int]) -> list[int]:
        """The most extreme ones of each side are hidden, since they would settle cells at a glance."""
        size, tally = self.size, type(self).tally
        clues = [tally(visible(solution[cell] for cell in view)) for view in views(square(size))]
        usual = sorted(clues)[len(clues) // 2]
        for start in range(0, len(clues), size):
            side = sorted(rng.shuffled(range(start, start + size)), key=lambda view: -abs(clues[view] - usual))
            for view in side[: size * self.hidden_percent // 100]:
                clues[view] = 0
        return clues

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The clues and the places of the givens, each turned by itself."""
        puzzle, clues = identity
        return least_turn(_framed([0] * len(puzzle), clues)), least_turn(rows_of(list(map(bool, puzzle))))

    def disguise(self, identity: Any, rng: Rng) -> object:
        top, *rows, bottom = random_turn(_framed(*identity), rng)
        clues = [*(row[0] for row in rows), *(row[-1] for row in rows), *top[1:-1], *bottom[1:-1]]
        return [height for row in rows for height in row[1:-1]], clues


@dataclass(frozen=True)
class SumSkyscraper(Skyscraper):
    """Complete a Latin square of heights from the sums of the visible ones. It has exactly one solution."""

    clue = "the sum of the heights of the visible buildings"
    tally = sum
    slow_tries = 4
    # A sum tells more than a count, so the same depth takes a larger grid.
    levels = LevelTable(
        size=(4, 4, 6, 7, 7, 9, 9, 9, 10, 10),
        given_percent=(55, 20, 0, 0, 0, 29, 0, 0, 33, 0),
        hidden_percent=(0, 0, 67, 72, 58, 78, 78, 67, 80, 80),
        odds=(1, 1, 1, 1, 1, 7, 8, 8, 8, 11),
    )

    def _telling(self, solution: list[int], clued: list[list[int]]) -> list[int]:
        """Under sums, it is most for a building that a clue counts."""
        telling = [0] * len(solution)
        for view in clued:
            seen = visible(solution[cell] for cell in view)
            for cell in view:
                telling[cell] += 3 if solution[cell] in seen else 1
        return telling


def _framed(puzzle: Sequence[int], clues: Sequence[int]) -> list[list[int]]:
    """The grid with each clue at the end of its line."""
    left, right, top, bottom = rows_of(clues, len(clues) // 4)
    rows = [[first, *row, last] for first, row, last in zip(left, rows_of(puzzle), right, strict=True)]
    return [[0, *top, 0], *rows, [0, *bottom, 0]]
