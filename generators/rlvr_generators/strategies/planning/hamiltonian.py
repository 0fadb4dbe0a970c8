"""Cheap ways to look for a Hamiltonian route: a walk that never goes back, and forced edges with guesses."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

from rlvr_generators.planning.graphs import Edge, neighbours_of
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without
from rlvr_generators.wording import listed


class Graph(NamedTuple):
    vertices: int
    edges: Sequence[Edge]
    closed: bool


def _walk(repairs: int, graph: Graph, choose: Choose) -> str:
    """Starts where there are the fewest edges. A repair turns the end of the path round, to go on from elsewhere."""
    near = neighbours_of(graph.vertices, graph.edges)
    exits, unseen = list(map(len, near)), set(range(1, graph.vertices + 1))
    fewest, path = min(exits[1:]), list[int]()
    options = [vertex for vertex in sorted(unseen) if exits[vertex] == fewest]
    while options:
        path.append(here := choose({vertex: (-exits[vertex], -vertex / len(near)) for vertex in options}))
        unseen.remove(here)
        for vertex in near[here]:
            exits[vertex] -= 1
        if not exits[here] and (unseen or (graph.closed and here not in near[path[0]])):
            turned = [path[: path.index(pivot) + 1] + path[: path.index(pivot) : -1] for pivot in near[here]]
            for other in [path[::-1], *(turned if repairs else [])]:
                if exits[other[-1]] or (not unseen and other[-1] in near[other[0]]):
                    path, repairs = other, repairs - (other[0] == path[0])
                    break
        options = [vertex for vertex in near[path[-1]] if vertex in unseen]
    return listed(path)


class _Edges:
    """Takes the edges that a vertex needs, and drops those of a full vertex and those that close a cycle early.

    A path is a cycle through one more vertex, 0, which is joined to all the others.
    """

    def __init__(self, graph: Graph) -> None:
        self.size = graph.vertices + (not graph.closed)
        self.edges_taken = 0
        extra = [] if graph.closed else [(0, vertex) for vertex in range(1, graph.vertices + 1)]
        self.undecided = neighbours_of(graph.vertices, [*graph.edges, *extra])
        self.taken: list[list[int]] = [[] for _ in self.undecided]
        self.far_end = list(range(graph.vertices + 1))
        self.changed = list(range(graph.closed, graph.vertices + 1))

    def propagate(self) -> bool:
        """Whether every vertex can still get two edges."""
        while self.changed:
            vertex = self.changed.pop()
            needed, undecided = 2 - len(self.taken[vertex]), self.undecided[vertex]
            if len(undecided) < needed:
                return False
            if needed and len(undecided) == needed:
                self.take(vertex, undecided[0])
        return True

    def take(self, one: int, other: int) -> None:
        self._drop(one, other)
        self.edges_taken += 1
        for end, partner in ((one, other), (other, one)):
            self.taken[end].append(partner)
            while len(self.taken[end]) == 2 and self.undecided[end]:
                self._drop(end, self.undecided[end][0])
        first, last = self.far_end[one], self.far_end[other]
        self.far_end[first], self.far_end[last] = last, first
        if self.edges_taken < self.size - 1 and last in self.undecided[first]:
            self._drop(first, last)

    def after(self, one: int, other: int) -> Self | None:
        """A copy in which this edge is taken, unless that leads straight to a dead end."""
        edges = copy(self)
        edges.undecided, edges.taken = list(map(list, self.undecided)), list(map(list, self.taken))
        edges.far_end, edges.changed = self.far_end.copy(), []
        edges.take(one, other)
        return edges if edges.propagate() else None

    def route(self) -> list[int]:
        start = len(self.taken) - self.size
        route = [start, self.taken[start][0]]
        while len(route) < self.size:
            route.append(sum(self.taken[route[-1]]) - route[-2])
        return [vertex for vertex in route if vertex]

    def _drop(self, one: int, other: int) -> None:
        self.undecided[one].remove(other)
        self.undecided[other].remove(one)
        self.changed += one, other


def _forced_edges(onwards: bool, graph: Graph, rng: Rng) -> str | None:
    """When stuck, it guesses an edge of a vertex with the fewest left, or one that goes `onwards` from the last."""
    edges, here = _Edges(graph), 0
    order = rng.shuffled(range(1, graph.vertices + 1))
    while edges.propagate():
        if edges.edges_taken == edges.size:
            return listed(edges.route())
        if onwards and here:
            # An end that was joined on still leads to the far end of its piece.
            here = next((end for end in order if edges.undecided[end] and edges.far_end[end] == here), 0)
        if not (onwards and here):
            here = min(order, key=lambda vertex: len(edges.undecided[vertex]) or edges.size)
        start = edges.far_end[here]
        edges.take(here, rng.choice([vertex for vertex in edges.undecided[here] if vertex]))
        here = start
    return None


def _bottlenecks(graph: Graph, rng: Rng) -> list[Edge]:
    """The edges that cut the graph in two together with one other, once the ends of a path are joined.

    Each edge outside a spanning tree sends a random mark round its cycle. Two such edges end up with the same marks.
    """
    ends = [vertex for vertex, near in enumerate(neighbours_of(graph.vertices, graph.edges)) if len(near) == 1]
    edges = [*graph.edges, *pairwise(ends)]
    near, parents, order = neighbours_of(graph.vertices, edges), {1: 0}, [1]
    for vertex in order:
        order += (children := [other for other in near[vertex] if other not in parents])
        parents |= dict.fromkeys(children, vertex)
    marks, marked = [0] * len(near), defaultdict(list)
    for one, other in edges:
        if parents[one] != other and parents[other] != one:
            mark = rng.below(1 << 32)
            marked[mark].append((one, other))
            marks[one] ^= mark
            marks[other] ^= mark
    for vertex in order[:0:-1]:
        marked[marks[vertex]].append((vertex, parents[vertex]))
        marks[parents[vertex]] ^= marks[vertex]
    return [edge for alike in marked.values() if len(alike) > 1 for edge in alike]


def _looking_ahead(boldly: bool, bottlenecks: bool, graph: Graph, rng: Rng) -> str | None:
    """When stuck, it guesses an edge that does not fail at once, or `boldly` the one that forces the most others."""
    edges, order = _Edges(graph), rng.shuffled(range(1, graph.vertices + 1))
    if not edges.propagate():
        return None
    for one, other in _bottlenecks(graph, rng) if bottlenecks else ():
        if other in edges.undecided[one]:
            edges.take(one, other)
            if not edges.propagate():
                return None
    while edges.edges_taken < edges.size:
        choices = {vertex: len(edges.undecided[vertex]) for vertex in order if edges.undecided[vertex]}
        here = min(choices, key=choices.__getitem__)
        outcomes = [after for other in rng.shuffled(edges.undecided[here]) if (after := edges.after(here, other))]
        if not outcomes:
            return None
        edges = max(outcomes, key=lambda outcome: boldly * outcome.edges_taken)
    return listed(edges.route())


def _by_short_cycles(sign: int, graph: Graph, rng: Rng) -> str | None:
    """When stuck, it guesses the edge that lies on the fewest cycles of up to five edges, or for -1 the most."""
    near, edges = neighbours_of(graph.vertices, graph.edges), _Edges(graph)

    def short_cycles(edge: Edge) -> int:
        ahead, behind = (set(near[end]) - set(edge) for end in edge)
        beyond = [far for vertex in ahead for far in near[vertex] if far not in edge]
        return len(ahead & behind) + sum((far in behind) + len(behind.intersection(near[far])) for far in beyond)

    guesses = iter(sorted(rng.shuffled(graph.edges), key=lambda edge: sign * short_cycles(edge)))
    while edges.propagate():
        if edges.edges_taken == edges.size:
            return listed(edges.route())
        edges.take(*next((one, other) for one, other in guesses if other in edges.undecided[one]))
    return None


def _ignoring(graph: Graph, kind: str, rng: Rng) -> str | None:
    graph = graph._replace(edges=without(kind, graph.edges, rng))
    return next(filter(None, (_forced_edges(False, graph, rng) for _ in range(3))), None)


_FEATURES = ("shortage of exits", "place in the numbering")
_FORCED = [
    Strategy("forced edges, and a guess when stuck", "propagation", partial(_forced_edges, False)),
    Strategy("forced edges, and a guess that goes on from the last", "propagation", partial(_forced_edges, True)),
    Strategy("forced edges, and a guess on the fewest short cycles", "propagation", partial(_by_short_cycles, 1)),
    Strategy("forced edges, and a guess on the most short cycles", "propagation", partial(_by_short_cycles, -1)),
]
_AHEAD = [
    Strategy(f"{forced}, and {guess}", "propagation", partial(_looking_ahead, boldly, bottlenecks))
    for forced, bottlenecks in (("forced edges and bottlenecks", True), ("forced edges", False))
    for guess, boldly in (("the guess that forces the most", True), ("a guess that does not fail at once", False))
]
_REPAIRED = [
    Strategy(f"{rule.name}, with two repairs", "greedy", rule.play)
    for rule in greedy_rules(partial(_walk, 2), *_FEATURES)
]

SCREEN = [*_FORCED, _REPAIRED[1], *_AHEAD[:3], *_FORCED, _AHEAD[0]]
STRATEGIES = [
    *omissions(_ignoring, *portions("edges")),
    *_FORCED,
    *_AHEAD,
    *greedy_rules(partial(_walk, 0), *_FEATURES),
    *_REPAIRED,
]
