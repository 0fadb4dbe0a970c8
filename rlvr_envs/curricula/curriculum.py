"""A curriculum draws problems, takes their rewards, and saves its state."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate
from math import isfinite
from pathlib import Path
from typing import Any, Self

import msgspec

from rlvr_envs.core.problem import Problem, as_problem
from rlvr_envs.curricula import rules
from rlvr_envs.curricula.settings import CurriculumSettings, Weights, settings_for
from rlvr_envs.sources.generation import sources_for
from rlvr_envs.sources.selection import Envs, Levels
from rlvr_envs.sources.source import Source
from rlvr_envs.util.files import DataError, PathLike, expanded, read_config, write_whole
from rlvr_envs.util.formats import require_version
from rlvr_envs.util.locks import taking_turns
from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng
from rlvr_verifiers.errors import UsageError, whole_number

FORMAT_VERSION = 1


class _Saved(msgspec.Struct):
    format_version: int
    settings: CurriculumSettings
    state: rules.State


class Curriculum:
    """Chooses the env and level of each problem, and learns from the rewards that you report.

    The `rule` is "fixed", "scheduled" or "adaptive". An env may carry levels of its own, as in "sudoku:2-4", and the
    others take `difficulty`. The `settings` are a `seed`, those of the rule, such as `min_groups`, and those of
    `gym.make`.
    """

    def __init__(
        self,
        envs: Envs,
        rule: str = "fixed",
        *,
        difficulty: Levels | None = None,
        weights: Weights = None,
        **settings: Any,
    ) -> None:
        self._start(settings_for(envs, rule, difficulty, weights, settings))

    @property
    def levels(self) -> dict[str, list[int]]:
        """The levels that each env is now drawn at."""
        state = self._current()
        return {env_id: rules.open_levels(self.settings, state, env_id) for env_id in self.settings.levels}

    @property
    def weights(self) -> dict[str, float]:
        """The chance that each env is drawn next."""
        return rules.shares(self.settings, self._current())

    def sample(self) -> Problem:
        """The next problem of the curriculum's own stream."""
        with self._changing() as state:
            position, state.position = state.position, state.position + 1
        return self.problem(position)

    def problem(self, position: int, *, seed: int | None = None, difficulty: int | None = None) -> Problem:
        """The problem at a position, under the present levels and weights. Nothing changes."""
        seed = self.settings.seed if seed is None else whole_number("seed", seed)
        rng, state = Rng(derive_seed("curriculum", seed, whole_number("position", position))), self._current()
        shares = rules.shares(self.settings, state)
        totals = list(accumulate(shares.values()))
        env_id = list(shares)[bisect_right(totals, rng.random() * totals[-1])]
        level = rng.choice(rules.open_levels(self.settings, state, env_id)) if difficulty is None else difficulty
        return replace(self.sources[env_id], difficulty=level).problem(seed, position)

    def update(
        self, problem: Problem | Mapping[str, Any], rewards: float | Iterable[float], *, group_size: int | None = None
    ) -> None:
        """Take one group's rewards or verdicts; 1 or more is right. With `group_size`, they are a part of a group."""
        problem = as_problem(problem)
        if problem.env_id not in self.sources:
            raise UsageError(f"problem {problem.id} belongs to {problem.env_id}, which is not in this curriculum")
        try:
            values = [float(reward) for reward in (rewards if isinstance(rewards, Iterable) else [rewards])]
        except (TypeError, ValueError):
            values = []
        if not (values and all(map(isfinite, values))):
            raise UsageError(f"rewards must be one or more finite numbers, not {rewards!r:.60}")
        if group_size is not None and whole_number("group_size", group_size) < len(values):
            raise UsageError(f"a group of {group_size} cannot have {len(values)} rewards")
        groups = len(values) / (group_size or len(values))
        with self._changing() as state:
            rules.record(self.settings, state, problem.env_id, problem.difficulty, values, groups)

    def state_dict(self) -> dict[str, Any]:
        """Plain JSON data, with the settings."""
        return self._as_dict(self._current())

    def load_state_dict(self, saved: Mapping[str, Any]) -> None:
        """Go on from a `state_dict()` of a curriculum with the same settings."""
        loaded = self._state_in(saved, "the curriculum's state")
        with self._changing():
            self._state = loaded

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """The file appears whole or not at all."""
        _write(path, self.state_dict(), overwrite)

    @classmethod
    def load(cls, path: PathLike, *, shared: bool = False) -> Self:
        """A `shared` curriculum keeps its state in the file, so every process that loads it follows the same one."""
        saved = _parsed(read_config(expanded(path), "curriculum"), str(path))
        curriculum = cls.__new__(cls)
        curriculum._start(saved.settings)
        curriculum._state, curriculum.shared_path = saved.state, expanded(path).resolve() if shared else None
        return curriculum

    def _start(self, settings: CurriculumSettings) -> None:
        self.settings = settings
        self.shared_path: Path | None = None
        self._state = rules.State({env_id: rules.Standing() for env_id in settings.levels})
        scoring = {name: getattr(settings, name) for name in ("split", "answer_format", "reward", "thinking")}
        lowest = min(levels[0] for levels in settings.levels.values())
        self.sources: dict[str, Source] = {
            source.entry.env_id: source
            for source in sources_for(list(settings.levels), [lowest], settings.knobs, **scoring)
        }
        for env_id, levels in settings.levels.items():
            for level in levels:  # A knob that does not fit a level fails now, not hours into a run.
                replace(self.sources[env_id], difficulty=level)

    def _current(self) -> rules.State:
        if path := self.shared_path:
            return self._state_in(read_config(path, "curriculum"), str(path))
        return self._state

    @contextmanager
    def _changing(self) -> Iterator[rules.State]:
        if self.shared_path is None:
            yield self._state
            return
        with taking_turns(self.shared_path):
            self._state = self._current()
            yield self._state
            _write(self.shared_path, self._as_dict(self._state), overwrite=True)

    def _as_dict(self, state: rules.State) -> dict[str, Any]:
        return dict(msgspec.to_builtins(_Saved(FORMAT_VERSION, self.settings, state)))

    def _state_in(self, saved: Mapping[str, Any], place: str) -> rules.State:
        parsed = _parsed(saved, place)
        for name in CurriculumSettings.__struct_fields__:
            if (theirs := getattr(parsed.settings, name)) != (ours := getattr(self.settings, name)):
                raise DataError(f"{place} has {name} = {theirs!r:.80}, but this curriculum has {ours!r:.80}")
        return parsed.state


def _parsed(saved: Mapping[str, Any], place: str) -> _Saved:
    if isinstance(saved, Mapping):
        require_version(saved.get("format_version", 1), FORMAT_VERSION, place)
    try:
        parsed = msgspec.convert(saved, _Saved)
    except msgspec.ValidationError as error:
        raise DataError(f"{place} is not a saved curriculum: {error}") from None
    if parsed.state.envs.keys() != parsed.settings.levels.keys():
        raise DataError(f"{place} is not a saved curriculum: its state and its settings name different envs")
    return parsed


def _write(path: PathLike, saved: dict[str, Any], overwrite: bool) -> None:
    write_whole(path, [json.dumps(saved), "\n"], overwrite)
