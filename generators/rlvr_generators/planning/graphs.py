"""Random graphs, and the shortest ways through them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from math import comb, isqrt

from rlvr_generators.rng import Rng

Edge = tuple[int, int]


def with_random_edges(rng: Rng, vertices: int, edges: Iterable[Edge], count: int) -> list[Edge]:
    """Vertices are numbered from 1. Each new edge has an end of the lowest degree, so no vertex stands out."""
    found = {(min(edge), max(edge)) for edge in edges}
    degrees = Counter(vertex for edge in found for vertex in edge)
    waiting: list[int] = []
    while len(found) < min(count, comb(vertices, 2)):
        waiting = waiting or sorted(rng.shuffled(range(1, vertices + 1)), key=degrees.__getitem__, reverse=True)
        one = waiting.pop()
        other = waiting.pop(-rng.between(1, min(6, len(waiting)))) if waiting else rng.between(1, vertices)
        if one != other and (edge := (min(one, other), max(one, other))) not in found:
            found.add(edge)
            degrees.update(edge)
    return sorted(found)


def banded_network(rng: Rng, vertices: int, longest: int) -> dict[Edge, int]:
    """Connected, with lengths. Links join vertices that are close in a hidden order, which makes routes long."""
    order, span = rng.shuffled(range(1, vertices + 1)), 2 + isqrt(vertices) // 2
    network = {}
    for index in range(1, vertices):
        for back in rng.sample(range(1, min(index, span) + 1), min(index, rng.between(1, 3))):
            network[order[index - back], order[index]] = rng.between(1, longest)
    return network


def shortest_routes(links: Iterable[tuple[int, int, int]], start: int) -> dict[int, tuple[int, tuple[int, ...]]]:
    """For each vertex that can be reached, nearest first, its distance and a route."""
    leaving = defaultdict(list)
    for one, other, length in links:
        leaving[one].append((other, length))
    routes: dict[int, tuple[int, tuple[int, ...]]] = {}
    queue: list[tuple[int, tuple[int, ...]]] = [(0, (start,))]
    while queue:
        distance, route = heappop(queue)
        if route[-1] not in routes:
            routes[route[-1]] = distance, route
            for other, length in leaving[route[-1]]:
                if other not in routes:
                    heappush(queue, (distance + length, (*route, other)))
    return routes
