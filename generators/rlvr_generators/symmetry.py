"""Pieces for a task's `invariant` and `disguise`: what turning, mirroring, renaming and reordering leave alone."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from rlvr_generators.rng import Rng

__all__ = ["least_turn", "random_turn", "refined", "renamed", "turns"]

Cell = TypeVar("Cell")
Grid = tuple[tuple[Cell, ...], ...]


def turns(rows: Iterable[Iterable[Cell]]) -> list[Grid[Cell]]:
    """A grid's eight turns and mirror images. The first four keep rows as rows, and the first is the grid itself."""
    grid = tuple(map(tuple, rows))
    images: list[Grid[Cell]] = []
    for start in (grid, tuple(zip(*grid, strict=True))):
        mirrored = tuple([row[::-1] for row in start])
        images += [start, mirrored, start[::-1], mirrored[::-1]]
    return images


def least_turn(rows: Iterable[Iterable[Any]]) -> Grid[Any]:
    """The same for every turn and mirror image of a grid. Its cells must be comparable."""
    return min(turns(rows))


def random_turn(rows: Iterable[Iterable[Cell]], rng: Rng) -> Grid[Cell]:
    """One of a grid's eight turns and mirror images."""
    return rng.choice(turns(rows))


def renamed(symbols: Iterable[Hashable], kept: Sequence[Hashable] = ()) -> list[int]:
    """The same however the symbols are named: each is numbered by its first use, after those that are `kept`."""
    numbers = {symbol: number for number, symbol in enumerate(kept)}
    return [numbers.setdefault(symbol, len(numbers)) for symbol in symbols]


def refined(colours: Sequence[Any], facts: Sequence[tuple[Any, Sequence[int]]], rounds: int = 3) -> list[object]:
    """The same however some things are numbered, and in whatever order the facts about them come.

    Very regular structures may share a result, which only keeps them in one split.

    Args:
        colours: What is known of each thing by itself, as comparable plain data.
        facts: Each has a comparable kind, and the numbers of the things that it is about, from 0. Their order counts,
            so give an undirected edge both ways, and make a set of things a thing of its own.
        rounds: How many facts away a thing's surroundings are told apart.
    """
    history: list[object] = []
    descriptions = list(colours)
    for _ in range(rounds):
        history.append(ordered := sorted(descriptions))
        rank_of = {description: rank for rank, description in enumerate(ordered)}
        ranks = [rank_of[description] for description in descriptions]
        around: list[list[Any]] = [[] for _ in ranks]
        for kind, things in facts:
            seen = tuple([ranks[thing] for thing in things])
            for place, thing in enumerate(things):
                around[thing].append((kind, place, seen))
        descriptions = [(rank, *sorted(about)) for rank, about in zip(ranks, around, strict=True)]
    return [*history, sorted(descriptions)]
