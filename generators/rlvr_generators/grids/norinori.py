"""Norinori."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.regions import LEGEND, choice_bits, grown, least_naming, random_naming
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.norinori import OWN_GUESSES, WHOLE_DOMINOES, NorinoriPuzzle, whole_dominoes
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import exactly
from rlvr_generators.wording import drawn, wording_rng


@dataclass(frozen=True)
class Norinori(UniqueTask, ShadingTask):
    """Shade two cells of each region so that the shaded cells form dominoes. It has exactly one solution."""

    measure_name = "bits of choice in the regions"
    puzzle_type = NorinoriPuzzle
    own_guesses = OWN_GUESSES
    strong_guesses = (Player.by_pull,) * 3
    levels = LevelTable(
        rows=(4, 4, 5, 6, 7, 7, 8, 9, 10, 12),
        columns=(4, 5, 6, 6, 7, 8, 9, 10, 11, 12),
        foiled_guessers=(0, 0, 0, 0, 2, 8, 8, 8, 8, 8),
        rival_solutions=(0, 0, 6, 6, 6, 6, 6, 8, 10, 14),
    )

    rows: int = knob("rows", low=3, high=16)
    columns: int = knob("columns", low=3, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        for _ in self.attempts():
            dominoes = _dominoes(rng, grid)
            shaded, regions = [cell for domino in dominoes for cell in domino], _seeds(rng, grid, dominoes)
            if self.rival_solutions and len(grid.cells) >= 25 and all(len(region) == 2 for region in regions):
                continue  # Each region would hold a whole domino.
            with NorinoriPuzzle(grid, []).rules() as rules:
                counts = rules.add_clue(clause for region in regions for clause in exactly(region, 2))
                other = rules.add_clue([[-cell for cell in shaded]])
                if not rules.solvable([counts, other, *(-cell for cell in set(grid.cells).difference(*regions))]):
                    grown(rng, grid, rules, regions, 2, evenly=self.rival_solutions + self.foiled_guessers > 0)
                    break
        facts = NorinoriPuzzle(grid, regions)
        table = facts.table()
        puzzle = (
            "Solve this Norinori. Shade exactly two cells of each region, so that every shaded cell shares a side "
            f"with exactly one other shaded cell. Touching cells may lie in different regions. {LEGEND}\n\n"
            f"{drawn(table)}"
        )
        return self.draft(grid, puzzle, table, shaded, [], choice_bits(regions, 2), len(facts.closed), facts)

    def cheap_answers(self, draft: Draft) -> list[list[int]]:
        return [*super().cheap_answers(draft), whole_dominoes(draft.facts, wording_rng(draft.identity))]

    def strategies(self) -> Sequence[Strategy]:
        return [*super().strategies(), WHOLE_DOMINOES]

    def invariant(self, identity: Any) -> object:
        return least_naming(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return random_naming(identity[0], rng), []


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
            if all(links) and links[0][0] != links[1][-1] and one in whole and other in whole and rng.chance(0.9):
                regions += [[*ends[0], links[0][0]], [*ends[1], links[1][-1]]]
                taken.update((links[0][0], links[1][-1]))
                whole = [domino for domino in whole if domino not in (one, other)]
    return regions + [list(domino) for domino in whole]
