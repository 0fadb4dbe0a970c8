"""Envs and levels, as a command line, a config or a Python call names them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rlvr_envs.core.needs import runnable
from rlvr_envs.core.registry import find, list_envs
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import UsageError, whole_number

Envs = str | Iterable[str]
"""Ids, short names, families or groups such as "all". Each may carry levels of its own, as in "sudoku:2-4"."""
Levels = int | str | Iterable[int]
"""A level, a list or range of them, or text such as "0-4" or "1,5,9"."""
DEFAULT_LEVEL = 2
_MAX_LEVELS = 1000
_LEVEL_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


def select_levels(envs: Envs, default: Sequence[int] = (), to_score: bool = False) -> dict[str, list[int]]:
    """The levels of each env, by its id: all that any of its names carries, or else the default ones.

    A group such as "all" leaves out envs with images, and with `to_score` those that this machine cannot score.
    """
    own: dict[str, list[int]] = {}
    for text in names_in(envs):
        name, colon, level_text = text.partition(":")
        if colon and not name:
            raise UsageError(f"{text!r} has levels but no env; write it as in sudoku:2-4")
        levels = parse_levels(level_text, f"the levels in {text!r}") if colon else []
        for env_id in _expand(name, to_score):
            own.setdefault(env_id, []).extend(levels)
    return {env_id: list(dict.fromkeys(levels or default)) for env_id, levels in own.items()}


def select_envs(envs: Envs, to_score: bool = False) -> list[str]:
    """The names spelt out as full ids, for storing. An env with levels of its own keeps them after a colon."""
    return [
        f"{env_id}:{','.join(map(str, levels))}" if levels else env_id
        for env_id, levels in select_levels(envs, to_score=to_score).items()
    ]


def names_in(envs: Envs) -> list[str]:
    """A set is sorted, since its order differs between processes and decides which problems are drawn."""
    if isinstance(envs, Mapping):
        raise UsageError("envs must be a name or a list of names; weights go in a ProblemSet's mix, or in a curriculum")
    names = list(envs) if isinstance(envs, Iterable) and not isinstance(envs, str) else [envs]
    if not all(isinstance(name, str) for name in names):
        raise UsageError(f"envs must be a name or a list of names, not {envs!r:.80}")
    return sorted(names) if isinstance(envs, set | frozenset) else names


def warn_of_unused_difficulty(envs: Envs) -> None:
    """For a caller that was given a `difficulty` beside these envs."""
    levels = select_levels(envs)
    if levels and all(levels.values()):
        warn("Note: difficulty has no effect, because every env is named with levels of its own.")


def parse_levels(difficulty: Levels, name: str = "difficulty") -> list[int]:
    """The levels in the order given, each once. `name` is what an error calls them."""
    if isinstance(difficulty, str):
        levels: list[int] = []
        for part in difficulty.split(","):
            match = _LEVEL_RANGE.fullmatch(part)
            if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
                raise UsageError(f"{name} must look like 3, 0-4 or 1,5,9, not {difficulty!r}")
            levels += span
    else:
        given = difficulty if isinstance(difficulty, Iterable) else [difficulty]
        levels = [whole_number("difficulty", level) for level in islice(given, _MAX_LEVELS + 1)]
        if not 0 < len(levels) <= _MAX_LEVELS:
            raise UsageError(f"give at least one difficulty, and at most {_MAX_LEVELS:,}")
    return list(dict.fromkeys(levels))


def _expand(name: str, to_score: bool) -> list[str]:
    groups = {"all": None, "single-turn": False, "multi-turn": True}
    if name in groups:
        members = [env_id for env_id in list_envs(multi_turn=groups[name]) if not find(env_id).task_class().image_size]
        return runnable(members) if to_score else members
    try:
        return [find(name).env_id]
    except UsageError:
        if in_family := [env_id for env_id in list_envs() if find(env_id).family == name]:
            return in_family
        raise
