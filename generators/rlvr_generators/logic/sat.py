"""Boolean satisfiability, graded as in SATURN."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import comb, log2
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import numbered, wording_rng
from rlvr_verifiers.rules.logic.sat import SATChecker

# The odds of 1, 2, ... true literals in a clause. From three literals up, half of all literals come out
# true, so counting signs says nothing about the planted assignment.
_TRUE_LITERAL_WEIGHTS = {2: (4, 1), 3: (8, 5, 1), 4: (35, 44, 24, 5), 5: (18, 33, 31, 14, 3)}


@dataclass(frozen=True)
class SAT(Task):
    """Find any assignment that satisfies a formula in conjunctive normal form."""

    example = "T F F ..."
    measure_name = "SATURN's difficulty"
    partial_credit = "the share of true clauses, above chance"
    levels = LevelTable(
        variables=(4, 5, 7, 10, 14, 20, 28, 40, 60, 90, *range(120, 521, 40)),
        clauses=(8, 15, 28, 43, 60, 85, 120, 170, 255, 384, *range(510, 2211, 170)),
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
        planted = [number if rng.chance(0.5) else -number for number in range(1, self.variables + 1)]
        drawn: set[tuple[int, ...]] = set()
        while len(drawn) < self.clauses:
            true_count = rng.weighted(range(1, self.literals + 1), _TRUE_LITERAL_WEIGHTS[self.literals])
            chosen = rng.sample(planted, self.literals)
            drawn.add(tuple(sorted(chosen[:true_count] + [-literal for literal in chosen[true_count:]], key=abs)))
        identity = (self.variables, sorted(drawn))
        clauses = wording_rng(identity).shuffled(identity[1])
        lines = (" OR ".join(f"x{item}" if item > 0 else f"NOT x{-item}" for item in clause) for clause in clauses)
        return Draft(
            question=(
                f"Set each of the variables x1 to x{self.variables} to true or false so that every clause "
                "is true. A clause is true when at least one of its parts is. Any such setting is accepted."
                f"\n\n{numbered(lines)}\n\n"
                f"Answer with the {self.variables} values in order, each T or F, separated by spaces."
            ),
            identity=identity,
            answer=" ".join("T" if literal > 0 else "F" for literal in planted),
            verifier=SATChecker(self.variables, clauses),
            measure=log2(self.variables) + 2 * log2(self.clauses) - self.literals + self.variables / self.literals,
        )


def _most_clauses(variables: int, literals: int) -> int:
    """How many different clauses one assignment satisfies."""
    return comb(variables, literals) * ((1 << literals) - 1)
