"""Envs and levels, as a command line or a config names them."""

import re
from collections.abc import Sequence

from rlvr_envs.registry import find, list_envs
from rlvr_verifiers.errors import UsageError

_LEVEL_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


def select_envs(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(env_id for name in names for env_id in _expand(name)))


def _expand(name: str) -> list[str]:
    groups = {"all": None, "single-turn": False, "multi-turn": True}
    if name in groups:
        return list_envs(multi_turn=groups[name])
    try:
        return [find(name).env_id]
    except UsageError:
        if in_family := [env_id for env_id in list_envs() if find(env_id).family == name]:
            return in_family
        raise


def parse_levels(text: str) -> list[int]:
    levels: list[int] = []
    for part in text.split(","):
        match = _LEVEL_RANGE.fullmatch(part)
        if not match or not (span := range(int(match[1]), int(match[2] or match[1]) + 1)):
            raise UsageError(f"--difficulty must look like 3, 0-4 or 1,5,9, not {text!r}")
        levels += span
    return list(dict.fromkeys(levels))
