"""An env from your own functions and checker."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.tool_world import ToolWorld
from rlvr_envs.core.tools.schema import Tool
from rlvr_envs.core.tools.toolbox import Toolbox
from rlvr_envs.envs.base import ProblemEnv
from rlvr_envs.episodes.episode import Episode
from rlvr_envs.episodes.referees import ToolReferee
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import RlvrError, UsageError
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier


class ToolEnv(ProblemEnv):
    """A Gymnasium env in which a model answers your questions by calling your functions.

    Args:
        questions: One question or several. They are asked in turn, from the one that the seed names.
        tools: Functions with type annotations and docstrings. They run in your process, outside the sandbox.
        check: Is called with the question and the submitted answer, and says whether that is right.
        on_reset: Is called with the question before each episode, and may restore the tools' state.
        tool_style: "text" lists the tools in the prompt, and "native" leaves them to the chat template.
        **settings: The settings of the agent envs, such as `max_turns` and `gating`.
    """

    def __init__(
        self,
        questions: str | Iterable[str],
        tools: Iterable[Callable[..., object]],
        check: Callable[[str, str], bool],
        *,
        on_reset: Callable[[str], object] | None = None,
        thinking: bool = False,
        render_mode: str | None = "ansi",
        tool_style: str = "text",
        **settings: Any,
    ) -> None:
        super().__init__(render_mode, None)
        self._questions = [questions] if isinstance(questions, str) else list(questions)
        if not self._questions:
            raise UsageError("give at least one question")
        self._functions, self._check, self._on_reset, self._thinking = list(tools), check, on_reset, thinking
        self._play = settings | {"tools": tool_style}
        Play.of(self._play)
        Toolbox(_OwnTools(_OwnCheck("", check), self._functions).tools())

    def oracle(self) -> str:
        raise UsageError("a ToolEnv has no oracle")

    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem:
        question = self._questions[(seed + index) % len(self._questions)]
        return Problem("p" + digest(question).hex()[:23], "ToolEnv", 0, "all", question, "", {})

    def _begin(self, problem: Problem) -> Episode:
        if self._on_reset:
            self._on_reset(problem.prompt)
        rules = _OwnCheck(problem.prompt, self._check)
        spec = Spec(rules, thinking=self._thinking, play=self._play)
        referee = ToolReferee(problem, spec, _OwnTools(rules, self._functions))
        referee.problem = replace(problem, prompt=problem.prompt + referee.instructions())
        return Episode(referee)


@dataclass(frozen=True)
class _OwnCheck(Verifier):
    question: str
    function: Callable[[str, str], bool]

    def check(self, answer: str) -> bool:
        try:
            return self.function(self.question, answer.strip())
        except ValueError:  # As from int("three").
            raise Wrong("The answer cannot be read.") from None


class _OwnTools(ToolWorld[_OwnCheck]):
    def __init__(self, rules: _OwnCheck, functions: Sequence[Callable[..., object]]) -> None:
        super().__init__(rules)
        self._functions = functions

    def tools(self) -> list[Tool]:
        own = map(Tool.of, self._functions)
        return [*(replace(each, function=partial(_forgiving, each.function)) for each in own), *super().tools()]


def _forgiving(function: Callable[..., object], /, **arguments: Any) -> object:
    """A policy can pass any value, and an ordinary function answers a bad one by raising."""
    try:
        return function(**arguments)
    except (Wrong, RlvrError):
        raise
    except Exception as error:
        raise Wrong(f"{type(error).__name__}: {error}") from None
