"""Carve the rest of a maze around its path.

Cells are numbered along the rows of the maze with a border of wall around it.
"""

from collections import deque
from collections.abc import Iterator
from functools import cache
from itertools import islice

from rlvr_generators.rng import Rng

_CLOSED_TO_CARVING = 8
"""More than any count of neighbours."""


class Corridors:
    def __init__(self, side: int, path: list[int]) -> None:
        self.width, self.path = side + 2, path
        self.steps = (-self.width, 1, self.width, -1)
        self.fork_of: dict[int, int] = {}
        """For each open cell, after how many moves its corridor leaves the path."""
        self._touching = list(_border(side))
        """For each wall, the open cells beside it."""
        for moves, cell in enumerate(path):
            self._open(cell, moves)

    def carve_dead_ends(self, rng: Rng, at_once: int, straight: float, from_ends: bool) -> None:
        """Several grow by turns, so that many forks lead far. They go `straight` on as often as the path does."""
        touching, steps, draw = self._touching, self.steps, rng.random
        roots = rng.shuffled(self.path if from_ends else self.path[1:-1])
        growing = deque([roots.pop()] for _ in range(at_once))
        while growing:
            corridor = growing.popleft()
            while corridor:
                end = corridor[-1]
                # A cell opens only beside exactly one open cell, so no loop forms.
                if options := [end + step for step in steps if touching[end + step] == 1]:
                    if len(options) > 1 and len(corridor) > 1 and (ahead := 2 * end - corridor[-2]) in options:
                        options.remove(ahead)
                        options = [ahead] if draw() < straight else options
                    corridor.append(options[int(draw() * len(options))])
                    self._open(corridor[-1], self.fork_of[end])
                    growing.append(corridor)
                    break
                corridor.pop()
                if not corridor and roots:
                    corridor.append(roots.pop())

    def join_dead_ends(self, rng: Rng, loops: int, encircling: bool) -> None:
        """Open up to `loops` walls between corridors of different forks. Each new route is longer than the path.

        If `encircling`, one loop goes round the start or the goal where it can, so that no wall leads between them.
        """
        if not loops:
            return
        from_start, from_goal = (self._spread({end: 0}, end) for end in (self.path[0], self.path[-1]))
        joined = set()
        walls = rng.shuffled(cell for cell, count in enumerate(self._touching) if count == 2)
        if encircling:
            walls = [*islice(self._between_left_and_right(walls), 2), *walls]
        for wall in walls:
            sides = [wall + step for step in self.steps if wall + step in self.fork_of]
            forks = frozenset(self.fork_of[cell] for cell in sides)
            if len(sides) != 2 or len(forks) != 2 or forks in joined:
                continue
            if min(from_start[cell] for cell in sides) + 2 + min(from_goal[cell] for cell in sides) >= len(self.path):
                self._open(wall, min(forks))
                joined.add(forks)
                if len(joined) == loops:
                    return
                for distances in (from_start, from_goal):
                    distances[wall] = 1 + min(distances[cell] for cell in sides)
                    self._spread(distances, wall)

    def _between_left_and_right(self, walls: list[int]) -> Iterator[int]:
        """The walls that part a corridor on the path's left from one on its right."""
        on_path, is_right = set(self.path), {}
        for before, cell, after in zip(self.path, self.path[1:], self.path[2:], strict=False):
            ahead, behind = self.steps.index(after - cell), self.steps.index(before - cell)
            for heading, step in enumerate(self.steps):
                if cell + step in self.fork_of and cell + step not in on_path:
                    is_right[cell + step] = (heading - ahead) % 4 < (behind - ahead) % 4
        for cell in self.fork_of:  # Each was opened after the one that it branches from.
            if cell not in on_path and cell not in is_right:
                is_right[cell] = any(is_right.get(cell + step) for step in self.steps)
        return (wall for wall in walls if {True, False} <= {is_right.get(wall + step) for step in self.steps})

    def _open(self, cell: int, fork: int) -> None:
        self.fork_of[cell] = fork
        touching = self._touching
        touching[cell] += _CLOSED_TO_CARVING
        touching[cell - 1] += 1
        touching[cell + 1] += 1
        touching[cell - self.width] += 1
        touching[cell + self.width] += 1

    def _spread(self, distances: dict[int, int], start: int) -> dict[int, int]:
        """Add or lower the distances of the cells that are best reached by way of `start`."""
        queue = [start]
        for cell in queue:
            further = distances[cell] + 1
            for step in self.steps:
                if cell + step in self.fork_of and distances.get(cell + step, further + 1) > further:
                    distances[cell + step] = further
                    queue.append(cell + step)
        return distances


@cache
def _border(side: int) -> tuple[int, ...]:
    edge = (_CLOSED_TO_CARVING,)
    return edge * (side + 2) + (edge + (0,) * side + edge) * side + edge * (side + 2)
