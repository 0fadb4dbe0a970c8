"""A problem set as the RL libraries can play it: all in text, with any tools shown in the prompt."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_envs.core.play import Play, play_of, split_play
from rlvr_envs.core.problem import Problem
from rlvr_envs.curricula.curriculum import Curriculum
from rlvr_envs.data.problem_set import ProblemSet
from rlvr_envs.data.row_layouts import no_place_for_images
from rlvr_envs.data.tables import DataSource
from rlvr_envs.episodes.episode import with_play
from rlvr_envs.sources.selection import Envs, Levels
from rlvr_verifiers.errors import UsageError

_TOOLS_AS_TEXT = 'the adapters show tools in the prompt, so they need tools="text"'


@dataclass(frozen=True)
class TextProblems:
    chosen: ProblemSet

    @property
    def is_endless(self) -> bool:
        return self.chosen.is_endless

    def __iter__(self) -> Iterator[Problem]:
        for problem in self.chosen:
            yield with_play(problem, {"tools": "text"}) if play_of(problem).native else problem


def problems_for(
    envs: Envs | ProblemSet | None,
    count: int | None,
    data: DataSource | ProblemSet | None,
    difficulty: Levels | None,
    split: str | None,
    seed: int | None,
    settings: Mapping[str, Any],
) -> TextProblems:
    """`settings` are the other ones of `ProblemSet`, such as `mix` and knobs."""
    if envs and data is not None:
        raise UsageError("give envs or stored data, one of the two; for both, give a mix, and to filter, a ProblemSet")
    given = {name: value for name, value in settings.items() if value is not None}
    if "count" in given:  # Beside the number of problems, it is a knob.
        given["knobs"] = {**given.get("knobs", {}), "count": given.pop("count")}
    if data is not None and split_play(given)[0]:
        given.setdefault("tools", "text")
    chosen = ProblemSet(envs or None, count, data=data, difficulty=difficulty, split=split, seed=seed, **given)
    if Play.of(chosen.play).native:
        raise UsageError(_TOOLS_AS_TEXT)
    if chosen.count and len(chosen) < chosen.count:
        raise UsageError(f"the data has only {len(chosen):,} problems, not {chosen.count:,}")
    for env_id in (env_id for part in chosen.parts for env_id in part.with_images()):
        raise no_place_for_images(env_id, "this adapter")
    return TextProblems(chosen)


def require_text(curriculum: Curriculum) -> None:
    if any(Play.of(source.play).native for source in curriculum.sources.values()):
        raise UsageError(_TOOLS_AS_TEXT)
    for env_id, source in curriculum.sources.items():
        if source.entry.family == "vision":
            raise UsageError(f"the adapters show only text, so they cannot play {env_id}")
