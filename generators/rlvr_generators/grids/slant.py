"""Slant, also called Gokigen Naname."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Rules, exactly
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid


@dataclass(frozen=True)
class Slant(Task):
    """Draw a diagonal in every cell, to fit the numbers and close no loop. It has exactly one solution."""

    default_format = "tags"
    example = "U D ...\nD D ...\n..."
    measure_name = "corners without a number"
    partial_credit = "the share of right cells, above chance"
    levels = LevelTable(size=(2, 3, 4, 4, 5, 6, 7, 8, 10, 12), spare_percent=(30, 30, 25, 0, 0, 0, 0, 0, 0, 0))

    size: int = knob("rows and columns of cells", low=2, high=16)
    spare_percent: int = knob("of the corners keep their number even if it is not needed", low=0, high=100)

    def generate(self, rng: Rng) -> Draft:
        grid, corners = lattice(self.size), lattice(self.size + 1)
        touching: dict[int, list[int]] = {corner: [] for corner in corners.cells}
        tree = {corner: [corner] for corner in corners.cells}
        solution = []  # A positive literal rises to the right.
        for cell in rng.shuffled(grid.cells):
            top = cell + (cell - 1) // self.size
            ends = {cell: (top + 1, top + self.size + 1), -cell: (top, top + self.size + 2)}
            for literal, pair in ends.items():
                for corner in pair:
                    touching[corner].append(literal)
            # In the plane, the two diagonals cannot both close a loop.
            solution.append(rng.choice([way for way, (a, b) in ends.items() if tree[a] is not tree[b]]))
            smaller, larger = sorted((tree[corner] for corner in ends[solution[-1]]), key=len)
            larger += smaller
            tree.update(dict.fromkeys(smaller, larger))
        chosen = set(solution)
        counts = {corner: len(chosen.intersection(touching[corner])) for corner in rng.shuffled(corners.cells)}
        shown = list(counts)[: len(counts) * self.spare_percent // 100]
        # Only the smallest loops are ruled out here. Unique under fewer rules is unique under all.
        with Rules(len(grid.cells), clauses=[near for near in touching.values() if len(near) == 4]) as rules:
            clues = {rules.add_clue(exactly(touching[corner], count)): corner for corner, count in counts.items()}
            rules.add([clue] for clue in list(clues)[: len(shown)])
            shown += [clues[clue] for clue in rules.pin(solution, list(clues)[len(shown) :])[1]]
        picture = corners.drawn({corner: counts[corner] for corner in shown})
        rows = grid.table({cell: "U" for cell in solution if cell > 0}, "D")
        return Draft(
            question=(
                f"Solve this Slant puzzle. A grid has {self.size} by {self.size} cells. Draw one diagonal in each: U "
                "runs from the cell's bottom left corner up to its top right, and D from its top left corner down "
                "to its bottom right. The diagonals must not form a closed loop. The table shows the grid's "
                f"{self.size + 1} by {self.size + 1} corner points. A number says how many diagonals end at that "
                f"point, and a . allows any count.\n\n{picture}\n\n{WHOLE_GRID} Write U or D for each cell."
            ),
            identity=picture,
            answer=drawn(rows),
            verifier=Grid(rows, choices=2),
            measure=len(counts) - len(shown),
        )
