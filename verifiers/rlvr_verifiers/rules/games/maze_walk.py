"""A maze that is walked in turns."""

from dataclasses import dataclass

from rlvr_verifiers.reading.moves import read_moves
from rlvr_verifiers.rules.planning.board import WALL, Cell, neighbour
from rlvr_verifiers.rules.planning.maze import MazeChecker
from rlvr_verifiers.verdict import Wrong

MAX_SIGHT = 10


@dataclass(frozen=True)
class MazeWalkChecker(MazeChecker):
    """Any walk counts that ends on the goal within the turns."""

    kind = "maze_walk"
    is_game = True
    optional_fields = ("question", "direct")

    max_turns: int
    sight: int
    direct: bool = False
    """Whether partial credit is only for the moves that keep to the shortest path from the start."""

    def validate(self) -> None:
        super().validate()
        if self.max_turns < self.distance[self.start] or not 1 <= self.sight <= MAX_SIGHT:
            raise ValueError(f"max_turns must allow for the path, and sight must be from 1 to {MAX_SIGHT}")

    def check(self, answer: str) -> bool:
        moves = read_moves(answer)
        if len(moves) > self.max_turns:
            raise Wrong(f"The walk takes more than {self.max_turns} turns.")
        cell = self.start
        for number, move in enumerate(moves, 1):
            if (cell := neighbour(cell, move)) not in self.floor:
                raise Wrong(f"Move {number} ({move}) hits a wall or leaves the maze.")
        if self.distance[cell] and self.direct:
            return super().check(answer)
        if self.distance[cell]:
            raise Wrong("The walk did not reach the goal.", 1 - self.distance[cell] / self.distance[self.start])
        return True

    def view(self, walker: Cell) -> str:
        """The square around the walker. Beyond the edge, everything looks like wall."""
        span = range(-self.sight, self.sight + 1)
        lines = [[(walker[0] + down, walker[1] + right) for right in span] for down in span]
        return "\n".join(" ".join(self._seen(cell, walker) for cell in line) for line in lines)

    def _seen(self, cell: Cell, walker: Cell) -> str:
        if cell == walker:
            return "@"
        return self.rows[cell[0]][cell[1]] if cell in self.floor else WALL
