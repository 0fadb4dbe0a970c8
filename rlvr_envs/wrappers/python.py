"""Give a single-turn env a Python interpreter."""

from typing import Any, SupportsFloat

import gymnasium as gym

from rlvr_envs.core.play import Play
from rlvr_envs.core.registry import list_envs
from rlvr_envs.core.tools.calls import Action, calls_in, reasoning_of, text_of
from rlvr_envs.core.tools.schema import Tool
from rlvr_envs.core.tools.toolbox import Toolbox, messages_of, observation_of
from rlvr_verifiers.code.failures import checked_limits
from rlvr_verifiers.code.interpreter import Interpreter
from rlvr_verifiers.code.toolchains import toolchain_named
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.extraction import NoAnswer, skipping_thought
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.sandbox.settings import SandboxName, using

Step = tuple[str, SupportsFloat, bool, bool, dict[str, Any]]


class PythonTool(gym.Wrapper[str, Any, str, Any], gym.utils.RecordConstructorArgs):
    """Replies that call `python` run in a sandboxed interpreter, which keeps its state through the episode.

    The first reply without a call goes to the env as the answer. So does the reply of the last turn.
    """

    def __init__(
        self,
        env: gym.Env[str, str],
        *,
        max_turns: int = 10,
        tools: str = "text",
        seconds: float = 5.0,
        memory_mb: int = 1024,
        sandbox: SandboxName | None = None,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, max_turns=max_turns, tools=tools, seconds=seconds, memory_mb=memory_mb, sandbox=sandbox
        )
        super().__init__(env)
        if getattr(env.unwrapped, "image_size", None):
            raise UsageError("PythonTool takes an env whose observations are text, and this one shows an image")
        if env.spec and env.spec.id in list_envs(multi_turn=True):
            raise UsageError(f"PythonTool is for single-turn envs, and {env.spec.id} takes several")
        self._is_running = False
        self._native, self._max_turns = Play.of({"tools": tools, "max_turns": max_turns}).native, max_turns
        self._sandbox, self._turns = sandbox or getattr(env.unwrapped, "sandbox", None), 0
        try:
            self._interpreter = Interpreter(checked_limits(seconds, memory_mb))
        except ValueError as error:
            raise UsageError(str(error)) from None
        self._toolbox = Toolbox([Tool.of(self.python)])
        with using(self._sandbox):
            toolchain_named("python")

    def python(self, code: str) -> str:
        """Run Python code. Returns what it prints, and the value of a last expression. Variables last between calls.

        code: The code to run.
        """
        with using(self._sandbox):
            return self._interpreter.run(code) or "(no output)"

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        self._interpreter.close()
        self._turns, self._is_running = 0, True
        prompt, info = self.env.reset(seed=seed, options=options)
        ending = f"You have {self._max_turns} turns. Give your final answer in a reply with no call."
        return prompt + self._toolbox.instructions(self._native, ending), info | {"tools": self._toolbox.schemas()}

    def step(self, action: Action) -> Step:
        if not self._is_running:
            raise gym.error.ResetNeeded("call reset() first")
        self._turns += 1
        try:
            calls = calls_in(action, getattr(self.env.unwrapped, "thinking", False))
        except (NoAnswer, OverLimit):
            calls = []
        if calls and self._turns < self._max_turns:
            results, note = self._toolbox.run(calls), f"\n\nTurns left: {self._max_turns - self._turns}."
            observation = observation_of(results) + note
            info = dict(getattr(self.env.unwrapped, "identity", {}))
            info["valid_calls"] = sum(result.is_valid for result in results)
            info |= {"messages": messages_of(results, self._turns, observation, note)} if self._native else {}
            return observation, 0.0, False, False, info
        # A message's thinking has been split off, so it has ended.
        has_thought = not isinstance(action, str) and bool(reasoning_of(action))
        observation, reward, terminated, truncated, info = self.env.step(skipping_thought(text_of(action), has_thought))
        if terminated or truncated:  # Retry may ask for another answer.
            self._end()
        return observation, reward, terminated and not calls, truncated or (terminated and bool(calls)), info

    def settle(self) -> Step:
        """End a running episode as truncated."""
        self._end()
        return self.env.get_wrapper_attr("settle")()  # type: ignore[no-any-return]

    def close(self) -> None:
        self._end()
        self.env.close()

    def _end(self) -> None:
        self._interpreter.close()
        self._is_running = False
