"""Generate sets of distinct problems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.sources.selection import Envs, Levels, parse_levels, select_levels
from rlvr_envs.sources.source import BLOCK, Drawn, Source, play_settings
from rlvr_envs.util.grouping import grouped
from rlvr_generators.knobs import knobs_of
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError

_ENVS_NAMED = 4


def sources_for(envs: Envs, difficulty: Levels, knobs: Mapping[str, Any], **settings: Any) -> list[Source]:
    """One source for each env and level: every env's first level, then every env's second, and so on.

    An env without levels of its own takes `difficulty`. A knob goes to the envs that have it.
    """
    levels = select_levels(envs, parse_levels(difficulty))
    if not levels:
        raise UsageError("name at least one env, or 'all'; `rlvr list` shows them")
    names = {env_id: knob_names(env_id) for env_id in levels}
    # A knob that nobody has goes to all, and the first of them refuses it.
    unknown = knobs.keys() - set().union(*names.values())
    own_knobs = {
        env_id: {name: value for name, value in knobs.items() if name in unknown or name in names[env_id]}
        for env_id in levels
    }
    return [
        Source(find(env_id), own[rank], knobs=own_knobs[env_id], **settings)
        for rank in range(max(map(len, levels.values())))
        for env_id, own in levels.items()
        if rank < len(own)
    ]


def one_source(env: str, difficulty: int, knobs: Mapping[str, Any], **settings: Any) -> Source:
    """For what shows or plays a single env. Its name may carry a level, as in "sudoku:3"."""
    first, *others = sources_for(env, difficulty, knobs, **settings)
    if others:
        raise UsageError(f"{env!r} names several envs or levels, but this takes one, as in sudoku or sudoku:3")
    return first


def knob_names(envs: Envs) -> set[str]:
    """Those that any of the envs takes, with its play settings."""
    entries = map(find, select_levels(envs))
    return {name for entry in entries for name in (*knobs_of(entry.task_class()), *play_settings(entry))}


@dataclass(frozen=True)
class Generated:
    """Problems from some sources. The envs take turns, and so do the levels of each env."""

    sources: Sequence[Source]
    seed: int
    by_level: bool = False
    """Whether all levels get equal shares, although their envs differ in how many they have."""

    def __str__(self) -> str:
        names = [
            f"{group[0].entry.env_id}:{','.join(str(source.difficulty) for source in group)}"
            for group in _by_env(self.sources)
        ]
        return " ".join(names) if len(names) <= _ENVS_NAMED else f"{names[0]} and {len(names) - 1} other envs"

    def at(self, position: int) -> Problem:
        """The problem at a position of the endless stream, in which an instance may come again."""
        turn, rank, index = self._place(position)
        return self._groups[turn][rank].problem(self.seed, index)

    def distinct(self, count: int, seen: set[str]) -> Iterator[Problem]:
        """Problems whose ids are not in `seen`, and are added to it. A smaller count gives a prefix of a larger one."""
        return (source.finish(drawn) for source, drawn in self._distinct_instances(count, seen, ahead=False))

    def listed(self, count: int) -> list[Problem]:
        """What `distinct` gives, but sooner, since it need not hand over each problem before it starts the next."""
        problems: list[Problem] = []
        instances = self._distinct_instances(count, set(), ahead=True)
        while block := list(islice(instances, BLOCK)):
            problems += [source.finish(drawn) for source, drawn in block]
        return problems

    def examples(self) -> list[Problem]:
        """One of each env, at its lowest level."""
        return [min(group, key=lambda source: source.difficulty).problem(0, 0) for group in _by_env(self.sources)]

    def revisions(self) -> dict[str, int]:
        """By env."""
        return {source.entry.env_id: source.task.revision for source in self.sources}

    def with_images(self) -> list[str]:
        """The envs that show an image."""
        return sorted({source.entry.env_id for source in self.sources if source.task.image_size})

    @cached_property
    def _groups(self) -> list[list[Source]]:
        return [[source] for source in self.sources] if self.by_level else _by_env(self.sources)

    def _distinct_instances(self, count: int, seen: set[str], ahead: bool) -> Iterator[tuple[Source, Drawn]]:
        streams = [
            [
                source.stream(self.seed, excluded=seen, ahead=self._share(count, turn, rank) if ahead else 0)
                for rank, source in enumerate(group)
            ]
            for turn, group in enumerate(self._groups)
        ]
        for turn, rank, found in map(self._place, range(count)):
            try:
                drawn = next(streams[turn][rank])
            except GenerationError as error:
                if not found:
                    raise
                raise GenerationError(
                    f"only {found:,} of {self._share(count, turn, rank):,} distinct problems found: {error}; "
                    "ask for fewer, or use a higher level"
                ) from None
            seen.add(drawn.id)
            yield self._groups[turn][rank], drawn

    def _share(self, count: int, turn: int, rank: int) -> int:
        """How many of the first `count` positions one source has."""
        return len(range(count)[turn :: len(self._groups)][rank :: len(self._groups[turn])])

    def _place(self, position: int) -> tuple[int, int, int]:
        """Which group has the position, which of its sources, and how many that source has given before."""
        rounds, turn = divmod(position, len(self._groups))
        index, rank = divmod(rounds, len(self._groups[turn]))
        return turn, rank, index


def distinct_problems(sources: Sequence[Source], count: int, seed: int) -> Iterator[Problem]:
    return Generated(sources, seed).distinct(count, set())


def _by_env(sources: Sequence[Source]) -> list[list[Source]]:
    return list(grouped(sources, lambda source: source.entry.env_id).values())
