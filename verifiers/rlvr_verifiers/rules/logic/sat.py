"""Boolean satisfiability: any satisfying assignment is right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.reading.words import LINKING_WORDS, read_numbered_values
from rlvr_verifiers.verdict import Wrong, above_chance, quoted

_TRUTH = {"t": True, "true": True, "1": True, "f": False, "false": False, "0": False}
_VARIABLE = re.compile(r"\bx_?(?=\{?[0-9])", re.IGNORECASE)


@dataclass(frozen=True)
class SATChecker(TextVerifier):
    kind = "sat"

    variables: int
    clauses: Sequence[Sequence[int]]
    """3 stands for x3, and -3 for NOT x3."""

    def validate(self) -> None:
        if not self.clauses or not all(self.clauses):
            raise ValueError("there must be clauses, none of them empty")
        if not all(1 <= abs(literal) <= self.variables for clause in self.clauses for literal in clause):
            raise ValueError("a clause names an unknown variable")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, lambda word: word in _TRUTH or word in LINKING_WORDS or word.lstrip("x_").isdigit())

    def check(self, answer: str) -> bool:
        words = read_numbered_values(_VARIABLE.sub("", answer), self.variables, "variable", labels=())
        for word in words:
            if word not in _TRUTH:
                raise Wrong(f"{quoted(word)} is neither T nor F.")
        true = {number if _TRUTH[word] else -number for number, word in enumerate(words, 1)}
        false_clauses = [number for number, clause in enumerate(self.clauses, 1) if true.isdisjoint(clause)]
        if false_clauses:
            total = len(self.clauses)
            chance = 1 - sum(0.5 ** len(clause) for clause in self.clauses) / total
            credit = above_chance(total - len(false_clauses), total, chance)
            raise Wrong(f"Clause {false_clauses[0]} is false.", credit)
        return True
