"""Give a single-turn env a Python interpreter."""

from typing import Any

from rlvr_envs.core.play import Play
from rlvr_envs.core.problem import Problem, spec_of
from rlvr_envs.core.registry import list_envs
from rlvr_envs.core.tools.calls import as_reply
from rlvr_envs.core.tools.schema import Tool
from rlvr_envs.core.tools.toolbox import Toolbox
from rlvr_envs.envs.tool_env import ToolEnv
from rlvr_envs.episodes.episode import Episode
from rlvr_envs.episodes.python_referee import PythonReferee
from rlvr_envs.wrappers.base import Env, Info, Step, Wrapper, positive, takes_one_turn
from rlvr_verifiers.code.failures import checked_limits
from rlvr_verifiers.code.interpreter import Interpreter
from rlvr_verifiers.code.toolchains import toolchain_named
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.general.text import Text
from rlvr_verifiers.sandbox.settings import SandboxName, using
from rlvr_verifiers.spec import Spec


class PythonTool(Wrapper):
    """Runs the model's Python in a sandboxed interpreter, which keeps its state through the episode.

    A reply runs code by calling the tool `python`, or by holding a fenced `python` block and no final answer. The
    result of a block comes back in an `output` block. Where the answer itself is code, a block is always the answer.
    The first reply that runs nothing goes to the env as the answer, and so does the reply of the last turn.
    Code may import NumPy, mpmath and sortedcontainers, and SymPy if it is installed.
    In a dataset or a mixture, problems that take several turns anyway are played as they are.

    Args:
        env: A single-turn env whose observations are text.
        max_turns: The most replies in an episode, the answer included.
        tools: "text" puts the tool's schema in the prompt, and "native" leaves it to the chat template.
        seconds: The time limit of each run.
        memory_mb: The interpreter's memory limit.
        sandbox: Where the code runs. By default, it runs where the env's own code would.
    """

    excludes = ("PythonTool",)
    # They would see only the answer, and pay as if the other turns had not been written.
    goes_inside = ("FormatReward", "LengthReward")

    def __init__(
        self,
        env: Env,
        *,
        max_turns: int = 10,
        tools: str = "text",
        seconds: float = 5.0,
        memory_mb: int = 1024,
        sandbox: SandboxName | None = None,
    ) -> None:
        super().__init__(env, max_turns=max_turns, tools=tools, seconds=seconds, memory_mb=memory_mb, sandbox=sandbox)
        if getattr(env.unwrapped, "image_size", None):
            raise UsageError("PythonTool takes an env whose observations are text, and this one shows an image")
        if env.spec and env.spec.id in list_envs(multi_turn=True):
            raise UsageError(f"PythonTool is for single-turn envs, and {env.spec.id} takes several")
        if isinstance(env.unwrapped, ToolEnv):
            raise UsageError("PythonTool is for single-turn envs, and a ToolEnv takes several")
        self._play = Play.of({"tools": tools, "max_turns": positive("max_turns", max_turns)})
        self._sandbox = sandbox or getattr(env.unwrapped, "sandbox", None)
        try:
            self._interpreter = Interpreter(checked_limits(seconds, memory_mb))
        except ValueError as error:
            raise UsageError(str(error)) from None
        self._toolbox = Toolbox([Tool.of(self.python)])
        self._episode: Episode | None = None
        """None while replies go straight to the env."""
        with using(self._sandbox):
            toolchain_named("python")

    @property
    def native_tools(self) -> Any:
        """The schemas to hand to a chat API or template, or None if the prompt lists them."""
        if self._episode is None:
            return self.env.get_wrapper_attr("native_tools")
        return self._episode.referee.tools if self._play.native else None

    def python(self, code: str) -> str:
        """Run Python code. Returns what it prints, and the value of a last expression. Variables last between calls.

        code: The code to run.
        """
        with using(self._sandbox):
            return self._interpreter.run(code) or "(no output)"

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        self._end()
        prompt, info = self.env.reset(seed=seed, options=options)
        if not self.env.has_wrapper_attr("problem"):  # An env from elsewhere, which keeps its checker to itself.
            problem, spec = Problem("", "", 0, "all", prompt, "", {}), Spec(Text("unknown"))
        elif takes_one_turn(self.problem):
            problem, spec = self.problem, spec_of(self.problem)
        else:
            return prompt, info
        referee = PythonReferee(problem, spec, self._toolbox, self._play)
        self._episode = Episode(referee)
        return prompt + referee.instructions(), info | {"tools": referee.tools}

    def step(self, action: Any) -> Step:
        if (episode := self._episode) is None:
            return self.env.step(action)
        result = episode.step(action)
        if not result.done:
            return result.for_gymnasium(getattr(self.env.unwrapped, "identity", {}))
        observation, reward, terminated, truncated, info = self.env.step(as_reply(action))
        if not (terminated or truncated):  # Retry asks for another answer.
            self._episode = Episode(episode.referee, turns=episode.turns)
            return observation, reward, False, False, info
        self._end()
        if credit := info.get("turn_credit"):  # A gate inside has seen only the answer.
            info = info | {"turn_credit": [0.0] * (episode.turns - len(credit)) + credit}
        return observation, reward, terminated and not result.truncated, truncated or result.truncated, info

    def settle(self) -> Step:
        """End a running episode as truncated."""
        self._end()
        return super().settle()

    def close(self) -> None:
        self._end()
        self.env.close()

    def _end(self) -> None:
        self._interpreter.close()
        self._episode = None
