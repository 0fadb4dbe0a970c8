"""Puzzles that rearrange a square of tiles, made by playing backwards from the goal."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import product
from operator import itemgetter
from typing import Any, ClassVar

from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.rearrangements import disguised, least_rearrangement
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.tiles import Puzzle, Tiles, looking_ahead, strategies
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.planning.tiles import ShiftPuzzleChecker, SlidingPuzzleChecker, TilesChecker, TwiddleChecker
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class TilesTask(Task):
    revision = 2
    rules: ClassVar[type[TilesChecker[Any]]]
    has_gap: ClassVar[bool] = False
    wraps: ClassVar[bool] = False

    size: int = knob("rows and columns", low=3, high=8)
    moves: int = knob("moves in the scramble, and so in one solution", low=1, high=500)

    @abstractmethod
    def options(self) -> list[tuple[list[Any], str]]:
        """For each move, the moves that undo it, and its text."""

    @abstractmethod
    def wording(self) -> tuple[str, str]:
        """The rules, and how to write the answer."""

    def gap(self, one: int, other: int) -> int:
        return min(abs(one - other), self.size - abs(one - other)) if self.wraps else abs(one - other)

    def invariant(self, identity: Any) -> object:
        if self.moves == 1:  # All single moves can be alike, which would leave two splits with nothing.
            return identity
        return least_rearrangement(identity[0], identity[1], self.wraps)

    def disguise(self, identity: Any, rng: Rng) -> object:
        return disguised(identity[0], identity[1], self.wraps, rng)

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.moves_from, self.distances())

    def distances(self) -> list[list[int]]:
        places = list(product(range(self.size), repeat=2))
        return [[sum(map(self.gap, one, other)) for other in places] for one in places]

    def moves_from(self, tiles: Tiles) -> list[tuple[str, Tiles]]:
        """Each move, also when made twice or three times over, with the position that it leads to."""
        return [(text, rearrange(tiles)) for text, rearrange in self._rearrangements]

    @cached_property
    def _rearrangements(self) -> list[tuple[str, Any]]:
        cells = list(range(self.size**2))
        rules, found = self.rules(cells, cells), []
        for _, text in self.options():
            for times in (1, 2) if self.wraps else (1, 2, 3):
                after = reduce(rules.after, rules.read(text) * times, cells.copy())
                found.append((listed([text] * times), itemgetter(*after)))
        return found

    def generate(self, rng: Rng) -> Draft:
        # A goal in order, so that no puzzle is another with its tiles renamed.
        goal = list(range(1, self.size**2 + 1))
        if self.has_gap:
            goal.pop()
            goal.insert(rng.below(self.size**2), 0)
        rules, options = self.rules(goal, goal), self.options()
        tiles, seen, plan = goal, {tuple(goal)}, list[str]()

        def earlier_positions() -> Iterator[tuple[list[int], str]]:
            for undoing, text in rng.shuffled(options):
                with suppress(Wrong):
                    yield reduce(rules.after, undoing, list(tiles)), text

        for _ in range(self.moves):
            new = (step for step in earlier_positions() if tuple(step[0]) not in seen)
            # A walk that has boxed itself in goes through a known position.
            tiles, text = next(new, None) or next(step for step in earlier_positions() if step[0] != goal)
            seen.add(tuple(tiles))
            plan.insert(0, text)
        grid, (puzzle, request) = lattice(self.size), self.wording()
        start, end = (grid.drawn({cell: t for cell, t in enumerate(each, 1) if t}, "_") for each in (tiles, goal))
        homes = {tile: grid.place(cell) for cell, tile in enumerate(goal, 1)}
        return Draft(
            question=f"{puzzle}\n\nStart:\n{start}\n\nGoal:\n{end}\n\n{request} The plan need not be the shortest.",
            identity=(tiles, goal),
            answer=listed(plan),
            verifier=self.rules(tiles, goal),
            measure=sum(sum(map(self.gap, grid.place(cell), homes[t])) for cell, t in enumerate(tiles, 1) if t),
            worked_steps=[f"Play {move}." for move in plan],
            facts=Puzzle(tuple(tiles), tuple(goal)),
        )


@dataclass(frozen=True)
class SlidingPuzzle(TilesTask):
    """Slide tiles through the gap to reach a goal, as in the 8- and 15-puzzle. Any plan that works is accepted."""

    example = "U, L, ..."
    measure_name = "moves that any plan needs, at least"
    levels = LevelTable(size=(6, 3, 4, 4, 4, 5, 5, 5, 6, 6), moves=(4, 10, 13, 19, 30, 50, 80, 150, 150, 300))
    rules = SlidingPuzzleChecker
    has_gap = True

    def strategies(self) -> Sequence[Strategy]:
        play = partial(looking_ahead, self.moves_from, self.distances())
        return [*super().strategies(), Strategy("the best two moves, never undone", "greedy", play)]

    def moves_from(self, tiles: Tiles) -> list[tuple[str, Tiles]]:
        rules, found = self.rules(tiles, tiles), []
        for move in STEPS:
            with suppress(Wrong):
                found.append((move, tuple(rules.after(list(tiles), move))))
        return found

    def options(self) -> list[tuple[list[Any], str]]:
        names = {step: name for name, step in STEPS.items()}
        return [([names[-down, -right]], name[0].upper()) for name, (down, right) in STEPS.items()]

    def wording(self) -> tuple[str, str]:
        return (
            "Turn the start into the goal. The _ is a gap. A move takes the gap one cell up (U), down (D), left (L) "
            "or right (R), swapping it with the tile there. It may not leave the board.",
            "Answer with the gap's moves in order, separated by commas.",
        )


@dataclass(frozen=True)
class ShiftPuzzle(TilesTask):
    """Shift rows and columns round in a ring to reach a goal. Any plan that works is accepted."""

    example = "L2, U1, ..."
    measure_name = "steps between the tiles and their homes"
    levels = LevelTable(size=(4, 4, 5, 5, 5, 6, 6, 6, 7, 7), moves=(4, 5, 6, 10, 17, 16, 26, 60, 40, 100))
    rules = ShiftPuzzleChecker
    wraps = True

    def options(self) -> list[tuple[list[Any], str]]:
        lines = product(zip("lrud", "rldu", strict=True), range(1, self.size + 1))
        return [([(back, line)], f"{way.upper()}{line}") for (way, back), line in lines]

    def wording(self) -> tuple[str, str]:
        return (
            "Turn the start into the goal. A move shifts one row or column by one cell, and the tile that falls off "
            "comes back in at the other end. L2 shifts row 2 left and R2 shifts it right. U3 shifts column 3 up and "
            "D3 shifts it down. Rows count from 1 at the top, and columns from 1 at the left.",
            "Answer with the moves in order, separated by commas.",
        )


@dataclass(frozen=True)
class Twiddle(TilesTask):
    """Rotate 2 by 2 blocks to reach a goal. Any plan that works is accepted."""

    example = "(row, column), (row, column), ..."
    measure_name = "steps between the tiles and their homes"
    levels = LevelTable(size=(6, 4, 4, 5, 5, 5, 5, 6, 6, 7), moves=(3, 5, 7, 8, 13, 22, 36, 40, 64, 90))
    rules = TwiddleChecker

    def options(self) -> list[tuple[list[Any], str]]:
        return [([place] * 3, str(place)) for place in product(range(1, self.size), repeat=2)]

    def wording(self) -> tuple[str, str]:
        return (
            "Turn the start into the goal. A move rotates a block of 2 by 2 tiles a quarter turn clockwise, so that "
            "its top left tile goes to its top right. The block must lie wholly on the board, and is named by its top "
            f"left cell. {COORDINATES}",
            "Answer with the blocks in order, once for each quarter turn.",
        )
