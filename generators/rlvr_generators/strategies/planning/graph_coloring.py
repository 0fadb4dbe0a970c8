"""Cheap ways to color a graph: one pass that is never undone, with or without a pass of repairs."""

from collections.abc import Sequence
from functools import partial
from math import fsum
from typing import NamedTuple

from rlvr_generators.planning.graphs import Edge, neighbours_of
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without
from rlvr_generators.strategies.propagation import mask_of, values_in
from rlvr_generators.wording import spaced

_MOST_SEARCH_STEPS = 2_000


class Graph(NamedTuple):
    vertices: int
    colors: int
    edges: Sequence[Edge]


class _Painting:
    """A coloring under way. Colors are numbered from 1, and 0 is none."""

    def __init__(self, graph: Graph) -> None:
        self.near = neighbours_of(graph.vertices, graph.edges)
        self.palette = range(1, graph.colors + 1)
        self.colors = [0] * len(self.near)
        self.seen = [[len(near)] + [0] * graph.colors for near in self.near]
        """For each vertex, how many neighbours have each color."""
        self.barred = dict.fromkeys(range(1, len(self.near)), 0)
        """For each vertex without a color, how many colors its neighbours have."""

    def paint(self, vertex: int, color: int) -> None:
        old, self.colors[vertex] = self.colors[vertex], color
        self.barred.pop(vertex, None)
        for other in self.near[vertex]:
            self.seen[other][old] -= 1
            self.seen[other][color] += 1
        for other in (vertex, *self.near[vertex]):
            if not self.colors[other]:
                self.barred[other] = len(self.palette) - self.seen[other][1:].count(0)

    def most_constrained(self) -> list[int]:
        most = max(self.barred.values())
        return [vertex for vertex, barred in self.barred.items() if barred == most]

    def safest(self, vertex: int) -> list[int]:
        """The colors that the fewest neighbours have."""
        fewest = min(self.seen[vertex][1:])
        return [color for color in self.palette if self.seen[vertex][color] == fewest]


def dsatur_succeeds(graph: Graph) -> bool:
    """Brélaz's rule: the most constrained vertex, then the one with the most edges, gets the first free color."""
    painting = _Painting(graph)
    while painting.barred:
        vertex = max(painting.most_constrained(), key=lambda vertex: len(painting.near[vertex]))
        if painting.barred[vertex] == graph.colors:
            return False
        painting.paint(vertex, painting.safest(vertex)[0])
    return True


def _most_constrained_first(repair: bool, graph: Graph, choose: Choose) -> str:
    painting = _Painting(graph)
    near, seen = painting.near, painting.seen
    while painting.barred:
        # Its sparing of a color is how many neighbours without a color have lost that one already.
        options = {
            (vertex, color): (
                len(near[vertex]),
                seen[vertex][0],
                -color,
                sum([seen[other][color] > 0 for other in near[vertex] if not painting.colors[other]]),
            )
            for vertex in painting.most_constrained()
            for color in painting.safest(vertex)
        }
        painting.paint(*choose(options))
    for vertex in range(1, graph.vertices + 1):
        if repair and seen[vertex][painting.colors[vertex]]:
            _repair(painting, vertex)
    return spaced(painting.colors[1:])


def _repair(painting: _Painting, vertex: int) -> None:
    """Gives the vertex a color that all the neighbours which have it can give up for a free one."""
    for color in painting.palette:
        old = painting.colors[vertex]
        painting.paint(vertex, color)
        rivals = [other for other in painting.near[vertex] if painting.colors[other] == color]
        if all(0 in painting.seen[other][1:] for other in rivals):
            for other in rivals:
                painting.paint(other, painting.safest(other)[0])
            return
        painting.paint(vertex, old)


