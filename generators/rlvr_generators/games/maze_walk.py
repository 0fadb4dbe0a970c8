"""Maze, played in turns."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.planning.maze_layout import MazeLayout
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.games.maze_walk import MAX_SIGHT, MazeWalkChecker
from rlvr_verifiers.rules.planning.board import WALL


@dataclass(frozen=True)
class MazeWalk(MazeLayout):
    """Walk through a maze, one move a turn, with or without the map."""

    example = "MOVE"
    partial_credit = "the share of the distance to the goal that was covered"

    fog: bool = knob("hide the map, leaving only what is in sight", default=False)
    sight: int = knob("cells visible in each direction", low=1, high=MAX_SIGHT, default=2)
    max_turns: int | None = knob(
        "turns allowed; unset, enough for a few slips, or in fog for a full search", low=1, high=10_000, default=None
    )

    def validate(self) -> None:
        super().validate()
        if self.max_turns is not None and self.max_turns < self.moves:
            raise ValueError(f"max_turns must be at least moves ({self.moves})")

    def generate(self, rng: Rng) -> Draft:
        rows, moves = self.layout(rng)
        full_search = 2 * sum(symbol != WALL for row in rows for symbol in row)
        turns = self.max_turns or (full_search if self.fog else self.moves + 2 + self.moves // 4)
        walk = MazeWalkChecker(rows, turns, self.sight)
        scene = f"Fog hides the rest of the maze. You see:\n\n{walk.view(walk.start)}" if self.fog else drawn(rows)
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
        )
