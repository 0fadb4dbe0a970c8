"""The problems behind a library's dataset: generated or stored, a fixed number or endless."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_envs.core.play import PLAY_SETTINGS
from rlvr_envs.core.problem import Problem, peek_spec, with_scoring
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.loading import load_some
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.row_layouts import no_place_for_images
from rlvr_envs.data.tables import DataSource
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.sources.generation import distinct_problems, sources_for
from rlvr_envs.sources.selection import parse_levels, select_envs
from rlvr_envs.sources.source import Source
from rlvr_verifiers.errors import UsageError, whole_number

Levels = int | str | Iterable[int]
_TOOLS_AS_TEXT = 'the adapters show tools in the prompt, so they need tools="text"'


@dataclass(frozen=True)
class Problems:
    sources: Sequence[Source]
    stored: Sequence[Problem]
    count: int | None
    seed: int

    def __post_init__(self) -> None:
        pictured = [source.entry.env_id for source in self.sources if source.task.image_size]
        if pictured := pictured + [problem.env_id for problem in self.stored if problem.image]:
            raise no_place_for_images(pictured[0], "this adapter")

    @property
    def is_endless(self) -> bool:
        return bool(self.sources) and self.count is None

    def __iter__(self) -> Iterator[Problem]:
        if not self.sources:
            return iter(self.stored[: self.count])
        if self.count is not None:
            return distinct_problems(self.sources, self.count, self.seed)
        return (source.problem(self.seed, index) for index in itertools.count() for source in self.sources)


def problems_for(
    envs: str | Iterable[str] | None,
    count: int | None,
    data: DataSource | None,
    difficulty: Levels | None,
    split: str | None,
    seed: int,
    settings: Mapping[str, Any],
) -> Problems:
    """`settings` are those of `gym.make`: knobs, or for `data` the options of `load_problems`."""
    if (not envs) == (data is None):
        raise UsageError("give envs to generate problems from, or stored data; one of the two")
    if envs and not isinstance(envs, Iterable):
        raise UsageError(f"envs must be a name or a list of names, not {envs!r}")
    if count == 0:
        raise UsageError("count must be at least 1; leave it out for all of the data, or for no end")
    if settings.get("tools") == "native":
        raise UsageError(_TOOLS_AS_TEXT)
    count, seed = None if count is None else whole_number("count", count), whole_number("seed", seed)
    rest = {name: value for name, value in settings.items() if value is not None}
    scoring: dict[str, Any] = {name: rest.pop(name) for name in ("reward", "thinking") if name in rest}
    if data is None:
        assert envs
        scoring |= {"answer_format": rest.pop("answer_format", None), "split": split or "train"}
        env_ids = select_envs([envs] if isinstance(envs, str) else list(envs), to_score=True)
        return Problems(
            sources_for(env_ids, _levels(2 if difficulty is None else difficulty), rest, **scoring), [], count, seed
        )
    play = {name: rest.pop(name) for name in PLAY_SETTINGS if name in rest}
    levels = None if difficulty is None else _levels(difficulty)
    stored = [
        with_scoring(_with_tools_as_text(problem, play), **scoring)
        for problem in load_some(data, DataOptions.of(rest | {"split": split}))
        if levels is None or problem.difficulty in levels
    ]
    if not stored:
        raise UsageError(f"the data has no problem of difficulty {difficulty!r}")
    if count and count > len(stored):
        raise UsageError(f"the data has only {len(stored):,} problems, not {count:,}")
    return Problems([], stored, count, seed)


def require_text(curriculum: Curriculum) -> None:
    if curriculum.settings.knobs.get("tools") == "native":
        raise UsageError(_TOOLS_AS_TEXT)
    for env_id, source in curriculum.sources.items():
        if source.entry.family == "vision":
            raise UsageError(f"the adapters show only text, so they cannot play {env_id}")


def _with_tools_as_text(problem: Problem, play: Mapping[str, Any]) -> Problem:
    is_native = peek_spec(problem).get("play", {}).get("tools") == "native"
    return with_play(problem, {**play, "tools": "text"}) if play or is_native else problem


def _levels(difficulty: Levels) -> list[int]:
    if isinstance(difficulty, str):
        return parse_levels(difficulty)
    return list(difficulty) if isinstance(difficulty, Iterable) else [difficulty]
