"""What a curriculum remembers, and the rules that turn it into levels and weights."""

from collections.abc import Sequence
from math import exp
from statistics import fmean
from typing import Annotated

import msgspec

from rlvr_envs.curricula.settings import CurriculumSettings

_MEMORY = 0.9
"""The share of the recent mean reward that is left after one more group."""
_ROUNDING = 1e-6
"""Groups may come in as fractions, whose sum falls just short."""
Count = Annotated[int, msgspec.Meta(ge=0)]


class Standing(msgspec.Struct, forbid_unknown_fields=True):
    """Of one env. The counts are for its top level, since the last check."""

    promotions: Count = 0
    groups: float = 0.0
    episodes: Count = 0
    right: Count = 0
    mean_reward: float = 0.0


class State(msgspec.Struct, forbid_unknown_fields=True):
    envs: dict[str, Standing]
    position: Count = 0
    groups: Annotated[float, msgspec.Meta(ge=0)] = 0.0


def open_levels(settings: CurriculumSettings, state: State, env_id: str) -> list[int]:
    levels = settings.levels[env_id]
    if settings.rule == "fixed":
        return list(levels)
    by_schedule = int(state.groups + _ROUNDING) // settings.groups_per_level
    rises = by_schedule if settings.rule == "scheduled" else state.envs[env_id].promotions
    return levels[: rises + 1][-settings.top_levels :]


def shares(settings: CurriculumSettings, state: State) -> dict[str, float]:
    """Under "domain", RuleReasoner's softmax of how far each env falls short of the target."""
    if isinstance(settings.weights, dict):
        weights = {env_id: settings.weights[env_id] for env_id in sorted(settings.levels)}
    else:
        gaps = {
            env_id: max(0.0, settings.domain_target - state.envs[env_id].mean_reward)
            for env_id in sorted(settings.levels)
        }
        widest = max(gaps.values())
        weights = {env_id: exp((gap - widest) / settings.domain_temperature) for env_id, gap in gaps.items()}
    total = sum(weights.values())
    return {env_id: weight / total for env_id, weight in weights.items()}


def record(
    settings: CurriculumSettings, state: State, env_id: str, level: int, rewards: Sequence[float], groups: float
) -> None:
    """RLVE's rule. Only the top level counts, so a problem drawn before the last rise cannot cause another."""
    standing = state.envs[env_id]
    state.groups += groups
    standing.mean_reward += (1 - _MEMORY**groups) * (fmean(rewards) - standing.mean_reward)
    if settings.rule != "adaptive" or level != open_levels(settings, state, env_id)[-1]:
        return
    standing.groups += groups
    standing.episodes += len(rewards)
    standing.right += sum(reward >= 1 for reward in rewards)
    if standing.groups + _ROUNDING >= settings.min_groups:
        if standing.right / standing.episodes >= settings.pass_accuracy and level != settings.levels[env_id][-1]:
            standing.promotions += 1
        standing.groups, standing.episodes, standing.right = 0.0, 0, 0
