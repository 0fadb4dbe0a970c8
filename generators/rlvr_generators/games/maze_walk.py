"""Maze, played in turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.planning.maze_layout import MazeLayout
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.games.maze_walk import (
    a_wall_leads_to,
    cells_in_sight_of_the_goal,
    chance_of_wandering_to,
    strategies,
)
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.reading.moves import STEPS
from rlvr_verifiers.rules.games.maze_walk import MAX_SIGHT, MazeWalkChecker
from rlvr_verifiers.rules.planning.board import neighbour
from rlvr_verifiers.rules.planning.maze import MazeChecker

_MOST_MAZES_IN_FOG, _MAZES_FOR_EACH_MOVE = 110, 5
_LOW_CHANCE = 0.07
_LONG_WALK = 20
_FLOOR_IN_FOG = 0.6
"""The turns for a full search let a random walk end this far along quite often."""


@dataclass(frozen=True)
class MazeWalk(MazeLayout):
    """Walk through a maze, one move a turn, with or without the map."""

    example = "MOVE"
    partial_credit = (
        "the share of the distance to the goal that was covered (with the map, from level 5, along the shortest path), "
        "above 0.4 (0.6 in fog) from 10 moves"
    )

    fog: bool = knob("hide the map, leaving only what is in sight", default=False)
    sight: int = knob("cells visible in each direction", low=1, high=MAX_SIGHT, default=2)
    max_turns: int | None = knob(
        "turns allowed; unset, enough for a slip or a few, or in fog for a full search",
        low=1,
        high=10_000,
        default=None,
    )

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The long path of a preset with loops shrinks to fit the turns that are given."""
        if self.loops and "moves" not in given and (given.get("max_turns") or self.moves) < self.moves:
            given = {**given, "moves": given["max_turns"]}
        return super().implied_knobs(given)

    def validate(self) -> None:
        super().validate()
        if self.max_turns is not None and self.max_turns < self.moves:
            raise ValueError(f"max_turns must be at least moves ({self.moves})")

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self.fog)

    def generate(self, rng: Rng) -> Draft:
        rows, moves = self._layout_for_fog(rng) if self.fog and self.loops else self.layout(rng)
        must_search = self.fog and not (self.detour and self._is_in_sight(moves))
        turns = self.max_turns or (self._full_search(MazeChecker(rows)) if must_search else self._with_slips)
        walk = MazeWalkChecker(rows, turns, self.sight, direct=self._is_tight and not (self.fog or self.max_turns))
        view = walk.view(walk.start) if self.fog else drawn(rows)
        scene = f"Fog hides the rest of the maze. You see:\n\n{view}" if self.fog else view
        return Draft(
            question=(
                f"Walk from S to G in a maze, within {turns} turns. # is a wall and . is open floor. Each turn, "
                "make one move: up, down, left or right. You cannot enter a wall or leave the grid, and an "
                "invalid move still costs a turn. After each move you see the cells around you, with you as @ "
                f"in the middle.\n\n{scene}"
            ),
            identity=rows,
            answer=listed(moves),
            verifier=walk,
            measure=len(moves),
            facts=view.replace(" ", "").splitlines(),
            credit_floor=_FLOOR_IN_FOG if self.fog and self.credit_floor else self.credit_floor,
        )

    def _layout_for_fog(self, rng: Rng) -> tuple[list[str], list[str]]:
        """There is time to follow a wall all the way round, so only a loop can defeat that.

        Of the mazes where one does, it takes the one in which a random walk is least likely to sight the goal.
        """
        found = []
        for _ in range(min(_MOST_MAZES_IN_FOG, _MAZES_FOR_EACH_MOVE * self.moves)):
            layout = self.any_layout(rng, secluded=self.moves > 2)
            maze = MazeChecker(layout[0])
            targets = cells_in_sight_of_the_goal(maze, self.sight)
            if not a_wall_leads_to(targets, maze):
                found.append((chance_of_wandering_to(targets, maze, self._full_search(maze), rng), layout))
                if found[-1][0] <= _LOW_CHANCE:
                    break
        return min(found)[1] if found else layout

    @property
    def _is_tight(self) -> bool:
        return bool(self.loops) and self.moves >= _LONG_WALK

    @property
    def _with_slips(self) -> int:
        """A long walk has one spare turn, since any more would pay for the longer routes that loops make."""
        if self._is_tight:
            return self.moves + 1
        return self.moves + 2 + self.moves // 4

    def _is_in_sight(self, moves: list[str]) -> bool:
        path = accumulate(moves, neighbour, initial=(0, 0))
        return all(max(abs(row), abs(column)) <= self.sight for row, column in path)

    def _full_search(self, maze: MazeChecker) -> int:
        """Turns that suffice for a depth-first search in any order, if it skips the dead ends that it can see into."""
        cells, ends = set(maze.floor), maze.find("SG")
        for _ in range(self.sight - 1):
            cells -= {cell for cell in cells - ends if sum(neighbour(cell, move) in cells for move in STEPS) == 1}
        # Each cell is entered and left once, except that the way to the goal is not walked back.
        return max(self._with_slips, 2 * (len(cells) - 1) - self.moves)
