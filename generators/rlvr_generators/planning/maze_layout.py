"""Build a maze around a path with an exact number of moves and bends."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import isqrt
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Task
from rlvr_verifiers.rules.planning.board import WALL

_CLOCKWISE = ("up", "right", "down", "left")
_LARGEST = 201


@dataclass(frozen=True)
class MazeLayout(Task):
    """The open cells form a tree, so there is exactly one shortest path."""

    measure_name = "moves on the shortest path"
    split_namespace = "maze"
    levels = LevelTable(
        moves=(2, 3, 5, 7, 10, 16, 24, 36, 56, 90, 120, 150, 180),
        bends=(1, 1, 2, 3, 4, 6, 10, 15, 23, 36, 48, 60, 72),
    )

    moves: int = knob("moves on the shortest path", low=1, high=200)
    bends: int = knob("changes of direction on that path", low=0, high=199)
    size: int | None = knob("rows and columns; unset, it fits the path", low=3, high=_LARGEST, default=None)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        moves = given.get("moves", max(self.moves, given.get("bends", 0) + 1))
        return {"moves": moves, "bends": self.bends * moves // self.moves}

    def validate(self) -> None:
        if self.bends >= self.moves:
            raise ValueError(f"bends must be fewer than moves ({self.moves})")
        if self.moves > (self.side - 1) * (self.bends + 1) or 3 * self.moves > 2 * self.side**2:
            raise ValueError(f"a path of {self.moves} moves and {self.bends} bends does not fit size {self.side}")

    @property
    def side(self) -> int:
        run = -(-self.moves // (self.bends + 1))
        staircase = self.bends**2 // self.moves + 4  # Many bends leave no room to turn back.
        return self.size or min(_LARGEST, max(5, isqrt(8 * self.moves), min(3 * run, self.moves + 1), staircase))

    def layout(self, rng: Rng) -> tuple[list[str], list[str]]:
        """The maze's rows, and the moves that solve it."""
        paths = (self._path(rng) for _ in self.attempts(300))
        path = next(path for path in paths if path)
        side, stride = self.side, self._stride
        rows, columns = [cell // stride for cell in path], [cell % stride for cell in path]
        top = min(rows) - rng.below(side - max(rows) + min(rows))
        left = min(columns) - rng.below(side - max(columns) + min(columns))
        lines = [range(row * stride + left, row * stride + left + side) for row in range(top, top + side)]
        symbols = dict.fromkeys(self._with_dead_ends(rng, path, lines), ".") | {path[0]: "S", path[-1]: "G"}
        names = dict(zip(self._steps, _CLOCKWISE, strict=True))
        return (
            ["".join([symbols.get(cell, WALL) for cell in line]) for line in lines],
            [names[after - before] for before, after in pairwise(path)],
        )

    @property
    def _stride(self) -> int:
        """Cells are numbered along the rows of a plane so wide that no path wraps around."""
        return 4 * (self.side + self.moves)

    @property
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
            cells = [path[-1] + step * count for count in range(1, runs[run] + 1)]
            row, column = divmod(cells[-1], stride)
            rows = min(rows[0], row), max(rows[1], row)
            columns = min(columns[0], column), max(columns[1], column)
            if budget < 0 or rows[1] - rows[0] >= side or columns[1] - columns[0] >= side:
                return False
            if any(not occupied.isdisjoint((cell + step, cell + across, cell - across)) for cell in cells):
                return False
            path.extend(cells)
            occupied.update(cells)
            turns = rng.shuffled([1, 3])
            if run + 1 == len(runs) or any(extend(run + 1, (heading + turn) % 4, rows, columns) for turn in turns):
                return True
            del path[-len(cells) :]
            occupied.difference_update(cells)
            return False

        middle = (stride // 2, stride // 2)
        return path if extend(0, rng.below(4), middle, middle) else None

    def _with_dead_ends(self, rng: Rng, path: list[int], lines: list[range]) -> set[int]:
        """Carve corridors off the path. A cell opens only beside exactly one open cell, so no loop forms."""
        steps, stride = self._steps, self._stride
        opened = set(path)
        untried = {cell for line in lines for cell in line} - opened
        growing = rng.shuffled(path)
        while growing:
            # Mostly the newest cell, which makes dead ends as long and winding as the path.
            index = -1 if rng.chance(0.85) else rng.below(len(growing))
            options = [growing[index] + step for step in steps if growing[index] + step in untried]
            if not options:
                del growing[index]
                continue
            cell = rng.choice(options)
            untried.remove(cell)
            if len(opened.intersection((cell - stride, cell + 1, cell + stride, cell - 1))) == 1:
                opened.add(cell)
                growing.append(cell)
        return opened
