"""The answer is the calls that were made."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from rlvr_verifiers.agents.base import PlannedCall, ToolRules, read_state
from rlvr_verifiers.verdict import Wrong


@dataclass(frozen=True)
class Calls(ToolRules):
    """They must be those of the plan, in any order. Arguments at their defaults are left out of both."""

    kind = "calls"

    def check(self, answer: str) -> bool:
        made = read_state(answer, list[tuple[str, dict[str, Any]]])
        if Counter(map(_key, made)) == Counter(map(_key, self.plan)):
            return True
        same_tools = Counter(name for name, _ in made) == Counter(name for name, _ in self.plan)
        raise Wrong("An argument is wrong." if same_tools else "Those are not the right tools.", self._overlap(made))

    def _overlap(self, made: list[PlannedCall]) -> float:
        """ToolRL's score, as a share of the most attainable."""
        total, unused = _jaccard({name for name, _ in made}, {name for name, _ in self.plan}), list(made)
        for name, wanted in self.plan:
            if scores := [(_agreement(call[1], wanted), at) for at, call in enumerate(unused) if call[0] == name]:
                best, at = max(scores)
                total += best
                del unused[at]
        most = 1 + sum(1 + len(wanted) for _, wanted in self.plan)
        # Not in the paper: without it, trying every value of an argument would cost nothing.
        return total / most * min(1, len(self.plan) / len(made)) if made else 0.0


def _agreement(given: dict[str, Any], wanted: dict[str, Any]) -> float:
    return _jaccard(set(given), set(wanted)) + sum(name in given and given[name] == wanted[name] for name in wanted)


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1.0


def _key(call: PlannedCall) -> str:
    return json.dumps(call, sort_keys=True)
