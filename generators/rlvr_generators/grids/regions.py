"""Grow regions around a planted solution, one cell at a time, while it stays the only one."""

from itertools import combinations
from math import comb, log2

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.rng import Rng
from rlvr_generators.uniqueness import Rules, exactly

LEGEND = "Cells with the same number form a region. A # belongs to no region and stays empty."


def grown(rng: Rng, grid: Lattice, rules: Rules, regions: list[list[int]], marks: int) -> dict[int, int | str]:
    """Each cell's region, or # where none can take it. Every region holds exactly `marks` true cells."""
    free = set(grid.cells).difference(*regions)

    def closed(region: list[int]) -> int:
        rules.at_most(region, marks)  # This half stays true however the region grows.
        return rules.add_clue(combinations(region, len(region) - marks + 1))

    switches = [closed(region) for region in regions]
    offers = [(cell, index) for index, region in enumerate(regions) for cell in grid.border(region)]
    refused = set()
    while offers:
        cell, index = offer = offers.pop(rng.below(len(offers)))
        if cell not in free or offer in refused:
            continue
        # Any new solution has a mark on the new cell.
        one_fewer = rules.add_clue(exactly(regions[index], marks - 1))
        others = [*switches[:index], *switches[index + 1 :], *(-other for other in free if other != cell)]
        if rules.solvable([cell, one_fewer, *others]):
            refused.add(offer)
        else:
            free.remove(cell)
            regions[index].append(cell)
            rules.settle(-switches[index])
            switches[index] = closed(regions[index])
            offers += [(near, index) for near in grid.sides[cell]]
        rules.settle(-one_fewer)
    labels = {cell: number for number, region in enumerate(sorted(regions, key=min), 1) for cell in region}
    return {cell: labels.get(cell, "#") for cell in grid.cells}


def choice_bits(regions: list[list[int]], marks: int) -> float:
    return sum(log2(comb(len(region), marks)) for region in regions)
