"""Networks in which many routes are nearly as short as the best, and the shortest ways through them."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from typing import NamedTuple

from rlvr_generators.rng import Rng

Link = tuple[int, int, int]
"""From, to and length."""


class Corridor(NamedTuple):
    """Vertices stand along a hidden line, and are numbered along it from 0.

    Each link leads forwards, and is a little longer than the distance between its ends, except on the `route`. So
    that is the one shortest way from vertex 0 to its own end or beyond, and a link's length says little about whether
    it is on the route.
    """

    positions: list[int]
    lengths: dict[tuple[int, int], int]
    route: list[int]
    span: int
    """How many vertices ahead a link usually leads, at most."""


def corridor(rng: Rng, vertices: int, hops: int, end: int, longest: int) -> Corridor:
    """Its route has `hops` links and ends at vertex `end`. Links are seldom longer than `longest`."""
    draw = rng.random  # It is called several times for each vertex, and `between` would take most of the time.
    span = 2 * end // max(1, hops) + 1
    widest = max(2, 3 * longest // (2 * span))
    positions = list(accumulate([1 + int(draw() * widest) for _ in range(vertices - 1)], initial=0))
    steps = [1] * hops
    while missing := end - sum(steps):
        hop = int(draw() * hops)
        steps[hop] += min(missing, span - steps[hop], 1 + int(draw() * span))
    route = list(accumulate(steps, initial=0))
    # Every vertex gets one link out and one in, so those on the route have no more links than the others.
    following = dict(pairwise(route))
    pairs = [(one, one + 1 + int(draw() * min(span, vertices - 1 - one))) for one in range(vertices - 1)]
    pairs = [pair for pair in pairs if pair[0] not in following or draw() < 0.5]
    pairs += [(other - 1 - int(draw() * min(span, other)), other) for other in range(1, vertices)]
    if hops > 2 and _fewest_links(vertices, [*pairs, *following.items()])[end] == hops:
        first = rng.below(hops - 1)
        pairs.append((route[first], route[first + 2]))
    lengths = {(one, other): positions[other] - positions[one] + 1 + int(draw() * 3) for one, other in pairs}
    for one, other in following.items():
        lengths[one, other] = positions[other] - positions[one]
    return Corridor(positions, lengths, route, span)


def _fewest_links(vertices: int, pairs: list[tuple[int, int]]) -> list[int]:
    fewest = [0] + [vertices] * (vertices - 1)
    for one, other in sorted(pairs):
        if fewest[one] < fewest[other]:
            fewest[other] = fewest[one] + 1
    return fewest


def both_ways(links: Iterable[Link]) -> list[Link]:
    return [link for one, other, length in links for link in ((one, other, length), (other, one, length))]


def shortest_routes(links: Iterable[Link], starts: Iterable[int]) -> dict[int, tuple[int, tuple[int, ...]]]:
    """For each vertex that can be reached from one of the starts, nearest first, its distance and a route."""
    leaving = defaultdict(list)
    for one, other, length in links:
        leaving[one].append((other, length))
    routes: dict[int, tuple[int, tuple[int, ...]]] = {}
    queue: list[tuple[int, tuple[int, ...]]] = [(0, (start,)) for start in sorted(starts)]
    while queue:
        distance, route = heappop(queue)
        if route[-1] not in routes:
            routes[route[-1]] = distance, route
            for other, length in leaving[route[-1]]:
                if other not in routes:
                    heappush(queue, (distance + length, (*route, other)))
    return routes
