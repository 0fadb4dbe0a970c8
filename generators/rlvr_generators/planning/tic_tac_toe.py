"""Tic-tac-toe on larger boards. A set of cells is an integer with one bit each."""

from dataclasses import dataclass
from functools import cache
from itertools import islice

from rlvr_generators.grids.lattice import COORDINATES, CORNERS, SIDES, Lattice, lattice
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.cells import AnyCell


@dataclass(frozen=True)
class TicTacToe(Task):
    """Find the best move in a line-making game, where exactly one move is best."""

    example = "(row, column)"
    measure_name = "free cells, doubled in a quiet position"
    levels = LevelTable(
        size=(4, 5, 6, 6, 6, 6, 6, 6, 6, 6),
        line=(4, 4, 4, 4, 4, 4, 4, 4, 4, 4),
        free=(4, 7, 11, 13, 7, 8, 9, 10, 11, 12),
        quiet=lambda level: level >= 4,
    )

    size: int = knob("rows and columns", low=3, high=7)
    line: int = knob("marks in a winning line", low=3, high=5)
    free: int = knob("free cells", low=3, high=14)
    quiet: bool = knob("neither side can win in one move, and the cell on most open lines is not best")

    def validate(self) -> None:
        if self.line > self.size or self.free >= self.size**2:
            raise ValueError("line must be at most size, and free under the number of cells")

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        for _ in self.attempts(5_000):
            if position := self._position(rng, grid):
                own, other = position
                free = [cell for cell in grid.cells if not (own | other) >> cell & 1]
                game = _Game(_lines(grid, self.line), own, other)
                obvious = max(free, key=lambda cell: sum(need >> cell & 1 for need in (*game.own, *game.other)))
                if len(best := game.best_moves(free)) != 1 or (self.quiet and best == [obvious]):
                    continue
                # Middle cells are best far more often than others, so most such positions are dropped.
                if max(abs(2 * at - self.size - 1) for at in grid.place(best[0])) > 1 or rng.chance(0.35):
                    break
        mover, waiter = "OX" if (len(grid.cells) - self.free) % 2 else "XO"
        picture = grid.drawn({cell: mover if own >> cell & 1 else waiter for cell in grid.cells if cell not in free})
        return Draft(
            question=(
                f"X and O take turns marking a free cell, shown as a dot. The first to have {self.line} marks side by "
                "side in a row, column or diagonal wins. A full board with no such line is a draw.\n\n"
                f"{picture}\n\nIt is {mover}'s turn. Which move gives {mover} the best result if both then play "
                "perfectly? A win is better than a draw, and a draw than a loss, however many moves each takes. "
                f"{COORDINATES}"
            ),
            identity=(picture, self.line),
            answer=str(grid.place(best[0])),
            verifier=AnyCell(self.size, self.size, grid.places(best)),
            measure=self.free * (1 + self.quiet),
        )

    def _position(self, rng: Rng, grid: Lattice) -> tuple[int, int] | None:
        """The marks of the side to move and of the other, or None after a dead end."""
        order = rng.shuffled(grid.cells)
        if self.quiet:  # Free cells that lie together leave room for threats.
            row, column = grid.place(order[0])
            order.sort(
                key=lambda c: max(abs(grid.place(c)[0] - row), abs(grid.place(c)[1] - column)) + 4 * rng.random()
            )
        cells, through = order[self.free :], _lines_through(grid, self.line)
        free, sides = sum(1 << cell for cell in order[: self.free]), [0, 0]
        for left in range(len(cells), 0, -1):
            for cell in cells:
                unmarked = [line & ~(sides[left % 2] | 1 << cell) for line in through[cell]]
                if all(
                    rest and not (self.quiet and rest & free == rest and rest.bit_count() == 1) for rest in unmarked
                ):
                    sides[left % 2] |= 1 << cell
                    cells.remove(cell)
                    break
            else:
                return None
        return sides[0], sides[1]


class _Game:
    """A side is known by what it still needs: for each line that it could complete, the cells that are missing."""

    def __init__(self, lines: list[int], own: int, other: int) -> None:
        self.own = frozenset(line & ~own for line in lines if not line & other)
        self.other = frozenset(line & ~other for line in lines if not line & own)
        self.known: dict[tuple[frozenset[int], frozenset[int], int], bool] = {}

    def best_moves(self, free: list[int]) -> list[int]:
        """Empty if all lose. It stops at two."""
        for result in (1, 0):
            good = (cell for cell in free if self._move_reaches(self.own, self.other, 1 << cell, result))
            if best := list(islice(good, 2)):
                return best
        return []

    def _move_reaches(self, own: frozenset[int], other: frozenset[int], bit: int, result: int) -> bool:
        if bit in own:
            return True
        blocked = frozenset([need for need in other if not need & bit])
        return not self._reaches(blocked, frozenset([need & ~bit for need in own]), 1 - result)

    def _reaches(self, own: frozenset[int], other: frozenset[int], result: int) -> bool:
        """Whether the side to move can force a win (1), or at least a draw (0)."""
        if not (own if result else other):
            return not result
        if (key := (own, other, result)) not in self.known:
            # An extra mark never hurts, so cells on no open line need not be tried.
            needs = sorted([*own, *other], key=lambda need: (need.bit_count(), need not in own))
            bits = needs[:1] if needs[0].bit_count() == 1 else dict.fromkeys(b for need in needs for b in _bits(need))
            self.known[key] = any(self._move_reaches(own, other, bit, result) for bit in bits)
        return self.known[key]


@cache
def _bits(cells: int) -> list[int]:
    return [1 << cell for cell in range(cells.bit_length()) if cells >> cell & 1]


@cache
def _lines(grid: Lattice, length: int) -> list[int]:
    runs = (
        [grid.moved(cell, down * step, right * step) for step in range(length)]
        for cell in grid.cells
        for down, right in SIDES[2:] + CORNERS[2:]
    )
    return [sum(1 << cell for cell in run) for run in runs if all(run)]


@cache
def _lines_through(grid: Lattice, length: int) -> dict[int, list[int]]:
    return {cell: [line for line in _lines(grid, length) if line >> cell & 1] for cell in grid.cells}
