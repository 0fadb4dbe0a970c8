"""Light Up, also called Akari."""

from dataclasses import dataclass
from math import comb

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.light_up import LightUpPuzzle
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import exactly
from rlvr_generators.wording import drawn


@dataclass(frozen=True)
class LightUp(UniqueTask, MarkingTask):
    """Light every cell with bulbs that do not see each other. It has exactly one solution."""

    marked = "holds a bulb"
    measure_name = "bulbs to place"
    puzzle_type = LightUpPuzzle
    strong_guesses = (Player.looking_ahead, Player.by_hunch) * 2
    levels = LevelTable(
        size=(4, 5, 6, 7, 8, 11, 12, 13, 14, 15),
        wall_percent=(30, 27, 25, 25, 25, 25, 25, 25, 25, 25),
        foiled_guessers=(0, 0, 0, 1, 3, 14, 14, 14, 16, 20),
        rival_solutions=(0, 0, 6, 6, 6, 6, 6, 8, 10, 14),
    )

    size: int = knob("rows and columns", low=3, high=20)
    wall_percent: int = knob("of the cells", low=15, high=45)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        walls = set(rng.sample(grid.cells, len(grid.cells) * self.wall_percent // 100))
        facts = LightUpPuzzle(grid, walls)
        bulbs, lit = [], set[int]()
        # Bulbs beside walls come first, since only those can be counted by a clue.
        for cell in sorted(rng.shuffled(facts.sees), key=lambda cell: walls.isdisjoint(grid.sides[cell])):
            if cell not in lit:
                bulbs.append(cell)
                lit.update(facts.sees[cell])
        counts = {wall: sum(near in bulbs for near in facts.beside[wall]) for wall in rng.shuffled(facts.walls)}
        order = list(counts)
        if self.foiled_guessers:  # The numbers that give most away are the first to go.
            order.sort(key=lambda wall: comb(len(facts.beside[wall]), counts[wall]))
        with facts.rules() as rules:
            clues = {rules.add_clue(exactly(grid.sides[wall], counts[wall])): wall for wall in order}
            facts.hints, kept = rules.pin(bulbs, list(clues))
        facts.numbers = {wall: counts[wall] for wall in sorted(clues[clue] for clue in kept)}
        table = grid.table({wall: str(facts.numbers.get(wall, "#")) for wall in walls})
        puzzle = (
            "Solve this Light Up puzzle. A . is an open cell; a # or a number is a wall. Put bulbs in open cells so "
            "that every open cell is lit. A bulb lights its own cell, and its row and column up to the nearest "
            "walls. No bulb may light another. A number says how many bulbs share a side with that wall.\n\n"
            f"{drawn(table)}"
        )
        return self.draft(grid, puzzle, table, bulbs, facts.hints, len(bulbs) - len(facts.hints), facts=facts)
