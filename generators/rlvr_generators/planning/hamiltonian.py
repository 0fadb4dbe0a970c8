"""Hamiltonian paths and cycles."""

from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from rlvr_generators.knobs import knob
from rlvr_generators.levels import TabledTask
from rlvr_generators.planning.graphs import with_random_edges
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.routes import VisitsAll


@dataclass(frozen=True)
class HamiltonianPath(TabledTask):
    """Find a path through every vertex of a sparse graph that hides one. Any such path is accepted."""

    example = "3, 1, 4, ..."
    measure_name = "edges beyond the planted ones"
    levels = ((6, 25), (7, 30), (9, 34), (12, 36), (16, 40), (22, 44), (30, 48), (44, 50), (66, 50), (100, 50))

    closed: ClassVar[bool] = False

    vertices: int = knob("vertices", low=5, high=500)
    extra_percent: int = knob("further edges for every 100 vertices", low=0, high=300)

    def generate(self, rng: Rng) -> Draft:
        order = rng.shuffled(range(1, self.vertices + 1))
        planted = list(pairwise(order + order[: self.closed]))
        extra = -(-self.vertices * self.extra_percent // 100)
        edges = with_random_edges(rng, self.vertices, planted, len(planted) + extra)
        goal = "a cycle that visits every vertex exactly once and returns to its start"
        goal = goal if self.closed else "a path that visits every vertex exactly once"
        return Draft(
            question=(
                f"A graph has vertices 1 to {self.vertices}. Its edges run both ways. Find {goal}. It may start "
                f"anywhere, and any such route is accepted.\n\nEdges: {listed(f'{a}-{b}' for a, b in edges)}\n\n"
                "Answer with the vertices in order, separated by commas."
            ),
            identity=edges,
            answer=listed(order),
            verifier=VisitsAll(self.vertices, edges, self.closed),
            measure=len(edges) - len(planted),
        )


@dataclass(frozen=True)
class HamiltonianCycle(HamiltonianPath):
    """Find a cycle through every vertex of a sparse graph that hides one. Any such cycle is accepted."""

    closed = True
