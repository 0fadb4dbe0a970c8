"""Worlds whose spec holds the oracle's calls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from rlvr_envs.core.tool_world import ToolWorld
from rlvr_envs.core.tools.schema import Tool
from rlvr_verifiers.agents.base import PlannedCall, ToolRules

Rules = TypeVar("Rules", bound=ToolRules)


class PlannedWorld(ToolWorld[Rules]):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.data = rules.data
        self.max_turns = 10 + 3 * len(rules.plan)
        self.succeeded: list[PlannedCall] = []

    def tools(self) -> list[Tool]:
        return [replace(each, function=self._recording(each)) for each in (*self.generated_tools(), *super().tools())]

    def generated_tools(self) -> list[Tool]:
        """Those that differ from problem to problem."""
        return []

    def oracle(self) -> PlannedCall | None:
        return next((call for call in self.rules.plan if call not in self.succeeded), None)

    def _recording(self, tool: Tool) -> Callable[..., object]:
        def call(**arguments: Any) -> object:
            result = tool.function(**arguments)
            if tool.name != "submit":
                self.succeeded.append((tool.name, arguments))
            return result

        return call
