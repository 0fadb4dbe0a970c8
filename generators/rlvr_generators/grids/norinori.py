"""Norinori."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.regions import LEGEND, choice_bits, grown
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Clause, Rules, exactly


@dataclass(frozen=True)
class Norinori(ShadingTask):
    """Shade two cells of each region so that the shaded cells form dominoes. It has exactly one solution."""

    measure_name = "bits of choice in the regions"
    levels = LevelTable(rows=(4, 4, 5, 5, 6, 6, 7, 8, 10, 12), columns=(4, 5, 5, 6, 6, 7, 8, 9, 10, 12))

    rows: int = knob("rows", low=3, high=16)
    columns: int = knob("columns", low=3, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        for _ in self.attempts():
            dominoes = _dominoes(rng, grid)
            shaded, regions = [cell for domino in dominoes for cell in domino], _seeds(rng, grid, dominoes)
            with Rules(len(grid.cells), clauses=_domino_rule(grid)) as rules:
                counts = rules.add_clue(clause for region in regions for clause in exactly(region, 2))
                other = rules.add_clue([[-cell for cell in shaded]])
                if not rules.solvable([counts, other, *(-cell for cell in set(grid.cells).difference(*regions))]):
                    picture = grid.drawn(grown(rng, grid, rules, regions, 2))
                    break
        puzzle = (
            "Solve this Norinori. Shade exactly two cells of each region, so that every shaded cell shares a side "
            f"with exactly one other shaded cell. Touching cells may lie in different regions. {LEGEND}\n\n{picture}"
        )
        return self.draft(grid, puzzle, picture, shaded, [], choice_bits(regions, 2), picture.count("#"))


@cache
def _domino_rule(grid: Lattice) -> list[Clause]:
    return [[-cell, *clause] for cell in grid.cells for clause in exactly(grid.sides[cell], 1)]


def _dominoes(rng: Rng, grid: Lattice) -> list[list[int]]:
    dominoes, barred = [], set[int]()
    for pair in rng.shuffled([cell, near] for cell in grid.cells for near in grid.sides[cell] if near > cell):
        if barred.isdisjoint(pair):
            dominoes.append(pair)
            barred.update(pair, grid.border(pair))
    return dominoes


def _seeds(rng: Rng, grid: Lattice, dominoes: list[list[int]]) -> list[list[int]]:
    """Each domino starts a region, or two that lie close are cut across, so that regions do not give dominoes away."""
    taken = {cell for domino in dominoes for cell in domino}
    whole, regions = list(dominoes), []
    for one, other in combinations(dominoes, 2):
        for partners in (other, other[::-1]):
            ends = list(zip(one, partners, strict=True))
            links = [[cell for cell in grid.sides[a] if cell in grid.sides[b] and cell not in taken] for a, b in ends]
            if all(links) and links[0][0] != links[1][-1] and one in whole and other in whole and rng.chance(0.7):
                regions += [[*ends[0], links[0][0]], [*ends[1], links[1][-1]]]
                taken.update((links[0][0], links[1][-1]))
                whole = [domino for domino in whole if domino not in (one, other)]
    return regions + [list(domino) for domino in whole]
