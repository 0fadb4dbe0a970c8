"""Binario, also called Takuzu."""

from dataclasses import dataclass
from functools import cache

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import WHOLE_GRID
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.uniqueness import Clause, Rules
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid


@dataclass(frozen=True)
class Binario(Task):
    """Fill a grid with balanced, different rows and columns of 0 and 1. It has exactly one solution."""

    default_format = "tags"
    example = "0 1 ...\n1 1 ...\n..."
    measure_name = "blanks"
    partial_credit = "the share of blanks filled rightly, above chance"
    levels = LevelTable(size=(4, 4, 6, 6, 8, 8, 10, 10, 12, 14), blank_percent=(25, 55, 45, 70, 55, 75, 60, 75, 70, 70))

    size: int = knob("rows and columns", choices=(4, 6, 8, 10, 12, 14))
    blank_percent: int = knob("of the cells; fewer where one solution needs it", low=10, high=90)

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        with Rules(len(grid.cells), clauses=_no_triples(grid)) as rules:
            for line in grid.lines:
                rules.count(line, self.size // 2)
            ones = next(ones for _ in self.attempts() if _differ(grid, ones := rules.random_solution(rng, grid.cells)))
            # Unique without the rule on equal lines, and so with it.
            order = [cell if cell in ones else -cell for cell in rng.shuffled(grid.cells)]
            blanks = len(order) * self.blank_percent // 100
            rules.add([literal] for literal in order[blanks:])
            givens = {abs(literal): int(literal > 0) for literal in order[blanks:] + rules.pin(order[:blanks])[0]}
        solution, picture = grid.table(dict.fromkeys(ones, 1), 0), grid.drawn(givens, "_")
        return Draft(
            question=(
                "Solve this Binario. Replace each _ with 0 or 1. Every row and every column must hold as many 0s as "
                "1s, and never three equal digits in a run. No two rows may be equal, and no two columns.\n\n"
                f"{picture}\n\n{WHOLE_GRID}"
            ),
            identity=picture,
            answer=drawn(solution),
            verifier=Grid(solution, sorted(cell - 1 for cell in givens), choices=2),
            measure=len(order) - len(givens),
        )


@cache
def _no_triples(grid: Lattice) -> list[Clause]:
    triples = [line[start : start + 3] for line in grid.lines for start in range(len(line) - 2)]
    return [[sign * cell for cell in triple] for triple in triples for sign in (1, -1)]


def _differ(grid: Lattice, ones: set[int]) -> bool:
    patterns = [tuple(cell in ones for cell in line) for line in grid.lines]
    return len(set(patterns[: grid.height])) == len(set(patterns[grid.height :])) == grid.height
