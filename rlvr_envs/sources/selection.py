"""Envs and levels, as a command line or a config names them."""

import re
from collections.abc import Sequence

from rlvr_envs.core.needs import runnable
from rlvr_envs.core.registry import DATASET, find, list_envs
from rlvr_verifiers.errors import UsageError

_LEVEL_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


def select_envs(names: Sequence[str], to_score: bool = False) -> list[str]:
    """A group such as "all" leaves out envs with images, and with `to_score` those that this machine cannot score."""
    return list(dict.fromkeys(env_id for name in names for env_id in _expand(name, to_score)))


def shows_images(env_id: str) -> bool:
    return env_id != DATASET and find(env_id).task_class().image_size is not None


def _expand(name: str, to_score: bool) -> list[str]:
    groups = {"all": None, "single-turn": False, "multi-turn": True}
    if name in groups:
        members = [env_id for env_id in list_envs(multi_turn=groups[name]) if not shows_images(env_id)]
        return runnable(members) if to_score else members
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
