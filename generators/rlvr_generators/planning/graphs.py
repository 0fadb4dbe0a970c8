"""Undirected graphs on vertices that are numbered from 1."""

from collections.abc import Iterable, Sequence

from rlvr_generators.rng import Rng

Edge = tuple[int, int]

_PRIME = 1_000_003


def neighbours_of(vertices: int, edges: Iterable[Edge]) -> list[list[int]]:
    """Each vertex's neighbours. The list at place 0 is empty."""
    neighbours: list[list[int]] = [[] for _ in range(vertices + 1)]
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    return neighbours


def relabelled(edges: Iterable[Edge], labels: Sequence[int]) -> list[Edge]:
    """The edges in sorted order, once each vertex is called by its place in `labels`."""
    renamed = []
    for one, other in edges:
        first, second = labels[one], labels[other]
        renamed.append((first, second) if first < second else (second, first))
    return sorted(renamed)


def renumbered(vertices: int, edges: Iterable[Edge], rng: Rng) -> list[Edge]:
    """The same graph, with its vertices numbered at random."""
    return relabelled(edges, [0, *rng.shuffled(range(1, vertices + 1))])


def shape_of(vertices: int, edges: Sequence[Edge], rounds: int) -> list[int]:
    """The same however the vertices are numbered.

    A vertex's mark mixes its neighbours' marks with how many vertices lie at the end of a walk of each length up to
    `rounds`. Those counts tell regular graphs apart.
    """
    marks, reached = [0] * (vertices + 1), [1 << vertex for vertex in range(vertices + 1)]
    for _ in range(rounds):
        sums, further = [7 * mark for mark in marks], [0] * (vertices + 1)
        for one, other in edges:
            sums[one] += marks[other]
            sums[other] += marks[one]
            further[one] |= reached[other]
            further[other] |= reached[one]
        marks = [(total + 1_009 * ends.bit_count()) ** 2 % _PRIME for total, ends in zip(sums, further, strict=True)]
        reached = further
    return sorted(marks)