def _looking_ahead(graph: Graph, rng: Rng) -> str:
    """Follows up what each color of a vertex forces, and takes the one that clashes least and leaves most open."""
    near, order = neighbours_of(graph.vertices, graph.edges), rng.shuffled(range(1, graph.vertices + 1))

    def outcome(masks: list[int], vertex: int, color: int) -> tuple[int, int, list[int]]:
        masks, settled, clashes, lost = masks.copy(), [vertex], 0, 0
        masks[vertex] = 1 << color
        for one in settled:
            for other in near[one]:
                if masks[other] == masks[one]:
                    clashes += 1
                elif masks[other] & masks[one]:
                    masks[other] ^= masks[one]
                    lost += 1
                    if masks[other].bit_count() == 1:
                        settled.append(other)
        return clashes, lost, masks

    masks = [mask_of(range(1, graph.colors + 1))] * len(near)
    while left := {vertex: count for vertex in order if (count := masks[vertex].bit_count()) > 1}:
        fewest = min(left.values())
        tightest = [vertex for vertex, count in left.items() if count == fewest]
        vertex = max(tightest, key=lambda vertex: sum([left.get(other) == 2 for other in near[vertex]]))
        masks = min(outcome(masks, vertex, color) for color in values_in(masks[vertex]))[2]
    return spaced(mask.bit_length() - 1 for mask in masks[1:])


def _by_odds(graph: Graph, rng: Rng) -> str:
    """Takes forced colors, and else the color that the neighbours are least likely to need, given their own."""
    painting, order = _Painting(graph), rng.shuffled(range(graph.vertices + 1))

    def odds(vertex: int, apart_from: int, depth: int) -> dict[int, float]:
        weights = dict.fromkeys(painting.safest(vertex), 1.0)
        for other in painting.near[vertex]:
            if depth and other != apart_from and not painting.colors[other]:
                for color, chance in odds(other, vertex, depth - 1).items():
                    if color in weights:
                        weights[color] *= 1.001 - chance
        total = fsum(weights.values())
        return {color: weight / total for color, weight in weights.items()}

    while painting.barred:
        tightest = painting.most_constrained()
        if painting.barred[tightest[0]] >= graph.colors - 1 or len(tightest) == len(painting.barred):
            tightest = [min(tightest, key=order.__getitem__)]
        options = [(chance, order[one], one, color) for one in tightest for color, chance in odds(one, 0, 2).items()]
        painting.paint(*max(options)[2:])
    return spaced(painting.colors[1:])


def _in_order(graph: Graph, rng: Rng) -> str:
    painting = _Painting(graph)
    for vertex in range(1, graph.vertices + 1):
        painting.paint(vertex, painting.safest(vertex)[0])
    return spaced(painting.colors[1:])


def _ignoring(graph: Graph, kind: str, rng: Rng) -> str | None:
    painting = _Painting(graph._replace(edges=without(kind, graph.edges, rng)))
    untried: list[tuple[int, list[int]]] = []
    for _ in range(_MOST_SEARCH_STEPS):
        if not painting.barred:
            return spaced(painting.colors[1:])
        vertex = painting.most_constrained()[0]
        untried.append((vertex, rng.shuffled(color for color in painting.palette if not painting.seen[vertex][color])))
        while not untried[-1][1]:
            painting.paint(untried.pop()[0], 0)
        painting.paint(untried[-1][0], untried[-1][1].pop())
    return None


_FEATURES = ("degree", "number of open neighbours", "place of the color", "sparing of the neighbours")
_ONE_PASS = greedy_rules(partial(_most_constrained_first, False), *_FEATURES)
_REPAIRED = [
    Strategy(f"{rule.name}, then repairs", "greedy", rule.play)
    for rule in greedy_rules(partial(_most_constrained_first, True), *_FEATURES)
    if "lowest" not in rule.name
]
_AHEAD = Strategy("forced colors, and a guess that looks one step ahead", "propagation", _looking_ahead)

SCREEN = [_AHEAD, _AHEAD, _REPAIRED[-2], _REPAIRED[-1], _AHEAD, _REPAIRED[-2]]
STRATEGIES = [
    *omissions(_ignoring, *portions("edges")),
    Strategy("the vertices in order, each with the first free color", "greedy", _in_order),
    _AHEAD,
    Strategy("forced colors, and a guess by the odds two edges away", "propagation", _by_odds),
    *_ONE_PASS,
    *_REPAIRED,
]
