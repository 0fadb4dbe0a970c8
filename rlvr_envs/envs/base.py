"""The Gymnasium interface that all our envs share."""

from abc import ABC, abstractmethod
from typing import Any

import gymnasium as gym

from rlvr_envs.core.images import Pixels, Size, pixels_of, size_of
from rlvr_envs.core.problem import Problem, as_problem, with_scoring
from rlvr_envs.envs.spaces import AnyText, observation_space
from rlvr_envs.envs.time_limit import steps_allowed_by_make
from rlvr_envs.episodes.episode import Episode, begin
from rlvr_envs.episodes.step import StepResult
from rlvr_envs.util.terminal import printable
from rlvr_verifiers.errors import UsageError, require_choice, whole_number
from rlvr_verifiers.sandbox.settings import SANDBOXES, SandboxName, using

Step = tuple[Any, float, bool, bool, dict[str, Any]]


class ProblemEnv(gym.Env[Any, str], ABC):
    """Observations and actions are text. The reward comes at the end of the episode.

    With an `image_size`, each observation is a dict of `text` and `image`.
    """

    metadata = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, render_mode: str | None, sandbox: SandboxName | None, image_size: Size | None = None, **settings: Any
    ) -> None:
        require_choice("sandbox", sandbox, (*SANDBOXES, None))
        self.sandbox, self.image_size = sandbox, image_size
        if image_size is None:
            self.metadata = self.metadata | {"render_modes": ["ansi", "human"]}
        require_choice("render_mode", render_mode, (*self.metadata["render_modes"], None))
        self.render_mode = render_mode
        self.observation_space, self.action_space = observation_space(image_size), AnyText()
        # Settings left unset follow a stored problem's own.
        self._settings = {name: value for name, value in settings.items() if value is not None}
        self._seed: int | None = None
        self._index = 0
        self._max_steps = steps_allowed_by_make()
        self._episode: Episode | None = None
        self._transcript: list[str] = []
        self._pixels: Pixels | None = None

    @property
    def problem(self) -> Problem:
        return self._started().problem

    @property
    def identity(self) -> dict[str, Any]:
        """What every `info` holds."""
        problem = self.problem
        return {"env_id": problem.env_id, "problem_id": problem.id, "difficulty": problem.difficulty}

    @property
    def thinking(self) -> bool:
        return self._started().spec.thinking

    @property
    def native_tools(self) -> list[dict[str, Any]] | None:
        """The schemas to hand to a chat API or template. None if there are no tools, or the prompt lists them."""
        referee = self._started().referee
        return referee.tools if referee.native else None

    def oracle(self) -> str:
        """A full reply that is a winning next action."""
        return self._started().oracle()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """`options` may hold a `difficulty` for this episode, or a stored `problem` to play."""
        super().reset(seed=seed)
        if seed is not None or self._seed is None:
            self._seed, self._index = self._first_seed() if seed is None else seed, 0
        problem = self._next_problem(self._seed, options or {})
        self._pixels, self._episode = self._pixels_of(problem), self._begin(problem)
        self._transcript = []
        self._record(self.problem.prompt)
        tools = self._episode.referee.tools
        return self._observed(self.problem.prompt), self.identity | ({} if tools is None else {"tools": tools})

    def step(self, action: Any) -> Step:
        """The action is a reply's text. An env with tools also takes an assistant message."""
        episode = self._started()
        with using(self.sandbox):
            result = episode.step(action, is_last=episode.turns + 1 == self._max_steps)
        self._record(f"> {action}", result.observation)
        return self._outcome(result)

    def settle(self) -> Step:
        """End a running episode as truncated, as when the policy is out of tokens, and judge its state."""
        self._started().require_running()
        with using(self.sandbox):
            result = self._started().settle()
        self._record(result.observation)
        return self._outcome(result)

    def render(self) -> Any:
        """The episode so far as text, or for "rgb_array" the problem's image."""
        if self.render_mode == "rgb_array":
            return self._observed(self.problem.prompt)["image"]
        return "\n\n".join(self._transcript) if self.render_mode == "ansi" else None

    def _first_seed(self) -> int:
        """For an env that is never given one."""
        return 0

    @abstractmethod
    def _draw(self, seed: int, index: int, difficulty: int | None) -> Problem: ...

    def _begin(self, problem: Problem) -> Episode:
        return begin(problem)

    def _stored(self, problem: Problem) -> Problem:
        return with_scoring(problem, **self._settings)

    def _next_problem(self, seed: int, options: dict[str, Any]) -> Problem:
        for name in options:
            require_choice("a reset option", name, ("difficulty", "problem"))
        if "problem" not in options:
            level = whole_number("difficulty", options["difficulty"]) if options else None
            problem = self._draw(seed, self._index, level)
            self._index += 1
            return problem
        if "difficulty" in options:
            raise UsageError("give the reset option 'problem' or 'difficulty', not both")
        return self._stored(as_problem(options["problem"]))

    def _pixels_of(self, problem: Problem) -> Pixels | None:
        if (size := size_of(problem.image) if problem.image else None) != self.image_size:
            has, shows = (
                f"an image of {each[1]}x{each[0]}" if each else "no image" for each in (size, self.image_size)
            )
            raise UsageError(
                f"problem {problem.id} has {has}, but this env shows {shows}; play it whole, in {problem.env_id}"
            )
        return pixels_of(problem.image) if problem.image else None

    def _observed(self, text: str) -> Any:
        return text if self._pixels is None else {"text": text, "image": self._pixels.copy()}

    def _started(self) -> Episode:
        if self._episode is None:
            raise gym.error.ResetNeeded("call reset() first")
        return self._episode

    def _outcome(self, result: StepResult) -> Step:
        text, reward, terminated, truncated, info = result.for_gymnasium(self.identity)
        return self._observed(text), reward, terminated, truncated, info

    def _record(self, *texts: str) -> None:
        self._transcript += texts
        if self.render_mode == "human":
            print(printable("\n\n".join(texts)), end="\n\n")
