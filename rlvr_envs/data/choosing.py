"""Turn the settings of a problem set into its parts: set up the envs, and read the files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rlvr_envs.core.play import Play, split_play
from rlvr_envs.data.data_files import load_file, load_files, named, with_ids_apart
from rlvr_envs.data.mix import MixPart
from rlvr_envs.data.options import DataOptions, ProblemOptions
from rlvr_envs.data.stored import Stored
from rlvr_envs.data.tables import is_path
from rlvr_envs.sources.generation import Generated, knob_names, sources_for
from rlvr_envs.sources.selection import DEFAULT_LEVEL, warn_of_unused_difficulty
from rlvr_envs.util.files import expanded
from rlvr_generators.identity import derive_seed
from rlvr_verifiers.errors import UsageError


def choose_parts(
    options: ProblemOptions, data: Any, mix: Sequence[MixPart], default_split: str
) -> list[Generated | Stored]:
    if options.reading and data is None and all(part.data is None for part in mix):
        raise UsageError(f"{next(iter(options.reading))} is a setting for a dataset, so it needs --data")
    if options.difficulty:
        warn_of_unused_difficulty([*options.envs, *(name for part in mix if part.data is None for name in part.envs)])
    if mix:
        return _mixed(options, mix, default_split)
    whole = MixPart(envs=options.envs, difficulty=options.difficulty)
    if data is not None:
        play = _play_in(options.knobs)
        return [Stored(load_files(data, options.for_loading, whole), play, _scoring(options))]
    if not options.envs:
        raise UsageError("name at least one env, a dataset with --data, or the parts of a --mix")
    return [_generated(options, whole, options.knobs, default_split)]


def _generated(options: ProblemOptions, part: MixPart, knobs: Mapping[str, Any], default_split: str) -> Generated:
    sources = sources_for(
        part.envs,
        part.levels or options.difficulty or DEFAULT_LEVEL,
        knobs,
        split=options.split or default_split,
        answer_format=options.answer_format,
        **_scoring(options),
    )
    return Generated(sources, options.seed)


def _scoring(options: ProblemOptions) -> dict[str, Any]:
    given = {"reward": options.reward, "thinking": options.thinking}
    return {name: value for name, value in given.items() if value is not None}


def _play_in(knobs: Mapping[str, Any]) -> dict[str, Any]:
    """Stored rows take play settings, and no other knob."""
    play, others = split_play(knobs)
    if others:
        raise UsageError(
            f"{next(iter(others))!r} is not a setting of stored data: knobs shape new problems, so they do not go with "
            f"data. The settings for reading it are {', '.join(DataOptions.__struct_fields__)}"
        )
    Play.of(play)
    return play


def _mixed(options: ProblemOptions, mix: Sequence[MixPart], default_split: str) -> list[Generated | Stored]:
    """A knob that is given for the whole mix goes to the parts that have it. A part's own comes first."""
    play = split_play(options.knobs)[0]
    takes = [set(play) if part.data is not None else knob_names(part.envs) for part in mix]
    if unknown := options.knobs.keys() - set().union(*takes):
        raise UsageError(f"no part of the mix has the knob or setting {min(unknown)!r}")
    if options.difficulty and all(part.data is not None for part in mix):
        raise UsageError("in a mix, difficulty is for the envs; to filter a dataset, give its part a difficulty")
    file_names = {
        expanded(path).resolve(): name for name, path in named(p.data for p in mix if is_path(p.data)).items()
    }
    parts: list[Generated | Stored] = []
    for number, (part, names) in enumerate(zip(mix, takes, strict=True), 1):
        knobs = {name: value for name, value in options.knobs.items() if name in names} | part.knobs
        if part.data is None:
            parts.append(_apart_from(parts, _generated(options, part, knobs, default_split)))
            continue
        own_play = _play_in(knobs)
        name = file_names[expanded(part.data).resolve()] if is_path(part.data) else f"part {number}"
        parts.append(Stored([load_file(name, part.data, options.for_loading, part)], own_play, _scoring(options)))
    files = iter(with_ids_apart([part.files[0] for part in parts if isinstance(part, Stored)]))
    return [replace(part, files=[next(files)]) if isinstance(part, Stored) else part for part in parts]


def _apart_from(earlier: Sequence[Generated | Stored], part: Generated) -> Generated:
    """Two parts with the same env and knobs would draw the same problems, so the later gets a seed of its own."""
    tasks = [source.task for other in earlier if isinstance(other, Generated) for source in other.sources]
    if any(source.task in tasks for source in part.sources):
        return replace(part, seed=derive_seed("mix", part.seed, len(earlier)))
    return part
