"""The answer is how a database has changed."""

from dataclasses import dataclass
from typing import Any

from rlvr_verifiers.agents.base import ToolRules, read_state
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Changes(ToolRules):
    kind = "changes"
    many_answers = False

    changes: dict[str, dict[str, Any]]
    """For each record that must change, its new values."""

    def validate(self) -> None:
        if not self.changes:
            raise ValueError("nothing is to change")

    def check(self, answer: str) -> bool:
        made = read_state(answer, dict[str, dict[str, Any]])
        if made == self.changes:
            return True
        if made.keys() - self.changes.keys():
            raise Wrong("A record was changed that should have been left alone.")
        right = sum(made.get(key) == values for key, values in self.changes.items())
        raise Wrong("A change is missing or wrong.", right / len(self.changes))
