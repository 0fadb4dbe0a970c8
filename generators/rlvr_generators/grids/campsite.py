"""Campsite, also called Tents."""

from dataclasses import dataclass
from typing import Any

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask, solution_of
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.campsite import OWN_GUESSES, CampsitePuzzle
from rlvr_generators.symmetry import least_turn
from rlvr_generators.task import Draft
from rlvr_generators.wording import listed


@dataclass(frozen=True)
class Campsite(UniqueTask, MarkingTask):
    """Pitch one tent beside each tree, to fit the counts. It has exactly one solution."""

    marked = "holds a tent"
    measure_name = "tents to place"
    patience = 100
    puzzle_type = CampsitePuzzle
    own_guesses = OWN_GUESSES
    levels = LevelTable(
        size=(4, 5, 8, 9, 10, 11, 11, 12, 13, 14),
        tree_percent=(19, 16, 19, 19, 19, 18, 20, 19, 19, 19),
        foiled_guessers=(0, 0, 0, 1, 3, 9, 9, 9, 12, 16),
        rival_solutions=(0, 0, 4, 4, 4, 4, 4, 5, 6, 10),
    )

    size: int = knob("rows and columns", low=3, high=18)
    tree_percent: int = knob("of the cells, as far as they fit", low=12, high=20)

    def attempt(self, rng: Rng) -> Draft:
        return self._completed(rng, set(), set())

    def varied(self, draft: Draft, rng: Rng) -> Draft:
        """Take away a few trees that have only their own tent beside them, and pitch again."""
        sides, tents, trees = draft.facts.grid.sides, set(solution_of(draft)), set(draft.facts.trees)
        for tree in rng.shuffled(sorted(trees))[: 2 + len(trees) // 10]:
            if len(beside := tents.intersection(sides[tree])) == 1:
                trees.remove(tree)
                tents -= beside
        return self._completed(rng, tents, trees)

    def invariant(self, identity: Any) -> object:
        frame, *rows, _ = identity[0]
        return least_turn(row[1:-1] for row in rows), sorted([*frame[1:-1], *(row[0] for row in rows)])

    def _completed(self, rng: Rng, tents: set[int], trees: set[int]) -> Draft:
        grid = lattice(self.size)
        barred = trees.union(tents, *(grid.around[tent] for tent in tents))
        covered = trees.union(*(grid.sides[tree] for tree in trees))
        cells, wanted = rng.shuffled(grid.cells), len(grid.cells) * self.tree_percent // 100
        # Trees that each bring new places for a tent leave the most in doubt, so those come first.
        for least_new in (4, 3, 2, 0) if self.rival_solutions else (0,):
            for tree in cells:
                if len(tents) == wanted:
                    break
                sides = grid.sides[tree]
                if tree in trees or tree in tents or len(sides) - len(covered.intersection(sides)) < least_new:
                    continue
                if spots := [near for near in sides if near not in barred]:
                    tent = rng.choice(spots)
                    tents.add(tent)
                    trees.add(tree)
                    barred.update((tree, tent), grid.around[tent])
                    covered.update((tree,), sides)
        counts = [len(tents.intersection(line)) for line in grid.lines]
        facts = CampsitePuzzle(grid, trees, counts)
        facts.pin(rng.shuffled(sorted(tents)))
        puzzle = (
            "Solve this Tents puzzle. T is a tree and . is grass. Put tents on the grass so that tents and trees can "
            "be paired off, each tent sharing a side with its own tree. No two tents may touch, not even at a "
            f"corner.\n\n{grid.drawn(dict.fromkeys(trees, 'T'))}\n\n"
            f"Tents in each row, from the top: {listed(counts[: self.size])}\n"
            f"Tents in each column, from the left: {listed(counts[self.size :])}"
        )
        # With the counts on all four sides, the table turns as the puzzle does.
        frame = [0, *counts[self.size :], 0]
        rows = zip(counts, grid.table(dict.fromkeys(trees, 1), 0), strict=False)
        table = [frame, *([count, *row, count] for count, row in rows), frame]
        return self.draft(grid, puzzle, table, tents, facts.hints, len(tents) - len(facts.hints), facts=facts)
