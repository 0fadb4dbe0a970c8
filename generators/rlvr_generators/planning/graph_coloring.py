"""Graph coloring."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.graph_coloring import GraphColoringChecker

# Edges per 100 vertices at which random graphs stop being colorable, and search is hardest.
_HARD_DENSITY = {3: 230, 4: 420, 5: 680}


@dataclass(frozen=True)
class GraphColoring(Task):
    """Color a graph that hides a planted coloring, near the density at which that is hardest."""

    example = "1 3 2 ..."
    measure_name = "edges"
    partial_credit = "the share of edges with two colors, above chance"
    levels = LevelTable(
        vertices=(6, 8, 10, 14, 20, 30, 45, 70, 100, 150, 200, 250, 300, 350, 400, 450, 500),
        edges=(7, 12, 18, 28, 43, 67, 103, 161, 230, 345, 460, 575, 690, 805, 920, 1_035, 1_150),
        hard=lambda level: level >= 4,
    )

    vertices: int = knob("vertices", low=5, high=500)
    edges: int = knob("edges", low=1, high=5_000)
    colors: int = knob("colors", choices=tuple(_HARD_DENSITY), default=3)
    hard: bool = knob("coloring the most constrained vertex first fails without backtracking", default=False)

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
        planted = rng.shuffled(vertex % self.colors + 1 for vertex in range(self.vertices))
        graphs = (self._edges(rng, planted) for _ in self.attempts(300))
        edges = next(edges for edges in graphs if not (self.hard and self._greedy_succeeds(edges)))
        return Draft(
            question=(
                f"A graph has vertices 1 to {self.vertices}. Give each vertex a color from 1 to {self.colors} so "
                "that no edge joins two vertices of the same color. Any such coloring is accepted.\n\n"
                f"Edges: {listed(f'{one}-{other}' for one, other in edges)}\n\n"
                f"Answer with the {self.vertices} colors in the order of the vertices, separated by spaces."
            ),
            identity=(self.vertices, self.colors, edges),
            answer=" ".join(map(str, planted)),
            verifier=GraphColoringChecker(self.vertices, self.colors, edges),
            measure=len(edges),
        )

    def _edges(self, rng: Rng, planted: list[int]) -> list[tuple[int, int]]:
        edges: set[tuple[int, int]] = set()
        while len(edges) < self.edges:
            one, other = rng.below(self.vertices), rng.below(self.vertices)
            if planted[one] != planted[other]:
                edges.add((one + 1, other + 1) if one < other else (other + 1, one + 1))
        return sorted(edges)

    def _greedy_succeeds(self, edges: list[tuple[int, int]]) -> bool:
        """Brélaz's DSATUR heuristic."""
        neighbours: dict[int, list[int]] = {vertex: [] for vertex in range(1, self.vertices + 1)}
        for one, other in edges:
            neighbours[one].append(other)
            neighbours[other].append(one)
        barred: dict[int, set[int]] = {vertex: set() for vertex in neighbours}
        while barred:
            vertex = max(barred, key=lambda vertex: (len(barred[vertex]), len(neighbours[vertex])))
            if not (free := set(range(self.colors)) - barred.pop(vertex)):
                return False
            for other in neighbours[vertex]:
                if other in barred:
                    barred[other].add(min(free))
        return True


def _most_edges(vertices: int, colors: int) -> int:
    sizes = [len(range(color, vertices, colors)) for color in range(colors)]
    return (vertices**2 - sum(size**2 for size in sizes)) // 2
