"""Shortest paths in a weighted, directed graph."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.graphs import banded_network, shortest_routes
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.planning.shortest_path import ShortestPathChecker


@dataclass(frozen=True)
class ShortestPath(Task):
    """Find a cheapest path through a weighted, directed graph. Any cheapest path is accepted."""

    example = "3, 1, 4, ..."
    measure_name = "edges on the path"
    levels = LevelTable(vertices=(4, 6, 9, 12, 17, 24, 34, 50, 75, 120), hops=(2, 3, 4, 5, 6, 8, 10, 13, 17, 23))

    vertices: int = knob("vertices", low=4, high=500)
    hops: int = knob("edges on a cheapest path", low=2, high=60)

    def validate(self) -> None:
        if self.hops >= self.vertices:
            raise ValueError(f"hops must be under vertices ({self.vertices})")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            network = banded_network(rng, self.vertices, 20)
            links = [(one, other, length) for (one, other), length in network.items()]
            links += [(other, one, rng.between(1, 20)) for one, other in network if rng.chance(0.4)]
            routes = shortest_routes(links, start := rng.choice(links[: 1 + len(links) // 8])[0])
            fewest = shortest_routes(((one, other, 1) for one, other, _ in links), start)
            ends = [end for end, (_, route) in routes.items() if len(route) == self.hops + 1]
            # On a longer path, some dearer route has fewer edges.
            if ends := [end for end in ends if self.hops < 4 or fewest[end][0] < self.hops]:
                break
        links.sort()
        length, route = routes[end := rng.choice(ends)]
        return Draft(
            question=(
                f"Find a cheapest path from vertex {start} to vertex {end}. An edge a -> b (c) leads from a to b "
                "only, and costs c. Any cheapest path is accepted.\n\n"
                f"Edges: {listed(f'{one} -> {other} ({cost})' for one, other, cost in links)}\n\n"
                "Answer with the path's vertices in order, including both ends."
            ),
            identity=(links, start, end),
            answer=listed(route),
            verifier=ShortestPathChecker(
                [(str(a), str(b), cost) for a, b, cost in links], False, str(start), [str(end)], length
            ),
            measure=self.hops,
            worked_steps=[f"Vertex {stop} can be reached for {routes[stop][0]} at best." for stop in route[1:]],
        )
