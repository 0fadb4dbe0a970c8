"""Shortest paths in a weighted, directed graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import floor
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.routes import Link, corridor
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.routes import STRATEGIES, Trip
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.rules.planning.shortest_path import ShortestPathChecker

Instance = tuple[list[Link], int, int]


@dataclass(frozen=True)
class ShortestPath(Task):
    """Find a cheapest path through a weighted, directed graph. Any cheapest path is accepted."""

    revision = 2
    example = "3, 1, 4, ..."
    measure_name = "edges on the path"
    levels = LevelTable(vertices=(4, 6, 11, 14, 18, 25, 34, 50, 75, 120), hops=(2, 3, 5, 6, 7, 9, 11, 14, 18, 23))

    vertices: int = knob("vertices", low=4, high=500)
    hops: int = knob("edges on a cheapest path", low=2, high=60)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"hops": min(self.hops, given.get("vertices", self.vertices) - 1)}

    def validate(self) -> None:
        if self.hops >= self.vertices:
            raise ValueError(f"hops must be under vertices ({self.vertices})")

    def generate(self, rng: Rng) -> Draft:
        last = self.vertices - 1
        positions, costs, route, span = corridor(rng, self.vertices, self.hops, last, 20)
        # These lead backwards, and would be short cuts if they could be taken the other way.
        draw = rng.random
        for _ in range(self.vertices // 3):
            other = floor(draw() * (last - 1))
            one = min(last, other + 2 + floor(draw() * (span - 1)))
            costs[one, other] = 1 + floor(draw() * (positions[one] - positions[other]))
        labels = rng.shuffled(range(1, self.vertices + 1))
        links = sorted([(labels[one], labels[other], cost) for (one, other), cost in costs.items()])
        start, end = labels[0], labels[last]
        names = _numerals(max(self.vertices, positions[last] + 3))
        named = [(names[one], names[other], cost) for one, other, cost in links]
        edges = ", ".join([f"{one} -> {other} ({names[cost]})" for one, other, cost in named])
        stops = [names[labels[stop]] for stop in route]
        return Draft(
            question=(
                f"Find a cheapest path from vertex {start} to vertex {end}. An edge a -> b (c) leads from a to b "
                f"only, and costs c. Any cheapest path is accepted.\n\nEdges: {edges}\n\n"
                "Answer with the path's vertices in order, including both ends."
            ),
            identity=(links, start, end),
            answer=", ".join(stops),
            verifier=ShortestPathChecker(named, False, names[start], [names[end]], positions[last]),
            measure=self.hops,
            worked_steps=[f"Vertex {labels[stop]} can be reached for {positions[stop]} at best." for stop in route[1:]],
            facts=Trip(links, False, start, [end], names),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Instance) -> object:
        """The costs alone, which neither renumbering the vertices nor reversing every edge changes."""
        return sorted([cost for _, _, cost in identity[0]])

    def disguise(self, identity: Instance, rng: Rng) -> Instance:
        links, start, end = identity
        labels = [0, *rng.shuffled(range(1, self.vertices + 1))]
        return sorted((labels[other], labels[one], cost) for one, other, cost in links), labels[end], labels[start]


@lru_cache(256)
def _numerals(most: int) -> list[str]:
    return list(map(str, range(most + 1)))
