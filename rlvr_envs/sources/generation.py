"""Generate sets of distinct problems."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.sources.selection import DEFAULT_LEVEL, Envs, Levels, parse_levels, select_levels
from rlvr_envs.sources.source import Source, play_settings
from rlvr_generators.knobs import knobs_of
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError, whole_number
from rlvr_verifiers.spec import AnswerFormat, RewardMode


def generate(
    env_id: Envs,
    count: int | None = None,
    /,
    *,
    difficulty: Levels = DEFAULT_LEVEL,
    split: str = "train",
    seed: int = 0,
    answer_format: AnswerFormat | None = None,
    reward: RewardMode = "binary",
    thinking: bool = False,
    **knobs: Any,
) -> list[Problem]:
    """`count` distinct problems in all, spread evenly over the envs and levels.

    After a positional count, `count=` is a knob like any other.
    """
    if count is None:
        count = knobs.pop("count", None)
    sources = sources_for(
        env_id,
        difficulty,
        knobs,
        split=split,
        answer_format=answer_format,
        reward=reward,
        thinking=thinking,
    )
    return list(distinct_problems(sources, whole_number("count", count), seed))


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


def knob_names(env_id: str) -> set[str]:
    entry = find(env_id)
    return {*knobs_of(entry.task_class()), *play_settings(entry)}


def distinct_problems(sources: Sequence[Source], count: int, seed: int) -> Iterator[Problem]:
    """The sources take turns, so a smaller count gives a prefix of a larger one."""
    seen: set[str] = set()
    streams = [source.stream(seed, excluded=seen) for source in sources]
    for made in range(count):
        rounds, turn = divmod(made, len(sources))
        try:
            drawn = next(streams[turn])
        except GenerationError as error:
            if not rounds:
                raise
            share = len(range(turn, count, len(sources)))
            raise GenerationError(
                f"only {rounds:,} of {share:,} distinct problems found: {error}; ask for fewer, or use a higher level"
            ) from None
        seen.add(drawn.id)
        yield sources[turn].finish(drawn)
