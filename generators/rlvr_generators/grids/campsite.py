"""Campsite, also called Tents."""

from collections import defaultdict
from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed


@dataclass(frozen=True)
class Campsite(MarkingTask):
    """Pitch one tent beside each tree, to fit the counts. It has exactly one solution."""

    marked = "holds a tent"
    measure_name = "tents to place"
    levels = LevelTable(size=(4, 5, 6, 7, 8, 9, 10, 11, 13, 15), tree_percent=(19, 16, 17, 17, 17, 18, 18, 18, 18, 18))

    size: int = knob("rows and columns", low=3, high=18)
    tree_percent: int = knob("of the cells, as far as they fit", low=12, high=20)

    def attempt(self, rng: Rng) -> Draft:
        grid, tents, trees = lattice(self.size), set[int](), set[int]()
        for cell in rng.shuffled(grid.cells):
            beside = [near for near in grid.sides[cell] if near not in trees]
            if beside and cell not in trees and tents.isdisjoint(grid.around[cell]):
                tents.add(cell)
                trees.add(rng.choice(beside))
                if len(tents) == len(grid.cells) * self.tree_percent // 100:
                    break
        counts = [len(tents.intersection(line)) for line in grid.lines]
        with Rules(len(grid.cells)) as rules:
            claims: dict[int, list[int]] = defaultdict(list)
            for tree in trees:
                spots = [near for near in grid.sides[tree] if near not in trees]
                for spot, claim in zip(spots, rules.one_of([spot] for spot in spots), strict=True):
                    claims[spot].append(claim)
            for spot, own in claims.items():
                rules.at_most(own, 1)
                rules.add([-spot, -near] for near in grid.around[spot] if near > spot and near in claims)
            for line, count in zip(grid.lines, counts, strict=True):
                rules.count([cell for cell in line if cell in claims], count)
            hints, _ = rules.pin(rng.shuffled(sorted(tents)))
        puzzle = (
            "Solve this Tents puzzle. T is a tree and . is grass. Put tents on the grass so that tents and trees can "
            "be paired off, each tent sharing a side with its own tree. No two tents may touch, not even at a "
            f"corner.\n\n{grid.drawn(dict.fromkeys(trees, 'T'))}\n\n"
            f"Tents in each row, from the top: {listed(counts[: self.size])}\n"
            f"Tents in each column, from the left: {listed(counts[self.size :])}"
        )
        return self.draft(grid, puzzle, (sorted(trees), counts), tents, hints, len(tents) - len(hints))
