"""One client's episodes, in the messages of OpenEnv."""

import uuid
from collections.abc import Iterator
from typing import Any

import msgspec

from rlvr_envs.core.play import PLAY_SETTINGS
from rlvr_envs.core.problem import as_problem
from rlvr_envs.core.registry import DATASET, find
from rlvr_envs.envs.base import ProblemEnv
from rlvr_envs.envs.dataset import DatasetEnv
from rlvr_envs.envs.spaces import text_in
from rlvr_envs.envs.task import TaskEnv
from rlvr_envs.server.bodies import converted
from rlvr_envs.server.settings import Refusal, Settings
from rlvr_envs.sources.generation import knob_names
from rlvr_verifiers.errors import UsageError, require_choice, whole_number

_SCORING = ("reward", "thinking")
_GENERATING = ("difficulty", "split", "answer_format")


class Action(msgspec.Struct, forbid_unknown_fields=True):
    reply: str | dict[str, Any] | None = None
    settle: bool = False
    """In place of a reply: the policy is out of tokens, so judge the episode as it stands."""
    metadata: Any = None


class Session:
    def __init__(self, settings: Settings, rows: Iterator[int]) -> None:
        """`rows` is shared, so that clients with no seed are dealt different stored problems."""
        self._settings, self._rows = settings, rows
        self._env: ProblemEnv | None = None
        self._made_from: object = None
        self._is_running = False
        self._state: dict[str, Any] = {"episode_id": None, "step_count": 0}

    def answer(self, kind: object, data: Any) -> dict[str, Any]:
        if kind == "state":
            return {"type": "state", "data": self._state}
        data = converted({} if data is None else data, dict[str, Any])
        return {"type": "observation", "data": self._reset(data) if kind == "reset" else self._step(data)}

    def _reset(self, given: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in given.items() if value is not None}
        episode_id, name = str(given.pop("episode_id", "") or uuid.uuid4())[:255], given.pop("env", None)
        seed = whole_number("seed", given.pop("seed")) if "seed" in given else None
        stored, options = self._settings.stored, {}
        env_id: str | None
        if "problem" in given:
            env_id, options["problem"] = DATASET, self._settings.admit(as_problem(given.pop("problem")))
        elif (env_id := find(str(name)).env_id if name else self._settings.env_id) is None:
            raise UsageError('name an env, as in reset(env="sudoku"), or give a stored problem=')
        elif env_id == DATASET:
            if not stored:
                raise UsageError("this server has no dataset; start it with --data, or give a stored problem=")
            options["problem"] = stored[(next(self._rows) if seed is None else seed) % len(stored)]
        if "problem" in options and options["problem"].image:
            env_id = find(options["problem"].env_id).env_id  # Its own env has the space for the image.
        env = self._env_for(env_id, given)
        prompt, info = env.reset(seed=seed, options=options)
        self._env, self._made_from, self._is_running = env, (env_id, given), True
        self._state = {"episode_id": episode_id, "step_count": 0, **env.identity}
        observation = {"text": text_in(prompt), "truncated": False, "info": info}
        observation |= {"image": env.problem.image} if env.problem.image else {}
        return {"observation": observation, "reward": None, "done": False}

    def _env_for(self, env_id: str, given: dict[str, Any]) -> ProblemEnv:
        """Only settings that shape a problem get through: never a path or the sandbox."""
        if self._env and self._made_from == (env_id, given):
            return self._env
        own = (*_GENERATING, *sorted(knob_names(env_id))) if env_id != DATASET else PLAY_SETTINGS
        for name in given:
            require_choice("a reset option", name, ("env", "problem", "seed", "episode_id", *_SCORING, *own))
        defaults = {name: value for name, value in self._settings.defaults.items() if name in (*_SCORING, *own)}
        return (DatasetEnv if env_id == DATASET else TaskEnv)(env_id, render_mode=None, **defaults | given)

    def _step(self, data: dict[str, Any]) -> dict[str, Any]:
        action = converted(data, Action)
        if not (self._env and self._is_running):
            raise UsageError("no episode is running; call reset first")
        if (action.reply is None) != action.settle:
            raise Refusal(422, 'an action is {"reply": TEXT}, or {"settle": true} to end the episode')
        if isinstance(action.reply, dict) and not find(self._env.problem.env_id).has_tools:
            raise Refusal(422, "this env takes a reply as text, not as a message")
        text, reward, terminated, truncated, info = (
            self._env.settle() if action.settle else self._env.step(action.reply)
        )
        self._is_running = not (terminated or truncated)
        self._state = self._state | {"step_count": self._state["step_count"] + 1}
        observation = {"text": text_in(text), "truncated": truncated, "info": info}
        return {"observation": observation, "reward": reward, "done": not self._is_running}
