"""Skyscrapers, with clues that count the visible buildings or add up their heights."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar

from rlvr_generators.grids.latin import Square, square
from rlvr_generators.grids.likeness import rows_of
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.odds import (
    PARTIAL_CREDIT,
    cheap_credit,
    check_odds,
    each_matters,
    eased,
    implied_odds,
    odds_knob,
)
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.skyscraper import SIDES, STRATEGIES, Facts, Tally, network, visible
from rlvr_generators.symmetry import least_turn, random_turn
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause
from rlvr_generators.wording import listed

_LARGEST_WITH_MANY_CLUES, _MOSTLY = 8, 60
"""In a larger grid, proving uniqueness takes too long unless this percentage of the clues is hidden."""
_PATIENCE = 60
"""After so many tries, the clues of some side need not matter."""
_TRIES_AT_SIZE_TEN = 7
"""Before the odds are eased. The time of a try grows with about the fifth power of the size."""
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
        hidden_percent=(0, 0, 67, 72, 58, 75, 63, 78, 67, 70),
        odds=(1, 1, 1, 1, 1, 5, 6, 7, 9, 14),
    )

    clue: ClassVar[str] = "how many buildings are visible"
    tally: ClassVar[Tally] = len

    size: int = knob("rows and columns", low=3, high=10)
    given_percent: int = knob("of the cells; more where one solution needs them", low=0, high=90)
    hidden_percent: int = knob("of the clues on each side", low=0, high=80, default=0)
    odds: int = odds_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        if given.get("size", 0) > _LARGEST_WITH_MANY_CLUES:
            hidden = given.get("hidden_percent", max(self.hidden_percent, _MOSTLY))
        else:
            hidden = given.get(
                "hidden_percent", 0 if "size" in given or "given_percent" in given else self.hidden_percent
            )
        size = self.size if hidden >= _MOSTLY else min(self.size, _LARGEST_WITH_MANY_CLUES)
        return {"size": size, "hidden_percent": hidden} | implied_odds(self.odds, given)

    def validate(self) -> None:
        check_odds(self.odds, self.size**2, fewest=49)
        if self.size > _LARGEST_WITH_MANY_CLUES and self.hidden_percent < _MOSTLY:
            raise ValueError(f"a size over {_LARGEST_WITH_MANY_CLUES} needs a hidden_percent of at least {_MOSTLY}")

    def generate(self, rng: Rng) -> Draft:
        size, shape, tally = self.size, square(self.size), type(self).tally
        for attempt in self.attempts():
            solution = shape.filled(rng)
            clues = self._clues(rng, solution)
            blanks = size**2 - size**2 * self.given_percent // 100
            rank = partial(self._blanking_rank, solution) if self.hidden_percent else None
            puzzle = shape.blanked(rng, solution, blanks, _clauses(shape, clues, tally), rank)
            facts = Facts(size, puzzle, clues, tally)
            # In a larger grid, the clues of a side seldom fail to matter.
            if (
                self.hidden_percent
                and size <= 7
                and attempt < _PATIENCE
                and not each_matters(network, facts, SIDES, rng)
            ):
                continue
            odds = eased(self.odds, attempt, patience=_TRIES_AT_SIZE_TEN * 10**5 // size**5)
            if (floor := cheap_credit(network, facts, solution, odds, rng)) < 1:
                break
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

    def _blanking_rank(self, solution: list[int], cell: int) -> int:
        """Tall buildings go first, since under counts a given one tells far more than a low one."""
        return -solution[cell]

    def _clues(self, rng: Rng, solution: list[int]) -> list[int]:
        """The most extreme ones of each side are hidden, since they would settle cells at a glance."""
        size, tally = self.size, type(self).tally
        clues = [tally(visible(solution[cell] for cell in view)) for view in _views(square(size))]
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
    # A sum tells more than a count, so the same depth takes a larger grid.
    levels = LevelTable(
        size=(4, 4, 6, 7, 7, 8, 9, 9, 10, 10),
        given_percent=(55, 20, 0, 0, 0, 0, 0, 0, 0, 0),
        hidden_percent=(0, 0, 67, 72, 58, 75, 78, 67, 80, 70),
        odds=(1, 1, 1, 1, 1, 5, 5, 5, 6, 9),
    )

    def _blanking_rank(self, solution: list[int], cell: int) -> int:
        """Buildings near the edge go first, since under sums they tell the most."""
        return min(min(place, self.size - 1 - place) for place in divmod(cell, self.size))


def _framed(puzzle: Sequence[int], clues: Sequence[int]) -> list[list[int]]:
    """The grid with each clue at the end of its line."""
    left, right, top, bottom = rows_of(clues, len(clues) // 4)
    rows = [[first, *row, last] for first, row, last in zip(left, rows_of(puzzle), right, strict=True)]
    return [[0, *top, 0], *rows, [0, *bottom, 0]]


def _clauses(shape: Square, clues: list[int], tally: Tally) -> Iterator[Clause]:
    for view, clue in enumerate(clues):
        if clue:
            yield from _visibility(shape, view)
            yield from _totalling(shape, view, clue, tally)


def _views(shape: Square) -> list[list[int]]:
    rows, columns = shape.groups[: shape.size], shape.groups[shape.size :]
    return [line[::way] for lines in (rows, columns) for way in (1, -1) for line in lines]


def _visible(shape: Square, view: int, height: int) -> int:
    return shape.size**3 + view * shape.size + height


@cache
def _visibility(shape: Square, index: int) -> list[Clause]:
    clauses: list[Clause] = []
    view = _views(shape)[index]
    for height in range(1, shape.size):
        is_seen, taller = _visible(shape, index, height), range(height + 1, shape.size + 1)
        for depth, cell in enumerate(view):
            hiders = [shape.variable(other, more) for other in view[:depth] for more in taller]
            clauses.append([-shape.variable(cell, height), is_seen, *hiders])
            in_front = [shape.variable(other, height) for other in view[:depth]]
            clauses += [[-is_seen, -shape.variable(cell, more), *in_front] for more in taller]
    return clauses


@cache
def _totalling(shape: Square, view: int, clue: int, tally: Tally) -> list[Clause]:
    """Rules out each shortest run of choices, from the tallest down, after which the clue cannot be met."""

    def dead_ends(height: int, left: int) -> list[list[int]]:
        if not 0 <= left <= tally(set(range(1, height + 1))):
            return [[]]
        is_seen = _visible(shape, view, height)
        ways = ((is_seen, left), (-is_seen, left - tally({height}))) if height else ()
        return [[literal, *rest] for literal, then in ways for rest in dead_ends(height - 1, then)]

    return list(dead_ends(shape.size - 1, clue - tally({shape.size})))
