"""Maze, graded as in Ariadne."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from rlvr_generators.planning.maze_layout import MazeLayout
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.maze import strategies
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn, listed
from rlvr_verifiers.rules.planning.maze import MazeChecker


@dataclass(frozen=True)
class Maze(MazeLayout):
    """Give the shortest path through a maze."""

    example = "up, left, ..."
    partial_credit = "the share of the path that is right from the start, above 0.4 if it has 10 moves or more"

    def strategies(self) -> Sequence[Strategy]:
        return strategies()

    def generate(self, rng: Rng) -> Draft:
        rows, moves = self.layout(rng)
        return Draft(
            question=(
                "Find the shortest path from S to G in this maze. # is a wall and . is open floor. A move goes "
                "one cell up, down, left or right, and may not enter a wall or leave the grid.\n\n"
                f"{drawn(rows)}\n\nAnswer with every move in order, separated by commas."
            ),
            identity=rows,
            answer=listed(moves),
            verifier=MazeChecker(rows),
            measure=len(moves),
            worked_steps=[f"Go {len(list(run))} {move}." for move, run in groupby(moves)],
            facts=rows,
            credit_floor=self.credit_floor,
        )
