"""Latin squares, with or without boxes: fill one at random, then blank cells while it stays unique.

A grid is a flat list along the rows, with digits from 1 and 0 for a blank. Bit d of a mask stands for digit d.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from math import log2

from rlvr_generators.rng import Rng
from rlvr_generators.uniqueness import Clause, Rules
from rlvr_generators.wording import drawn
from rlvr_verifiers.general.grid import Grid


class Square:
    """The shape of a puzzle: groups of cells that each hold every digit once."""

    def __init__(self, size: int, box: tuple[int, int] | None) -> None:
        self.size = size
        self.band = box[0] if box else 1
        self.all_digits = (1 << size + 1) - 2
        cells = range(size * size)
        self.groups_of = [[cell // size, size + cell % size] for cell in cells]
        if box:
            for cell in cells:
                self.groups_of[cell].append(2 * size + cell // size // box[0] * box[0] + cell % size // box[1])
        self.groups = [
            [cell for cell in cells if group in self.groups_of[cell]] for group in range((3 if box else 2) * size)
        ]
        digits = range(1, size + 1)
        self._exactly_one = [[self.variable(cell, digit) for digit in digits] for cell in cells] + [
            [self.variable(cell, digit) for cell in group] for group in self.groups for digit in digits
        ]

    def variable(self, cell: int, digit: int) -> int:
        return cell * self.size + digit

    def rows(self, grid: Sequence[int]) -> list[Sequence[int]]:
        return [grid[start : start + self.size] for start in range(0, len(grid), self.size)]

    def drawn(self, grid: Sequence[int]) -> str:
        return drawn([digit or "_" for digit in row] for row in self.rows(grid))

    def verifier(self, puzzle: Sequence[int], solution: Sequence[int]) -> Grid:
        return Grid(self.rows(solution), givens=[cell for cell, digit in enumerate(puzzle) if digit])

    def rules(self, clauses: Iterable[Clause] = ()) -> Rules:
        return Rules(self.size**3, self._exactly_one, clauses)

    def filled(self, rng: Rng) -> list[int]:
        """Each row is a random matching of cells to digits. A dead end restarts its band of boxes."""
        grid: list[int] = []
        used = [0] * len(self.groups)
        while len(grid) < self.size**2:
            cells = range(len(grid), len(grid) + self.size)
            if row := _random_matching(rng, [self._options(used, cell) for cell in cells]):
                grid += row
                for cell in cells:
                    self._toggle(used, cell, grid[cell])
            else:
                del grid[len(grid) - len(grid) % (self.band * self.size) :]
                used = self._used(grid)
        return grid

    def blanked(
        self,
        rng: Rng,
        solution: Sequence[int],
        blanks: int,
        clauses: Iterable[Clause] = (),
        telling: Sequence[int] | None = None,
    ) -> list[int]:
        """Blank up to `blanks` cells, but keep the solution unique.

        They are tried at random, or else the most `telling` first, which leaves a deeper puzzle.
        """
        puzzle, used = list(solution), self._used(solution)
        order = rng.shuffled(range(len(puzzle)))
        if telling:
            order.sort(key=telling.__getitem__, reverse=True)
        untried = [self.variable(cell, solution[cell]) for cell in reversed(order)]
        rules = None
        with ExitStack() as stack:
            for cell in order:
                if not blanks:
                    break
                given, digit = untried.pop(), solution[cell]
                puzzle[cell] = 0
                self._toggle(used, cell, digit)
                if not self._is_single(puzzle, used, cell, digit):
                    # Easy puzzles never get here, and the solver costs more than all the rest.
                    rules = rules or stack.enter_context(self.rules(clauses))
                    if rules.solvable([-given, *untried]):
                        rules.settle(given)
                        puzzle[cell] = digit
                        self._toggle(used, cell, digit)
                        continue
                blanks -= 1
        return puzzle

    def open_bits(self, puzzle: Sequence[int]) -> float:
        """log2 of the ways to fill the blanks if each had to agree with the givens only."""
        used = self._used(puzzle)
        return sum(log2(self._options(used, cell).bit_count()) for cell, digit in enumerate(puzzle) if not digit)

    def solved_by_singles(self, puzzle: Sequence[int], solution: Sequence[int]) -> bool:
        grid, used = list(puzzle), self._used(puzzle)
        progress = True
        while progress:
            progress = False
            for cell, digit in enumerate(solution):
                if not grid[cell] and self._is_single(grid, used, cell, digit):
                    grid[cell], progress = digit, True
                    self._toggle(used, cell, digit)
        return all(grid)

    def _is_single(self, grid: Sequence[int], used: Sequence[int], cell: int, digit: int) -> bool:
        """Whether the digit is the cell's only option, or the cell its only place in some group."""
        bit = 1 << digit
        if self._options(used, cell) == bit:
            return True
        for group in self.groups_of[cell]:
            for other in self.groups[group]:
                if not grid[other] and other != cell and self._options(used, other) & bit:
                    break
            else:
                return True
        return False

    def _options(self, used: Sequence[int], cell: int) -> int:
        options = self.all_digits
        for group in self.groups_of[cell]:
            options &= ~used[group]
        return options

    def _toggle(self, used: list[int], cell: int, digit: int) -> None:
        for group in self.groups_of[cell]:
            used[group] ^= 1 << digit

    def _used(self, grid: Sequence[int]) -> list[int]:
        used = [0] * len(self.groups)
        for cell, digit in enumerate(grid):
            if digit:
                self._toggle(used, cell, digit)
        return used


@cache
def square(size: int, box: tuple[int, int] | None = None) -> Square:
    return Square(size, box)


def _random_matching(rng: Rng, options: Sequence[int]) -> list[int] | None:
    """A different digit for each cell, by augmenting paths."""
    row = [0] * len(options)
    holder: dict[int, int] = {}
    taken = visited = 0

    def place(cell: int) -> bool:
        nonlocal taken, visited
        if free := options[cell] & ~taken:
            digit = rng.choice(_digits(free))
            taken |= 1 << digit
        else:
            digit = next((digit for digit in unvisited(cell) if place(holder[digit])), 0)
        if digit:
            row[cell], holder[digit] = digit, cell
        return bool(digit)

    def unvisited(cell: int) -> Iterator[int]:
        nonlocal visited
        while left := options[cell] & ~visited:
            digit = rng.choice(_digits(left))
            visited |= 1 << digit
            yield digit

    for cell in rng.shuffled(range(len(options))):
        visited = 0
        if not place(cell):
            return None
    return row


@cache
def _digits(mask: int) -> tuple[int, ...]:
    return tuple(digit for digit in range(mask.bit_length()) if mask >> digit & 1)
