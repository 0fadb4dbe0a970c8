"""Networks in which many routes are nearly as short as the best, and the shortest ways through them."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import accumulate, pairwise
from math import floor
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
    positions = list(accumulate([1 + floor(draw() * widest) for _ in range(vertices - 1)], initial=0))
    steps, missing = [1] * hops, end - hops
    while missing:
        hop = floor(draw() * hops)
        more = min(missing, span - steps[hop], 1 + floor(draw() * span))
        steps[hop] += more
        missing -= more
    route = list(accumulate(steps, initial=0))
    following, lengths, fewest_links = dict(pairwise(route)), {}, [0] + [vertices] * (vertices - 1)
    # Every vertex gets one link in and one out, so those on the route have hardly more links than the others.
    for vertex, position in enumerate(positions):
        if vertex:
            one = vertex - 1 - floor(draw() * (span if span < vertex else vertex))
            lengths[one, vertex] = position - positions[one] + 1 + floor(draw() * 3)
            if fewest_links[one] < fewest_links[vertex]:
                fewest_links[vertex] = fewest_links[one] + 1
        ahead, links, onward = vertices - 1 - vertex, fewest_links[vertex] + 1, following.get(vertex)
        if onward and links < fewest_links[onward]:
            fewest_links[onward] = links
        if ahead and (not onward or draw() < 0.5):
            other = vertex + 1 + floor(draw() * (span if span < ahead else ahead))
            lengths[vertex, other] = positions[other] - position + 1 + floor(draw() * 3)
            if links < fewest_links[other]:
                fewest_links[other] = links
    if hops > 2 and fewest_links[end] == hops:
        first = rng.below(hops - 1)
        one, other = route[first], route[first + 2]
        lengths[one, other] = positions[other] - positions[one] + rng.between(1, 3)
    for one, other in following.items():
        lengths[one, other] = positions[other] - positions[one]
    return Corridor(positions, lengths, route, span)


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
