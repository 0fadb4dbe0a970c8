"""Ask a SAT solver whether a puzzle has a second solution.

Only yes-or-no answers leave this module, so the solver's version cannot change a problem.
"""

from collections.abc import Iterable, Sequence
from typing import Self

from pysat.solvers import Minicard

Clause = Sequence[int]


class Rules:
    """A puzzle's rules over variables 1 to `variables`, with clues that can be switched on and off."""

    def __init__(self, variables: int, exactly_one: Iterable[Clause], clauses: Iterable[Clause] = ()) -> None:
        self._solver = Minicard()
        self._last_variable = variables
        for group in exactly_one:
            self._solver.add_clause(group)
            self._solver.add_atmost(group, 1)
        for clause in clauses:
            self._solver.add_clause(clause)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def add_clue(self, clauses: Iterable[Clause]) -> int:
        """Returns the switch that turns the clue on."""
        self._last_variable += 1
        for clause in clauses:
            self._solver.add_clause([-self._last_variable, *clause])
        return self._last_variable

    def settle(self, literal: int) -> None:
        self._solver.add_clause([literal])

    def solvable(self, assumed: Sequence[int]) -> bool:
        return bool(self._solver.solve(assumptions=assumed))

    def needed(self, switches: Sequence[int]) -> list[int]:
        """Given switches that leave no solution, drop in turn each one that is not needed for that."""
        kept = []
        for index, switch in enumerate(switches):
            is_needed = self.solvable(switches[index + 1 :])
            self.settle(switch if is_needed else -switch)
            if is_needed:
                kept.append(switch)
        return kept
