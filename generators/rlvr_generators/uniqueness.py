"""Ask a SAT solver whether a puzzle has a second solution.

Only yes-or-no answers leave this module, so the solver's version cannot change a problem.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Self

from pysat.solvers import Minicard

from rlvr_generators.rng import Rng

Clause = Sequence[int]


class Rules:
    """A puzzle's rules over variables 1 to `variables`, with clues that can be switched on and off."""

    def __init__(self, variables: int, exactly_one: Iterable[Clause] = (), clauses: Iterable[Clause] = ()) -> None:
        self._solver = Minicard()
        self._last_variable = variables
        self.objections: Callable[[Sequence[int]], list[Clause]] | None = None
        """For a rule too large to spell out: clauses of it that a solution breaks."""
        for group in exactly_one:
            self._solver.add_clause(group)
            self._solver.add_atmost(group, 1)
        self.add(clauses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def new_variable(self) -> int:
        self._last_variable += 1
        return self._last_variable

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self._solver.add_clause(clause)

    def at_most(self, literals: Clause, count: int) -> None:
        if not count:
            self.add([-literal] for literal in literals)
        elif count < len(literals):
            self._solver.add_atmost(literals, count)

    def count(self, literals: Clause, count: int) -> None:
        self.at_most(literals, count)
        self.at_most([-literal for literal in literals], len(literals) - count)

    def one_of(self, options: Iterable[Clause]) -> list[int]:
        """All the literals of some option hold. Returns a variable for each option."""
        chosen = [self.add_clue([literal] for literal in option) for option in options]
        self.add([chosen])
        return chosen

    def add_clue(self, clauses: Iterable[Clause]) -> int:
        """Returns the switch that turns the clue on."""
        switch = self.new_variable()
        for clause in clauses:
            self._solver.add_clause([-switch, *clause])
        return switch

    def settle(self, literal: int) -> None:
        self._solver.add_clause([literal])

    def solvable(self, assumed: Sequence[int]) -> bool:
        while self._solver.solve(assumptions=assumed):
            if not (self.objections and (broken := self.objections(self._solver.get_model()))):
                return True
            self.add(broken)
        return False

    def has_another_solution(self, variables: int) -> bool:
        """Each call rules out one more, so calls count the solutions that differ in the first `variables`."""
        if found := self.solvable([]):
            self._solver.add_clause([-literal for literal in self._solver.get_model()[:variables]])
        return found

    def random_solution(self, rng: Rng, variables: Iterable[int]) -> set[int]:
        """The true ones of the variables. Each in turn takes a random value, unless that leaves no solution."""
        wishes = [variable if rng.chance(0.5) else -variable for variable in rng.shuffled(variables)]
        self._solver.set_phases(wishes)
        chosen: list[int] = []
        witness: set[int] = set()  # It only saves questions whose answer is yes.
        for wish in wishes:
            if wish not in witness and self.solvable([*chosen, wish]):
                witness = set(self._solver.get_model())
            chosen.append(wish if wish in witness else -wish)
        return {literal for literal in chosen if literal > 0}

    def pin(self, solution: Sequence[int], clues: Sequence[int] = ()) -> tuple[list[int], list[int]]:
        """Which literals to reveal, and which clues to keep, so that every solution has all the literals.

        None of either can be spared, and literals are revealed only where all the clues fall short.
        """
        self.add([[-literal for literal in solution]])
        hints = {self.add_clue([[literal]]): literal for literal in solution} if self.solvable(clues) else {}
        kept = self.needed([*hints, *clues])
        return [hints[switch] for switch in kept if switch in hints], [switch for switch in kept if switch not in hints]

    def needed(self, switches: Sequence[int]) -> list[int]:
        """Given switches that leave no solution, drop in turn each one that is not needed for that."""
        kept = []
        for index, switch in enumerate(switches):
            is_needed = self.solvable(switches[index + 1 :])
            self.settle(switch if is_needed else -switch)
            if is_needed:
                kept.append(switch)
        return kept


def exactly(literals: Clause, count: int) -> list[Clause]:
    """As clauses, which a clue can switch. Only for a few literals."""
    too_many = combinations([-literal for literal in literals], count + 1)
    return [*too_many, *combinations(literals, len(literals) - count + 1)]
