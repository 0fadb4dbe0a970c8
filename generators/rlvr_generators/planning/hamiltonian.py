"""Hamiltonian paths and cycles."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.graphs import Edge, with_random_edges
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.hamiltonian import HamiltonianChecker


@dataclass(frozen=True)
class HamiltonianPath(Task):
    """Find a path through every vertex of a sparse graph that hides one. Any such path is accepted."""

    example = "3, 1, 4, ..."
    measure_name = "edges beyond the planted ones"
    levels = LevelTable(
        vertices=(6, 8, 12, 15, 19, 24, 32, 44, 66, 100),
        extra_percent=(25, 30, 34, 36, 40, 44, 48, 50, 50, 50),
    )

    closed: ClassVar[bool] = False

    vertices: int = knob("vertices", low=5, high=500)
    extra_percent: int = knob("further edges for every 100 vertices", low=0, high=150)

    def generate(self, rng: Rng) -> Draft:
        extra = -(-self.vertices * self.extra_percent // 100)
        for _ in self.attempts():
            order = rng.shuffled(range(1, self.vertices + 1))
            planted = list(pairwise(order + order[: self.closed]))
            edges = with_random_edges(rng, self.vertices, planted, len(planted) + extra)
            if self.vertices < 10 or not extra or not self._greedy_succeeds(edges):
                break
        goal = "a cycle that visits every vertex exactly once and returns to its start"
        goal = goal if self.closed else "a path that visits every vertex exactly once"
        return Draft(
            question=(
                f"A graph has vertices 1 to {self.vertices}. Its edges run both ways. Find {goal}. It may start "
                f"anywhere, and any such route is accepted.\n\nEdges: {listed(f'{a}-{b}' for a, b in edges)}\n\n"
                "Answer with the vertices in order, separated by commas."
                + " The start need not be repeated."
                * self.closed
            ),
            identity=edges,
            answer=listed(order),
            verifier=HamiltonianChecker(self.vertices, edges, self.closed),
            measure=len(edges) - len(planted),
            worked_steps=[f"Go from {one} to {other}." for one, other in planted],
        )

    def _greedy_succeeds(self, edges: list[Edge]) -> bool:
        """From any vertex, always on to the lowest new neighbour."""
        near: dict[int, list[int]] = {vertex: [] for vertex in range(1, self.vertices + 1)}
        for one, other in edges:
            near[one].append(other)
            near[other].append(one)
        for start in near:
            here, seen = start, {start}
            while options := [vertex for vertex in near[here] if vertex not in seen]:
                seen.add(here := min(options))
            if len(seen) == self.vertices and (not self.closed or start in near[here]):
                return True
        return False


@dataclass(frozen=True)
class HamiltonianCycle(HamiltonianPath):
    """Find a cycle through every vertex of a sparse graph that hides one. Any such cycle is accepted."""

    closed = True
