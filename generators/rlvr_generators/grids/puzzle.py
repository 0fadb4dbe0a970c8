"""A puzzle as the policy sees it, with its rules in a form that both the SAT solver and propagation can read.

Each cell is a variable that is true if the cell is marked. In a mask, bit c stands for cell c.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.rng import Rng
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed

Limit = tuple[Sequence[int], int]
"""At most this many of the literals hold."""

HINTS = "the revealed cells"
BROKEN = 1
"""There is no cell 0, so `deduce` sets this bit in both of its masks to say that a rule cannot hold."""


def at_least(literals: Sequence[int], count: int) -> Limit:
    return [-literal for literal in literals], len(literals) - count


def just(literals: Sequence[int], count: int) -> list[Limit]:
    return [(literals, count), at_least(literals, count)]


class Puzzle(ABC):
    kinds: ClassVar[tuple[str, ...]]
    """The kinds of stated facts and rules, any one of which may be `ignored`."""
    mild_kinds: ClassVar[tuple[str, ...]] = ()
    """Those without which most cells still come out right. One that is listed again gets another try at the floor."""
    promise_name: ClassVar[str]
    """What `promise` measures."""
    hunch_name: ClassVar[str] = ""
    """What a player does who follows the `hunches`, if the puzzle has any."""

    def __init__(self, grid: Lattice) -> None:
        self.grid = grid
        self.variables = len(grid.cells)
        self.hints: Sequence[int] = ()

    @abstractmethod
    def limits(self, ignored: str = "") -> Iterable[Limit]:
        """The rules that are counts, without the hints."""

    @abstractmethod
    def promise(self, marked: int, blank: int) -> Mapping[int, float]:
        """How likely each undecided cell looks to be marked, at a glance."""

    def hunches(self, marked: int, blank: int, undecided: Sequence[int]) -> Mapping[int, float]:
        """How good a guess some literals of the undecided cells are, for one who knows how the puzzles are built."""
        return dict.fromkeys(undecided, 0)

    def encode(self, rules: Rules, ignored: str) -> None:  # noqa: B027
        """Add the rules that are not counts."""

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """The cells that the rules which are not counts force to be marked, and to be blank, one rule at a time."""
        return 0, 0

    def habits(self) -> Iterable[Limit]:
        """What a practised player assumes without a case split."""
        return ()

    def answer(self, cells: Iterable[int]) -> str:
        return listed(self.grid.places(cells))

    def stated_kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind in self.kinds if self.hints or kind != HINTS)

    def rules(self, ignored: str = "") -> Rules:
        rules = Rules(self.variables, clauses=[[hint] for hint in self.hints if ignored != HINTS])
        for literals, most in self.limits(ignored):
            rules.at_most(literals, most)
        self.encode(rules, ignored)
        return rules

    def any_solution(self, ignored: str, rng: Rng) -> set[int]:
        """The marked cells, or none if there is no solution."""
        with self.rules(ignored) as rules:
            return rules.random_solution(rng, self.grid.cells) if rules.solvable([]) else set()

    def pin(self, solution: Sequence[int]) -> None:
        """Reveal enough of the solution's cells to make it the only one. The early ones are spared first."""
        with self.rules() as rules:
            self.hints, _ = rules.pin(solution)
