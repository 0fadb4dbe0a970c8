"""Tic-tac-toe on larger boards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rlvr_generators.grids.lattice import COORDINATES, lattice
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.line_game import Position, cells_in
from rlvr_generators.planning.line_positions import (
    made_subtle,
    only_best_move,
    random_position,
    sharp_threats,
    single_threats,
    with_many,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.tic_tac_toe import STRATEGIES
from rlvr_generators.symmetry import random_turn
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.cells import AnyCell


@dataclass(frozen=True)
class TicTacToe(Task):
    """Find the best move in a line-making game, where exactly one move is best."""

    revision = 2
    example = "(row, column)"
    measure_name = "free cells, doubled in a quiet position and tripled in a dull one"
    levels = LevelTable(
        size=(4, 5, 6, 6, 6, 6, 6, 6, 6, 6),
        line=(4, 4, 4, 4, 4, 4, 4, 4, 4, 4),
        free=(4, 7, 10, 11, 12, 11, 12, 13, 14, 15),
        quiet=lambda level: level >= 2,
        edits=(0, 0, 50, 50, 50, 300, 300, 300, 300, 500),
        dull=lambda level: level >= 5,
    )

    size: int = knob("rows and columns", low=3, high=7)
    line: int = knob("marks in a winning line", low=3, high=5)
    free: int = knob("free cells", low=3, high=15)
    quiet: bool = knob("neither side can win in one move, and the cell on most open lines is not best")
    edits: int = knob("changes tried in a quiet position, to make the cheap rules miss", low=0, high=1_000, default=0)
    dull: bool = knob("the changes also aim for a best move that no glance at the lines finds", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Small boards, short lines and few free cells leave almost no quiet positions."""
        size, line, free = (given.get(name, getattr(self, name)) for name in ("size", "line", "free"))
        return {"quiet": self.quiet and size > line == 4 and free >= 7}

    def validate(self) -> None:
        if self.line > self.size or self.free >= self.size**2:
            raise ValueError("line must be at most size, and free under the number of cells")

    def generate(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        position, best = self._position(rng)
        mover, waiter = "OX" if (len(grid.cells) - self.free) % 2 else "XO"
        marks = dict.fromkeys(cells_in(position.own), mover) | dict.fromkeys(cells_in(position.other), waiter)
        picture = grid.drawn(marks)
        return Draft(
            question=(
                f"X and O take turns marking a free cell, shown as a dot. The first to have {self.line} marks side by "
                "side in a row, column or diagonal wins. A full board with no such line is a draw.\n\n"
                f"{picture}\n\nIt is {mover}'s turn. Which move gives {mover} the best result if both then play "
                "perfectly? A win is better than a draw, and a draw than a loss, however many moves each takes. "
                f"{COORDINATES}"
            ),
            identity=position,
            answer=str(grid.place(best)),
            verifier=AnyCell(self.size, self.size, grid.places([best])),
            measure=self.free * (1 + self.quiet + self.dull),
            facts=position,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Position) -> object:
        """How the open lines cross in the free cells. It ignores where they lie, and the marks that play no part."""
        lines = [(side, cells_in(need)) for side, needs in enumerate(identity.needs()) for need in needs]
        crossing = {
            cell: sorted((side, len(cells)) for side, cells in lines if cell in cells) for cell in identity.free()
        }
        return sorted((side, sorted(crossing[cell] for cell in cells)) for side, cells in lines)

    def disguise(self, identity: Position, rng: Rng) -> Position:
        cells = [cell for row in random_turn(lattice(identity.size).rows, rng) for cell in row]
        own, other = (sum(1 << cells[cell - 1] for cell in cells_in(side)) for side in (identity.own, identity.other))
        return identity._replace(own=own, other=other)

    def _position(self, rng: Rng) -> tuple[Position, int]:
        """A position with its one best move."""
        for position in self._candidates(rng):
            if not (best := only_best_move(position, self.quiet)):
                continue
            # Middle cells are best far more often than others, so most such positions are dropped.
            is_middle = max(abs(2 * at - self.size - 1) for at in lattice(self.size).place(best)) <= 1
            if is_middle and rng.chance(0.65):
                continue
            if self.quiet and self.edits:
                return made_subtle(position, best, self.edits, self.dull, rng)
            return position, best
        raise AssertionError("`attempts` raises when it runs out")

    def _candidates(self, rng: Rng) -> Iterator[Position]:
        """The best move of a quiet position nearly always makes a threat, so it needs many others beside it."""
        has_room_for_threats = self.quiet and self.edits and self.size >= 6 and self.free >= 10
        for attempt in self.attempts(5_000):
            if not (position := random_position(rng, self.size, self.line, self.free, self.quiet)):
                continue
            if has_room_for_threats and self.dull and attempt < 40:
                wanted = 2 * ((self.free + 2) // 3)
                yield from with_many(partial(sharp_threats, wanted), position, wanted, rng)
            elif has_room_for_threats and attempt < 100:
                yield from with_many(single_threats, position, 2 * ((self.free + 3) // 4), rng)
            else:
                yield position
