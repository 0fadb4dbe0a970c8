"""Hamiltonian paths and cycles."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from typing import ClassVar

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.graphs import Edge, relabelled, renumbered, shape_of
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.hamiltonian import SCREEN, STRATEGIES, Graph
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.hamiltonian import HamiltonianChecker

_FEWEST_FOR_EVEN_DEGREES = 12
"""Too few smaller graphs have even degrees."""
_FEWEST_FOR_LINKED_CLUSTERS = 60


@dataclass(frozen=True)
class HamiltonianPath(Task):
    """Find a path through every vertex of a sparse graph that hides one. Any such path is accepted."""

    revision = 2
    example = "3, 1, 4, ..."
    measure_name = "vertices"
    split_namespace = "Hamiltonian"
    levels = LevelTable(
        vertices=(8, 9, 16, 20, 28, 84, 96, 110, 128, 150),
        extra_percent=(50, 50, 37, 42, 46, 80, 80, 80, 80, 80),
        candidates=(1, 1, 2, 3, 4, 20, 20, 20, 20, 20),
    )

    closed: ClassVar[bool] = False

    vertices: int = knob("vertices", low=5, high=500)
    extra_percent: int = knob("further edges for every 100 vertices", low=0, high=150)
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return screened(self._draft, SCREEN, self.candidates, rng)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: list[Edge]) -> object:
        return shape_of(max(map(max, identity)), identity, rounds=5)

    def disguise(self, identity: list[Edge], rng: Rng) -> list[Edge]:
        return renumbered(self.vertices, identity, rng)

    def _draft(self, rng: Rng) -> Draft:
        order = rng.shuffled(range(1, self.vertices + 1))
        route = [*range(self.vertices), 0] if self.closed else list(range(self.vertices))
        edges = relabelled(self._with_decoys(rng, route), order)
        goal = "a path that visits every vertex exactly once"
        ending = ""
        if self.closed:
            goal = "a cycle that visits every vertex exactly once and returns to its start"
            ending = " The start need not be repeated."
        return Draft(
            question=(
                f"A graph has vertices 1 to {self.vertices}. Its edges run both ways. Find {goal}. It may start "
                f"anywhere, and any such route is accepted.\n\nEdges: {listed(f'{a}-{b}' for a, b in edges)}\n\n"
                f"Answer with the vertices in order, separated by commas.{ending}"
            ),
            identity=edges,
            answer=listed(order),
            verifier=HamiltonianChecker(self.vertices, edges, self.closed),
            measure=self.vertices,
            worked_steps=[f"Go from {order[one]} to {order[other]}." for one, other in pairwise(route)],
            # A bare route is one graph however it is numbered, so only one split can have it.
            split=None if self.extra_percent else "train",
            facts=Graph(self.vertices, edges, self.closed),
        )

    def _with_decoys(self, rng: Rng, route: list[int]) -> list[Edge]:
        """The route's edges and the further ones, between vertices that are numbered along the route."""
        edges = dict.fromkeys((min(pair), max(pair)) for pair in pairwise(route))
        extra = -(-self.vertices * self.extra_percent // 100)
        wanted = min(len(edges) + extra, comb(self.vertices, 2))
        among, ends = range(self.vertices), []
        if self.vertices >= _FEWEST_FOR_EVEN_DEGREES:
            # A path that may end anywhere is far easier to find, so its two ends get no further edges.
            among = among if self.closed else among[1:-1]
            ends = self._clustered(rng, (rng.shuffled(among) * 4)[: 2 * extra])
        while ends:
            one = ends.pop()
            for other in reversed(ends):
                if one != other and (edge := (min(one, other), max(one, other))) not in edges:
                    edges[edge] = None
                    ends.remove(other)
                    break
        # A few edges may be missing, since their last free ends were joined already.
        while len(edges) < wanted:
            one, other = sorted(rng.sample(among, 2))
            edges[one, other] = None
        return list(edges)

    def _clustered(self, rng: Rng, ends: list[int]) -> list[int]:
        """The ends of the further edges, in an order that keeps each cluster's together.

        The route goes out through a row of clusters and back. A wrong way through one shows only much later, so each
        is a new chance for a guess to fail. In a large graph, neighbouring clusters trade an end, since two edges that
        alone join them would plainly be on the route.
        """
        width = rng.between(5, 7)
        clusters = [min(vertex, self.vertices - 1 - vertex) // width for vertex in range(self.vertices)]
        ends = sorted(rng.shuffled(ends), key=clusters.__getitem__)
        if self.vertices >= _FEWEST_FOR_LINKED_CLUSTERS:
            for place in [place for place in range(1, len(ends)) if clusters[ends[place - 1]] < clusters[ends[place]]]:
                ends[place - 1], ends[place] = ends[place], ends[place - 1]
        return ends


@dataclass(frozen=True)
class HamiltonianCycle(HamiltonianPath):
    """Find a cycle through every vertex of a sparse graph that hides one. Any such cycle is accepted."""

    closed = True
