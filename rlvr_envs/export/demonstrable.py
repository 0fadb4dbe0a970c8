"""Keep a recipe in the `sft` layout to the envs and levels that have a demonstration."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from rlvr_envs.core.demonstration import NoDemonstration
from rlvr_envs.core.play import Play
from rlvr_envs.core.registry import installed
from rlvr_envs.episodes.demonstrating import NO_WIN, demonstration, require_reasoning
from rlvr_envs.sources.generation import knob_names
from rlvr_envs.sources.parts import Part
from rlvr_envs.sources.source import Source
from rlvr_envs.util.grouping import grouped
from rlvr_envs.util.terminal import warn
from rlvr_generators.task import GenerationError
from rlvr_verifiers.errors import SandboxError

_TRIES = 20
"""Some tasks know the steps of only some of their problems, and the others are replaced later."""


def demonstrable(
    mixes: Sequence[list[Part]], names: Iterable[str], sources_of: Callable[[Part], list[Source]]
) -> list[list[Part]]:
    """An env that is among the `names` that the user gave is refused. One that came with a group is left out."""
    named = {entry.env_id for name in names if (entry := installed(name.partition(":")[0]))}
    asked: list[Source] = []
    lacking: list[tuple[Source, str]] = []
    kept: list[list[Part]] = []
    for parts in mixes:
        kept.append([])
        for part in parts:
            sources = sources_of(part)
            reasons = [(source, _why_not(source)) for source in sources]
            usable = [source for source, reason in reasons if not reason]
            asked += sources
            lacking += [(source, reason) for source, reason in reasons if reason]
            if usable:
                kept[-1].append(part if len(usable) == len(sources) else _narrowed(part, usable))
    is_emptied = any(parts and not left for parts, left in zip(mixes, kept, strict=True))
    if refused := [(source, reason) for source, reason in lacking if is_emptied or source.entry.env_id in named]:
        raise NoDemonstration(
            f"sft rows would teach a model to skip the work in {_described(refused, asked)}. "
            f"Choose other envs or levels, or {_remedy(refused)}"
        )
    if lacking:
        warn(f"Leaving out what would teach a model to skip the work: {_described(lacking, asked)}.")
    return kept


def _why_not(source: Source) -> str | None:
    if source.task.image_size or Play.of(source.play).native:
        return None  # The layout refuses these later, in words of its own.
    reason = None
    for index in range(_TRIES):
        try:
            if source.thinking:
                require_reasoning(source.entry.env_id)
            demonstration(source.problem(0, index))
        except NoDemonstration as error:
            reason = str(error)
        except (GenerationError, SandboxError):
            return None  # The build reports these if it meets them too, which a cluster's workers may not.
        else:
            return None
    return reason


def _narrowed(part: Part, sources: Sequence[Source]) -> Part:
    levels = _levels(sources)
    envs = [env_id if own == part.levels else f"{env_id}:{','.join(map(str, own))}" for env_id, own in levels.items()]
    known = knob_names(envs)
    return replace(part, envs=envs, knobs={name: value for name, value in part.knobs.items() if name in known})


def _levels(sources: Sequence[Source]) -> dict[str, list[int]]:
    by_env = grouped(sources, lambda source: source.entry.env_id)
    return {env_id: list(dict.fromkeys(source.difficulty for source in own)) for env_id, own in by_env.items()}


def _described(lacking: Sequence[tuple[Source, str]], asked: Sequence[Source]) -> str:
    """The envs by reason. One that is at fault at only some of its levels is named with those."""
    wanted, clauses = _levels(asked), []
    for reason, pairs in grouped(lacking, lambda pair: pair[1]).items():
        names = [
            env_id if levels == wanted[env_id] else f"{env_id}:{','.join(map(str, levels))}"
            for env_id, levels in _levels([source for source, _ in pairs]).items()
        ]
        clauses.append(f"{', '.join(names)} ({reason})")
    return "; ".join(clauses)


def _remedy(refused: Sequence[tuple[Source, str]]) -> str:
    if any(reason == NO_WIN for _, reason in refused):
        return "raise max_turns"
    if any(source.thinking for source, _ in refused):
        return "drop --thinking for rows that give the answer alone"
    return "another --layout"
