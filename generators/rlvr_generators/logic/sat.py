"""Boolean satisfiability, graded as in SATURN."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb, log2
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.sat_signs import telling_signs
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.sat import STRATEGIES, Formula, false_clauses, random_greedy, written
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import numbered, wording_rng
from rlvr_verifiers.rules.logic.sat import SATChecker
from rlvr_verifiers.verdict import above_chance

# The odds of 1, 2, ... true literals in a clause. From three literals up, half of all literals come out
# true, so counting signs says nothing about the planted assignment. With three, few clauses have two true literals,
# which makes pairs of signs say little too, and leaves few other solutions.
_TRUE_LITERAL_WEIGHTS = {2: (4, 1), 3: (4, 1, 1), 4: (35, 44, 24, 5), 5: (18, 33, 31, 14, 3)}
_VARIABLES_TO_RESIST_GREED, _GREEDY_RUNS, _TRIES = 12, 3, 12
_VARIABLES_FOR_ONE_RUN = 200
_VARIABLES_TO_CHOOSE_SIGNS, _SIGN_TRIES = range(8, 16), 25


@dataclass(frozen=True)
class SAT(Task):
    """Find any assignment that satisfies a formula in conjunctive normal form."""

    revision = 2
    example = "T F F ..."
    measure_name = "SATURN's difficulty"
    partial_credit = "the share of true clauses, above chance and, from 12 variables, above a greedy rule"
    levels = LevelTable(
        variables=(4, 5, 11, 15, 24, 44, 52, 62, 74, 90, *range(120, 521, 40)),
        clauses=(8, 15, 50, 68, 110, 208, 244, 288, 340, 410, *range(540, 2341, 180)),
    )

    variables: int = knob("variables", low=3, high=1_000)
    clauses: int = knob("clauses", low=1, high=10_000)
    literals: int = knob("literals in each clause", low=2, high=5, default=3)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        variables = given.get("variables", self.variables)
        most = _most_clauses(variables, given.get("literals", self.literals))
        return {"clauses": min(self.clauses * variables // self.variables, most)}

    def validate(self) -> None:
        if self.literals > self.variables:
            raise ValueError(f"literals must be at most variables ({self.variables})")
        if self.clauses > (most := _most_clauses(self.variables, self.literals)):
            raise ValueError(f"clauses must be at most {most} for {self.variables} variables")

    def generate(self, rng: Rng) -> Draft:
        for _ in range(_TRIES):
            planted, drawn = self._formula(rng)
            identity = (self.variables, drawn)
            words = wording_rng(identity)
            clauses = words.shuffled(identity[1])
            formula = Formula(self.variables, clauses)
            if self.variables < _VARIABLES_TO_RESIST_GREED:
                floor = 0.0
                break
            runs = _GREEDY_RUNS if self.variables < _VARIABLES_FOR_ONE_RUN else 1
            missed = min(len(false_clauses(formula, random_greedy(formula, words))) for _ in range(runs))
            floor = above_chance(self.clauses - max(1, missed), self.clauses, 1 - 0.5**self.literals)
            if missed or not self._is_dense:
                break
        lines = (" OR ".join(f"x{item}" if item > 0 else f"NOT x{-item}" for item in clause) for clause in clauses)
        return Draft(
            question=(
                f"Set each of the variables x1 to x{self.variables} to true or false so that every clause "
                "is true. A clause is true when at least one of its parts is. Any such setting is accepted."
                f"\n\n{numbered(lines)}\n\n"
                f"Answer with the {self.variables} values in order, each T or F, separated by spaces."
            ),
            identity=identity,
            answer=written(set(planted)),
            verifier=SATChecker(self.variables, clauses),
            measure=log2(self.variables) + 2 * log2(self.clauses) - self.literals + self.variables / self.literals,
            facts=formula,
            credit_floor=floor,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        """Each literal is known only by how often it and its negation occur."""
        uses = Counter(literal for clause in identity[1] for literal in clause)
        return sorted(sorted([(uses[literal], uses[-literal]) for literal in clause]) for clause in identity[1])

    def disguise(self, identity: Any, rng: Rng) -> object:
        variables, clauses = identity
        new = [0, *(rng.choice((number, -number)) for number in rng.shuffled(range(1, variables + 1)))]
        renamed = [[new[literal] if literal > 0 else -new[-literal] for literal in clause] for clause in clauses]
        return variables, rng.shuffled(map(rng.shuffled, renamed))

    def _formula(self, rng: Rng) -> tuple[list[int], list[tuple[int, ...]]]:
        """A solution, and the clauses."""
        chooses_signs = self.variables in _VARIABLES_TO_CHOOSE_SIGNS and self.literals == 3 and self._is_dense
        for _ in range(_SIGN_TRIES if chooses_signs else 1):
            planted = [number if rng.chance(0.5) else -number for number in range(1, self.variables + 1)]
            clauses = self._clauses(rng, planted)
            if chooses_signs and (signs := telling_signs(rng, self.variables, clauses)):
                signed = (tuple([literal * signs[abs(literal) - 1] for literal in clause]) for clause in clauses)
                return [literal * sign for literal, sign in zip(planted, signs, strict=True)], sorted(signed)
        return planted, clauses

    @property
    def _is_dense(self) -> bool:
        """Greed solves any sparse formula."""
        return self.clauses >= self.variables << self.literals - 1

    def _clauses(self, rng: Rng, planted: Sequence[int]) -> list[tuple[int, ...]]:
        drawn: set[tuple[int, ...]] = set()
        while len(drawn) < self.clauses:
            true_count = rng.weighted(range(1, self.literals + 1), _TRUE_LITERAL_WEIGHTS[self.literals])
            chosen = rng.sample(planted, self.literals)
            drawn.add(tuple(sorted(chosen[:true_count] + [-literal for literal in chosen[true_count:]], key=abs)))
        return sorted(drawn)


def _most_clauses(variables: int, literals: int) -> int:
    """How many different clauses one assignment satisfies."""
    return comb(variables, literals) * ((1 << literals) - 1)
