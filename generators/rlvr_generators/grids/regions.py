"""Puzzles with regions, which grow around a planted solution, one cell at a time, while it stays the only one."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain, combinations
from math import comb, log2
from typing import Any

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import Puzzle
from rlvr_generators.rng import Rng
from rlvr_generators.symmetry import random_turn, renamed, turns
from rlvr_generators.uniqueness import Rules, exactly

LEGEND = "Cells with the same number form a region. A # belongs to no region and stays empty."


class RegionPuzzle(Puzzle):
    promise_name = "nearness to the middle of a small region"

    def __init__(self, grid: Lattice, regions: Iterable[Iterable[int]]) -> None:
        super().__init__(grid)
        self.regions = sorted(map(sorted, regions))
        self.closed = sorted(set(grid.cells).difference(*self.regions)) if self.regions else []

    def table(self) -> list[list[Any]]:
        return self.grid.table({cell: number for number, cells in enumerate(self.regions, 1) for cell in cells}, "#")

    def promise(self, marked: int, blank: int) -> Mapping[int, float]:
        return self._nearness

    @cached_property
    def _nearness(self) -> dict[int, float]:
        nearness = {}
        for region in self.regions:
            places = self.grid.places(region)
            for cell, (row, column) in zip(region, places, strict=True):
                nearness[cell] = -float(sum([abs(row - down) + abs(column - right) for down, right in places]))
        return nearness


def grown(rng: Rng, grid: Lattice, rules: Rules, regions: list[list[int]], marks: int, evenly: bool) -> None:
    """Extend the regions as far as they can go. Every one holds exactly `marks` true cells.

    If they grow `evenly`, the smallest goes first, since a tiny region gives its marks away.
    """
    free = set(grid.cells).difference(*regions)

    def closed(region: list[int]) -> int:
        rules.at_most(region, marks)  # This half stays true however the region grows.
        return rules.add_clue(combinations(region, len(region) - marks + 1))

    switches = [closed(region) for region in regions]
    offers = {index: grid.border(region) for index, region in enumerate(regions)}
    distances = [_distance_from_near(rng, grid, region[0]) for region in regions]
    refused = set()
    while offers:
        if evenly:
            index = min(offers, key=lambda index: len(regions[index]))
        else:
            index = rng.weighted(list(offers), [len(regions[index]) for index in offers])
        offers[index] = [cell for cell in offers[index] if cell in free and (cell, index) not in refused]
        if not offers[index]:
            del offers[index]
            continue
        cell = min(rng.shuffled(offers[index]), key=distances[index])
        # Any new solution has a mark on the new cell.
        one_fewer = rules.add_clue(exactly(regions[index], marks - 1))
        others = [*switches[:index], *switches[index + 1 :], *(-other for other in free if other != cell)]
        if rules.solvable([cell, one_fewer, *others]):
            refused.add((cell, index))
        else:
            free.remove(cell)
            regions[index].append(cell)
            rules.settle(-switches[index])
            switches[index] = closed(regions[index])
            offers[index] += grid.sides[cell]
        rules.settle(-one_fewer)


def _distance_from_near(rng: Rng, grid: Lattice, start: int) -> Callable[[int], int]:
    """A region grows around a point near its start, so that its marks are not in its middle."""
    row, column = (place + rng.between(-2, 2) for place in grid.place(start))
    return lambda cell: abs((cell - 1) // grid.width + 1 - row) + abs((cell - 1) % grid.width + 1 - column)


def choice_bits(regions: list[list[int]], marks: int) -> float:
    return sum(log2(comb(len(region), marks)) for region in regions)


def least_naming(table: list[list[Any]]) -> object:
    """The same however a table is turned, and however its symbols but # are named."""
    return min((len(turn), renamed(chain(*turn), kept=["#"])) for turn in turns(table))


def random_naming(table: list[list[Any]], rng: Rng) -> list[list[Any]]:
    symbols = sorted(set(chain(*table)) - {"#"})
    names = dict(zip(symbols, rng.shuffled(symbols), strict=True))
    return [[names.get(symbol, symbol) for symbol in row] for row in random_turn(table, rng)]
