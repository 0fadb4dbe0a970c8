"""Calls that are only recorded."""

import json
from functools import partial
from typing import Any, Literal

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_envs.core.tool_world import StateWorld
from rlvr_envs.core.tools.schema import REQUIRED, Parameter, Tool
from rlvr_envs.worlds.agents.planned import PlannedWorld
from rlvr_envs.worlds.agents.players.function_call import make_calls
from rlvr_verifiers.agents.base import PlannedCall
from rlvr_verifiers.agents.calls import Calls

_TYPES = {"string": str, "integer": int, "boolean": bool, "strings": list[str]}


class FunctionCallWorld(PlannedWorld[Calls], StateWorld[Calls]):
    """It has no milestones: each call is part of the answer, so credit for one would be partial credit."""

    def __init__(self, rules: Calls) -> None:
        super().__init__(rules)
        self.max_turns = 3 + len(self.data["tools"])  # Not from the plan, which would give its length away.
        self._made: list[PlannedCall] = []

    def generated_tools(self) -> list[Tool]:
        return [
            Tool(name, description, list(map(_parameter, parameters)), partial(self._record, name))
            for name, (description, parameters) in self.data["tools"].items()
        ]

    def final_answer(self) -> str | None:
        return json.dumps(self._made) if self._made or (self.done and not self.rules.plan) else None

    def oracle(self) -> PlannedCall:
        return super().oracle() or ("submit", {})

    def demonstrate(self, prompt: str) -> ToolPlayer:
        return make_calls(prompt, self.rules)

    def _record(self, name: str, /, **arguments: Any) -> str:
        defaults = {each["name"]: each.get("default", REQUIRED) for each in self.data["tools"][name][1]}
        kept = {key: value for key, value in arguments.items() if value != defaults[key]}
        self._made.append((name, {key: sorted(v) if isinstance(v, list) else v for key, v in kept.items()}))
        return "Done."


def _parameter(entry: dict[str, Any]) -> Parameter:
    kind: Any = _TYPES[entry["type"]] if isinstance(entry["type"], str) else Literal[tuple(entry["type"])]
    return Parameter(entry["name"], kind, entry["description"], entry.get("default", REQUIRED))
