"""Slant, also called Gokigen Naname."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.slant import SlantPuzzle, ends, touching
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import exactly
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid


@dataclass(frozen=True)
class Slant(UniqueTask):
    """Draw a diagonal in every cell, to fit the numbers and close no loop. It has exactly one solution."""

    default_format = "tags"
    example = "U D ...\nD D ...\n..."
    measure_name = "corners without a number"
    partial_credit = "the share of right cells, above what guessing or ignoring a rule gets"
    puzzle_type = SlantPuzzle
    patience = 40
    undecided_percent = 35
    strong_guesses = (Player.looking_ahead,) * 3
    levels = LevelTable(
        size=(2, 3, 4, 5, 6, 9, 10, 11, 12, 13),
        spare_percent=(30, 30, 0, 0, 0, 0, 0, 0, 0, 0),
        foiled_guessers=(0, 0, 0, 1, 3, 14, 14, 14, 16, 20),
        rival_solutions=(0, 0, 6, 6, 6, 6, 6, 8, 10, 14),
    )

    size: int = knob("rows and columns of cells", low=2, high=16)
    spare_percent: int = knob("of the corners keep their number even if it is not needed", low=0, high=100)

    def attempt(self, rng: Rng) -> Draft:
        grid, corners = lattice(self.size), lattice(self.size + 1)
        tree = {corner: [corner] for corner in corners.cells}
        solution = []  # A positive literal rises to the right.
        for cell in rng.shuffled(grid.cells):
            ways = {way: [tree[corner] for corner in ends(grid)[way]] for way in (cell, -cell)}
            # In the plane, the two diagonals cannot both close a loop.
            solution.append(rng.choice([way for way, (one, other) in ways.items() if one is not other]))
            smaller, larger = sorted(ways[solution[-1]], key=len)
            larger += smaller
            tree.update(dict.fromkeys(smaller, larger))
        chosen, literals, facts = set(solution), touching(grid), SlantPuzzle(grid)
        counts = {corner: len(chosen.intersection(literals[corner])) for corner in rng.shuffled(corners.cells)}
        shown = list(counts)[: len(counts) * self.spare_percent // 100]
        others = list(counts)[len(shown) :]
        if self.foiled_guessers:
            # The numbers that give most away go first. Then go those of every other corner, since neighbours add up.
            others.sort(
                key=lambda corner: (
                    0 < counts[corner] < len(literals[corner]),
                    sum(corners.place(corner)) % 2,
                    counts[corner] == 2,
                )
            )
        facts.numbers = {corner: counts[corner] for corner in shown}
        with facts.rules() as rules:
            clues = {rules.add_clue(exactly(literals[corner], counts[corner])): corner for corner in others}
            shown += [clues[clue] for clue in rules.pin(solution, list(clues))[1]]
        facts.numbers = {corner: counts[corner] for corner in sorted(shown)}
        table = corners.table({corner: str(counts[corner]) for corner in shown})
        rows = grid.table({cell: "U" for cell in solution if cell > 0}, "D")
        return Draft(
            question=(
                f"Solve this Slant puzzle. A grid has {self.size} by {self.size} cells. Draw one diagonal in each: U "
                "runs from the cell's bottom left corner up to its top right, and D from its top left corner down "
                "to its bottom right. The diagonals must not form a closed loop. The table shows the grid's "
                f"{self.size + 1} by {self.size + 1} corner points. A number says how many diagonals end at that "
                f"point, and a . allows any count.\n\n{drawn(table)}\n\n{WHOLE_GRID} Write U or D for each cell."
            ),
            identity=(table, []),
            answer=drawn(rows),
            verifier=Grid(rows, choices=2),
            measure=len(counts) - len(shown),
            facts=facts,
        )

    def solution(self, draft: Draft) -> list[int]:
        return [cell for cell, letter in enumerate(draft.answer.split(), 1) if letter == "U"]
