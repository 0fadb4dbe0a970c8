"""Graph coloring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.graphs import Edge, relabelled, renumbered, shape_of
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.graph_coloring import SCREEN, STRATEGIES, Graph, dsatur_succeeds
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import spaced
from rlvr_verifiers.rules.planning.graph_coloring import GraphColoringChecker

# Edges per 100 vertices at which random graphs stop being colorable. Search is hardest just above that.
_HARD_DENSITY = {3: 230, 4: 420, 5: 680}
_FEW_EDGES = 40


@dataclass(frozen=True)
class GraphColoring(Task):
    """Color a graph that hides a planted coloring, near the density at which that is hardest."""

    revision = 2
    example = "1 3 2 ..."
    measure_name = "edges"
    partial_credit = "the share of edges with two colors, above what one careful pass reaches"
    levels = LevelTable(
        vertices=(8, 9, 10, 14, 24, 76, 90, 105, 125, 150, 200, 250, 300, 350, 400, 450, 500),
        edges=(8, 13, 18, 28, 54, 194, 230, 268, 320, 390, 520, 650, 780, 910, 1_040, 1_170, 1_300),
        hard=lambda level: level >= 4,
        candidates=lambda level: 12 if 5 <= level <= 6 else 1,
    )

    vertices: int = knob("vertices", low=5, high=500)
    edges: int = knob("edges", low=1, high=5_000)
    colors: int = knob("colors", choices=tuple(_HARD_DENSITY), default=3)
    hard: bool = knob("coloring the most constrained vertex first fails without backtracking", default=False)
    candidates: int = candidates_knob()

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        vertices, colors = given.get("vertices", self.vertices), given.get("colors", self.colors)
        edges = self.edges * vertices * _HARD_DENSITY[colors] // (self.vertices * _HARD_DENSITY[self.colors])
        return {
            "edges": min(edges, _most_edges(vertices, colors) * 3 // 4),
            "hard": self.hard and vertices >= 6 * colors and "edges" not in given,
        }

    def validate(self) -> None:
        if self.edges > (most := _most_edges(self.vertices, self.colors)):
            raise ValueError(f"edges must be at most {most} for {self.vertices} vertices and {self.colors} colors")

    def generate(self, rng: Rng) -> Draft:
        return screened(self._draft, SCREEN, self.candidates, rng)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Graph) -> object:
        """The degrees at the ends of each edge tell small graphs apart. Larger ones have nearly equal degrees."""
        vertices, _, edges = identity
        if len(edges) >= _FEW_EDGES:
            return shape_of(vertices, edges, rounds=2)
        degrees = [0] * (vertices + 1)
        for one, other in edges:
            degrees[one] += 1
            degrees[other] += 1
        return sorted([degrees[one] * degrees[other] for one, other in edges])

    def disguise(self, identity: Graph, rng: Rng) -> Graph:
        return identity._replace(edges=renumbered(identity.vertices, identity.edges, rng))

    def _draft(self, rng: Rng) -> Draft:
        # Before the vertices get their labels, each has the color of its number modulo the number of colors.
        labels = rng.shuffled(range(1, self.vertices + 1))
        for _ in self.attempts(300):
            graph = Graph(self.vertices, self.colors, edges := relabelled(self._edges(rng), labels))
            if not (self.hard and dsatur_succeeds(graph)):
                break
        planted = [0] * self.vertices
        for vertex, label in enumerate(labels):
            planted[label - 1] = vertex % self.colors + 1
        # One careful pass seldom leaves fewer edges than this with one color at both ends.
        clashes = 3 if self.edges < _FEW_EDGES else max(2, 1 + self.edges // 130)
        listing = ", ".join([f"{one}-{other}" for one, other in edges])
        return Draft(
            question=(
                f"A graph has vertices 1 to {self.vertices}. Give each vertex a color from 1 to {self.colors} so "
                f"that no edge joins two vertices of the same color. Any such coloring is accepted.\n\n"
                f"Edges: {listing}\n\n"
                f"Answer with the {self.vertices} colors in the order of the vertices, separated by spaces."
            ),
            identity=graph,
            answer=spaced(planted),
            verifier=GraphColoringChecker(self.vertices, self.colors, edges),
            measure=len(edges),
            facts=graph,
            credit_floor=max(0, 1 - clashes * self.colors / self.edges),
        )

    def _edges(self, rng: Rng) -> list[Edge]:
        edges = dict.fromkeys(self._even_edges(rng) if self.hard else ())
        draw, vertices, colors, wanted = rng.random, self.vertices, self.colors, self.edges
        while len(edges) < wanted:
            one, other = floor(draw() * vertices), floor(draw() * vertices)
            if (one - other) % colors:
                edges[(one, other) if one < other else (other, one)] = None
        return list(edges)

    def _even_edges(self, rng: Rng) -> list[Edge]:
        """Nearly all the edges, with nearly equal degrees, since a pass that starts at a hub has little left to guess.

        Most vertices also have their neighbours spread evenly over the other colors. Otherwise it pays to give a
        vertex the color that its neighbours' neighbours have. If all were so, the opposite would pay.
        """
        ends = rng.shuffled(end % self.vertices for end in range(2 * self.edges))
        share = -(-(len(ends) // self.vertices) // (self.colors - 1))
        room = [[share if rng.chance(0.75) else self.edges] * self.colors for _ in range(self.vertices)]
        edges: dict[Edge, None] = {}
        while ends:
            one = ends.pop()
            for other in reversed(ends):
                own, others, edge = one % self.colors, other % self.colors, (min(one, other), max(one, other))
                if own != others and room[one][others] and room[other][own] and edge not in edges:
                    edges[edge] = None
                    room[one][others] -= 1
                    room[other][own] -= 1
                    ends.remove(other)
                    break
        return list(edges)


def _most_edges(vertices: int, colors: int) -> int:
    sizes = [len(range(color, vertices, colors)) for color in range(colors)]
    return (vertices**2 - sum(size**2 for size in sizes)) // 2
