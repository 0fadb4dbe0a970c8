"""Mazes: any shortest path is right."""

from dataclasses import dataclass
from functools import cached_property

from rlvr_verifiers.reading.moves import STEPS, read_moves
from rlvr_verifiers.rules.planning.board import Board, Cell, neighbour
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class MazeChecker(Board):
    kind = "maze"

    @cached_property
    def start(self) -> Cell:
        return self.find_one("S")

    @cached_property
    def distance(self) -> dict[Cell, int]:
        """Moves to the goal, from each cell that can reach it."""
        queue = [self.find_one("G")]
        distance = {queue[0]: 0}
        for cell in queue:
            for move in STEPS:
                if (near := neighbour(cell, move)) in self.floor and near not in distance:
                    distance[near] = distance[cell] + 1
                    queue.append(near)
        return distance

    def validate(self) -> None:
        if self.start not in self.distance:
            raise ValueError("the goal cannot be reached")

    def check(self, answer: str) -> bool:
        moves = read_moves(answer)
        cell, shortest = self.start, self.distance[self.start]
        for done, move in enumerate(moves):
            cell = neighbour(cell, move)
            credit = done / max(shortest, len(moves))
            if cell not in self.floor:
                raise Wrong(f"Move {done + 1} ({move}) hits a wall or leaves the maze.", credit)
            if self.distance[cell] != shortest - done - 1:
                raise Wrong(f"Move {done + 1} ({move}) is not on a shortest path.", credit)
        if len(moves) < shortest:
            raise Wrong("The path stops before the goal.", len(moves) / shortest)
        return True
