"""One client's episodes, in the messages of OpenEnv."""

import uuid
from collections.abc import Iterator
from typing import Any

import msgspec

from rlvr_envs.core.play import PLAY_SETTINGS
from rlvr_envs.core.problem import as_problem, unwrapped, wrappers_of
from rlvr_envs.core.registry import DATASET, find
from rlvr_envs.envs.base import ProblemEnv
from rlvr_envs.envs.dataset import DatasetEnv
from rlvr_envs.envs.task import TaskEnv
from rlvr_envs.server.bodies import converted
from rlvr_envs.server.settings import Refusal, ServerSettings
from rlvr_envs.sources.generation import knob_names, one_source
from rlvr_envs.wrappers.playthrough import Playthrough
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers.errors import UsageError, require_choice, whole_number

_SCORING = ("reward", "thinking")
_GENERATING = ("difficulty", "split", "answer_format")


class Action(msgspec.Struct, forbid_unknown_fields=True):
    reply: str | dict[str, Any] | None = None
    settle: bool = False
    """In place of a reply: the policy is out of tokens, so judge the episode as it stands."""
    metadata: Any = None


class Session:
    def __init__(self, settings: ServerSettings, rows: Iterator[int]) -> None:
        """`rows` is shared, so that clients with no seed are dealt different stored problems."""
        self._settings, self._rows = settings, rows
        self._env: ProblemEnv | None = None
        """It draws the problems, and so keeps the place in a seed's stream."""
        self._made_from: object = None
        self._play: Playthrough | None = None
        self._state: dict[str, Any] = {"episode_id": None, "step_count": 0}

    def answer(self, kind: object, data: Any) -> dict[str, Any]:
        if kind == "state":
            return {"type": "state", "data": self._state}
        data = converted({} if data is None else data, dict[str, Any])
        return {"type": "observation", "data": self._reset(data) if kind == "reset" else self._step(data)}

    def close(self) -> None:
        if self._play:
            self._play.close()

    def _reset(self, given: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in given.items() if value is not None}
        episode_id, name = str(given.pop("episode_id", "") or uuid.uuid4())[:255], given.pop("env", None)
        seed = whole_number("seed", given.pop("seed")) if "seed" in given else None
        if ":" in str(name):
            source = one_source(str(name), 0, {})
            name, given["difficulty"] = source.entry.env_id, source.difficulty
        asked = converted(given.pop("wrappers", {}), dict[str, dict[str, Any] | None])
        self._settings.admit_wrappers(asked)
        stored, row = self._settings.stored, None
        env_id: str | None
        if "problem" in given:
            env_id, row = DATASET, self._settings.admit(as_problem(given.pop("problem")))
        elif (env_id := find(str(name)).env_id if name else self._settings.env_id) is None:
            raise UsageError('name an env, as in reset(env="sudoku"), or give a stored problem=')
        elif env_id == DATASET:
            if not stored:
                raise UsageError("this server has no dataset; start it with --data, or give a stored problem=")
            row = stored[(next(self._rows) if seed is None else seed) % len(stored)]
        if row and row.image:
            env_id = find(row.env_id).env_id  # Its own env has the space for the image.
        env = self._env_for(env_id, given)
        env.reset(seed=seed, options={"problem": unwrapped(row)} if row else {})
        wrappers = {**self._settings.wrappers, **(wrappers_of(row) if row else {}), **asked}
        # The clients of a group give the same seed, so it fixes their attempt to verify and never their noise.
        play = Playthrough(with_wrappers(env.problem, wrappers, seed or 0))
        self.close()
        self._env, self._made_from, self._play = env, (env_id, given), play
        self._state = {"episode_id": episode_id, "step_count": 0, **env.identity}
        observation = {"text": play.problem.prompt, "truncated": False, "info": play.info}
        observation |= {"image": env.problem.image} if env.problem.image else {}
        return {"observation": observation, "reward": None, "done": False}

    def _env_for(self, env_id: str, given: dict[str, Any]) -> ProblemEnv:
        """Only settings that shape a problem get through: never a path or the sandbox."""
        if self._env and self._made_from == (env_id, given):
            return self._env
        own = (*_GENERATING, *sorted(knob_names(env_id))) if env_id != DATASET else PLAY_SETTINGS
        for name in given:
            require_choice(
                "a reset option", name, ("env", "problem", "seed", "episode_id", "wrappers", *_SCORING, *own)
            )
        defaults = {name: value for name, value in self._settings.defaults.items() if name in (*_SCORING, *own)}
        return (DatasetEnv if env_id == DATASET else TaskEnv)(env_id, render_mode=None, **defaults | given)

    def _step(self, data: dict[str, Any]) -> dict[str, Any]:
        action = converted(data, Action)
        if (play := self._play) is None or play.done:
            raise UsageError("no episode is running; call reset first")
        if (action.reply is None) != action.settle:
            raise Refusal(422, 'an action is {"reply": TEXT}, or {"settle": true} to end the episode')
        if isinstance(action.reply, dict) and play.tools is None:
            raise Refusal(422, "this env takes a reply as text, not as a message")
        step = play.settle() if action.reply is None else play.step(action.reply)
        self._state = self._state | {"step_count": self._state["step_count"] + 1}
        observation = {"text": step.observation, "truncated": step.truncated, "info": play.info}
        return {"observation": observation, "reward": step.reward, "done": step.done}
