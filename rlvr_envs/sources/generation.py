"""Generate sets of distinct problems."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source, play_settings
from rlvr_generators.knobs import knobs_of
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import UsageError, whole_number
from rlvr_verifiers.spec import AnswerFormat, RewardMode


def generate(
    env_id: str | Iterable[str],
    count: int | None = None,
    /,
    *,
    difficulty: int | Iterable[int] = 2,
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
        [env_id] if isinstance(env_id, str) else env_id,
        difficulty if isinstance(difficulty, Iterable) and not isinstance(difficulty, str) else [difficulty],
        knobs,
        split=split,
        answer_format=answer_format,
        reward=reward,
        thinking=thinking,
    )
    return list(distinct_problems(sources, whole_number("count", count), seed))


def sources_for(
    env_ids: Iterable[str], levels: Iterable[Any], knobs: Mapping[str, Any], **settings: Any
) -> list[Source]:
    """One source for each env and level. A knob goes to the envs that have it."""
    entries = {entry.env_id: entry for entry in map(find, env_ids)}
    own_knobs = {env_id: knob_names(env_id) for env_id in entries}
    # A knob that nobody has goes to all, and the first of them refuses it.
    unknown = knobs.keys() - {name for names in own_knobs.values() for name in names}
    sources = [
        Source(
            entry, level, knobs={k: v for k, v in knobs.items() if k in unknown or k in own_knobs[env_id]}, **settings
        )
        for level in dict.fromkeys(levels)
        for env_id, entry in entries.items()
    ]
    if not sources:
        raise UsageError("give at least one env and one difficulty")
    return sources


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
