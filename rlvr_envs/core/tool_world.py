"""The base class of worlds that are played through tools."""

from collections.abc import Sequence
from typing import Any, Generic

from rlvr_envs.core.demonstration import NoDemonstration, ToolPlayer
from rlvr_envs.core.tools.schema import Tool, tool
from rlvr_envs.core.world import Rules
from rlvr_verifiers.errors import UsageError


class ToolWorld(Generic[Rules]):
    """The changing state of one episode with tools. It finds the problem's verifier in `self.rules`.

    Its tools are the methods that are marked with `@tool`. A tool refuses a call by raising `Wrong`.
    """

    max_turns = 20
    milestones: Sequence[str] = ()
    """Names for `reach`. They share the step credit equally."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.done = False
        """Set it to end the episode."""
        self.answer: str | None = None
        """What `rules` judges when the episode ends. None counts as no answer or change."""
        self.reached: list[str] = []

    def tools(self) -> list[Tool]:
        names = dict.fromkeys(name for kind in type(self).__mro__ for name in vars(kind))
        marked = [name for name in names if getattr(getattr(type(self), name, None), "is_tool", False)]
        return [Tool.of(getattr(self, name)) for name in sorted(marked, key=lambda name: name == "submit")]

    def reach(self, milestone: str) -> None:
        """Record that one of the `milestones` is reached. Each counts only once."""
        if milestone not in self.milestones:
            raise UsageError(f"{milestone!r} is not among the milestones of {type(self).__name__}")
        if milestone not in self.reached:
            self.reached.append(milestone)

    def final_answer(self) -> str | None:
        """Override it to judge the state, also when the turns run out."""
        return self.answer

    def oracle(self) -> tuple[str, dict[str, Any]] | None:
        """The name and the arguments of a winning next call. None submits the problem's reference answer."""
        return None

    def demonstrate(self, prompt: str) -> ToolPlayer:
        """Play an `sft` transcript: yield the reasoning, a tool's name and the arguments, and be sent the result."""
        raise NoDemonstration("the world does not define demonstrate()")

    @tool
    def submit(self, answer: str) -> str:
        """End the task with your final answer.

        answer: The answer alone, with no other words.
        """
        self.answer, self.done = answer, True
        return "Submitted."


class StateWorld(ToolWorld[Rules]):
    """Judged on the state that it is left in."""

    @tool
    def submit(self) -> str:  # type: ignore[override]
        """End the task. What you have done so far is judged."""
        self.done = True
        return "Submitted."
