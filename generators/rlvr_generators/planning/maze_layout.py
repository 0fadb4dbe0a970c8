"""Build a maze around a path with an exact number of moves and bends."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from math import isqrt
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.corridors import Corridors
from rlvr_generators.planning.pictures import least_picture
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.planning.maze import greed_arrives
from rlvr_generators.symmetry import random_turn
from rlvr_generators.task import Task
from rlvr_verifiers.rules.planning.board import WALL

_CLOCKWISE = ("up", "right", "down", "left")
_LARGEST = 201
_MOST_MAZES_TRIED = 80
_PATHS_TRIED_FOR_A_DETOUR = 12


@dataclass(frozen=True)
class MazeLayout(Task):
    """There is exactly one shortest path. Loops make longer routes beside it."""

    revision = 2
    measure_name = "moves on the shortest path"
    split_namespace = "maze"
    levels = LevelTable(
        moves=(2, 3, 5, 8, 13, 22, 30, 42, 60, 90, 120, 150, 180),
        bends=(1, 1, 2, 3, 5, 9, 12, 17, 24, 36, 48, 60, 72),
        loops=(0, 0, 0, 1, 3, 6, 8, 10, 13, 18, 22, 26, 30),
        detour=lambda level: level >= 2,
    )

    moves: int = knob("moves on the shortest path", low=1, high=200)
    bends: int = knob("changes of direction on that path", low=0, high=199)
    size: int | None = knob("rows and columns; unset, it fits the path", low=3, high=_LARGEST, default=None)
    loops: int = knob("walls opened to make longer routes, at most", low=0, high=50, default=0)
    detour: bool = knob("the path leads away from the goal somewhere, if its bends allow", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        moves = given.get("moves", max(self.moves, given.get("bends", 0) + 1))
        return {"moves": moves, "bends": self.bends * moves // self.moves}

    def validate(self) -> None:
        if self.bends >= self.moves:
            raise ValueError(f"bends must be fewer than moves ({self.moves})")
        if self.moves > (self.side - 1) * (self.bends + 1) or 3 * self.moves > 2 * self.side**2:
            raise ValueError(f"a path of {self.moves} moves and {self.bends} bends does not fit size {self.side}")

    @cached_property
    def side(self) -> int:
        run = -(-self.moves // (self.bends + 1))
        staircase = self.bends**2 // self.moves + 4  # Many bends leave no room to turn back.
        return self.size or min(_LARGEST, max(5, isqrt(8 * self.moves), min(3 * run, self.moves + 1), staircase))

    @property
    def credit_floor(self) -> float:
        """About how far a greedy walk gets before a fork misleads it. Small mazes pay for every right move."""
        return 0.4 if self.moves >= 10 else 0.0

    def invariant(self, identity: Any) -> object:
        """A maze walked from its goal to its start is the same maze."""
        return least_picture("".join(identity).replace("S", "G"))

    def disguise(self, identity: Any, rng: Rng) -> object:
        ends = str.maketrans("SG", rng.choice(("SG", "GS")))
        return ["".join(row).translate(ends) for row in random_turn(identity, rng)]

    def layout(self, rng: Rng) -> tuple[list[str], list[str]]:
        """The maze's rows, and the moves that solve it. One with loops is drawn again if a cheap rule solves it."""
        for _ in range(min(1 + 2 * self.loops**2, _MOST_MAZES_TRIED)):
            rows, moves = self.any_layout(rng)
            if not (self.loops and greed_arrives(rows, len(moves), rng)):
                break
        return rows, moves

    def any_layout(self, rng: Rng, secluded: bool = False) -> tuple[list[str], list[str]]:
        """If `secluded`, the start and the goal are dead ends, and a loop often goes round one of them."""
        side, width = self.side, self.side + 2
        rows, columns = self._route(rng)
        top = min(rows) - 1 - rng.below(side - max(rows) + min(rows))
        left = min(columns) - 1 - rng.below(side - max(columns) + min(columns))
        path = [(row - top) * width + column - left for row, column in zip(rows, columns, strict=True)]
        corridors = Corridors(side, path)
        straight = 1 - (self.bends + 1) / (self.moves + 1)
        corridors.carve_dead_ends(rng, 1 + self.moves // 3, straight, from_ends=not secluded)
        corridors.join_dead_ends(rng, self.loops, encircling=secluded)
        symbols = [WALL] * width**2
        for cell in corridors.fork_of:
            symbols[cell] = "."
        symbols[path[0]], symbols[path[-1]] = "S", "G"
        names = dict(zip(corridors.steps, _CLOCKWISE, strict=True))
        return (
            ["".join(symbols[start : start + side]) for start in range(width + 1, width * (side + 1), width)],
            [names[after - before] for before, after in pairwise(path)],
        )

    def _route(self, rng: Rng) -> tuple[list[int], list[int]]:
        """The row and the column of each cell on the path."""
        stride, paths = self._stride, filter(None, (self._path(rng) for _ in self.attempts(4_000)))
        for path in islice(paths, _PATHS_TRIED_FOR_A_DETOUR if self.detour and self.bends > 1 else 1):
            rows, columns = [cell // stride for cell in path], [cell % stride for cell in path]
            if abs(rows[0] - rows[-1]) + abs(columns[0] - columns[-1]) < self.moves:
                break
        return rows, columns

    @cached_property
    def _stride(self) -> int:
        """Cells are numbered along the rows of a plane so wide that no path wraps around."""
        return 4 * (self.side + self.moves)

    @cached_property
    def _steps(self) -> tuple[int, ...]:
        return (-self._stride, 1, self._stride, -1)

    def _path(self, rng: Rng) -> list[int] | None:
        """Cut the moves into straight runs, then search for turns that keep the path from touching itself."""
        cuts = [0, *sorted(rng.sample(range(1, self.moves), self.bends)), self.moves]
        runs = [end - start for start, end in pairwise(cuts)]
        steps, stride, side = self._steps, self._stride, self.side
        start = stride // 2 * (stride + 1)
        path, occupied = [start], {start}
        budget = 10 * len(runs)

        def extend(run: int, heading: int, rows: tuple[int, int], columns: tuple[int, int]) -> bool:
            nonlocal budget
            budget -= 1
            step, across = steps[heading], steps[heading - 1]
            cells = range(path[-1] + step, path[-1] + step * (runs[run] + 1), step)
            row, column = divmod(cells[-1], stride)
            rows = min(rows[0], row), max(rows[1], row)
            columns = min(columns[0], column), max(columns[1], column)
            if budget < 0 or rows[1] - rows[0] >= side or columns[1] - columns[0] >= side:
                return False
            for cell in cells:
                if cell + step in occupied or cell + across in occupied or cell - across in occupied:
                    return False
            path.extend(cells)
            occupied.update(cells)
            if run + 1 == len(runs):
                return True
            for turn in (1, 3) if rng.chance(0.5) else (3, 1):
                if extend(run + 1, (heading + turn) % 4, rows, columns):
                    return True
            del path[-len(cells) :]
            occupied.difference_update(cells)
            return False

        middle = (stride // 2, stride // 2)
        return path if extend(0, rng.below(4), middle, middle) else None
