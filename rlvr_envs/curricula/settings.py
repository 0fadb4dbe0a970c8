"""What a curriculum draws from, spelled out so that a later release cannot change a saved one."""

import json
from collections.abc import Iterable, Mapping
from math import isfinite
from numbers import Real
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from rlvr_envs.core.registry import find
from rlvr_envs.sources.selection import DEFAULT_LEVEL, Envs, Levels, names_in, parse_levels, select_levels
from rlvr_verifiers.errors import UsageError, require_choice
from rlvr_verifiers.spec import AnswerFormat, RewardMode

RULES = ("fixed", "scheduled", "adaptive")
TUNING = {
    "top_levels": ("scheduled", "adaptive"),
    "pass_accuracy": ("adaptive",),
    "min_groups": ("adaptive",),
    "groups_per_level": ("scheduled",),
    "domain_target": ("domain",),
    "domain_temperature": ("domain",),
}
"""The rules' settings, and the rules that read each."""
Weights = Mapping[str, float] | Iterable[float] | Literal["domain"] | None
_DRAWING = ("seed", "split", "answer_format", "reward", "thinking", "knobs")


class CurriculumSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    levels: Annotated[dict[str, Annotated[list[int], Meta(min_length=1)]], Meta(min_length=1)]
    """For each env, from easy to hard."""
    rule: Literal["fixed", "scheduled", "adaptive"]
    weights: dict[str, Annotated[float, Meta(ge=0)]] | Literal["domain"]
    seed: Annotated[int, Meta(ge=0)] = 0
    split: str = "train"
    answer_format: AnswerFormat | None = None
    reward: RewardMode = "binary"
    thinking: bool = False
    knobs: dict[str, Any] = {}
    top_levels: Annotated[int, Meta(ge=1)] = 4
    pass_accuracy: Annotated[float, Meta(gt=0, le=1)] = 0.9
    min_groups: Annotated[int, Meta(ge=1)] = 8
    groups_per_level: Annotated[int, Meta(ge=1)] = 256
    domain_target: Annotated[float, Meta(ge=-1e6, le=1e6)] = 1.0
    domain_temperature: Annotated[float, Meta(gt=0)] = 0.3

    def __post_init__(self) -> None:
        if self.weights != "domain" and (self.weights.keys() != self.levels.keys() or not any(self.weights.values())):
            raise ValueError("weights must cover every env, and one must be above 0")


def settings_for(
    envs: Envs, rule: str, difficulty: Levels | None, weights: Weights, given: Mapping[str, Any]
) -> CurriculumSettings:
    """Whatever in `given` is not a setting is a knob."""
    require_choice("the curriculum", rule, RULES)
    names = names_in(envs or [])
    if not names:
        raise UsageError("give the envs to draw from, as in envs=['math', 'sudoku']")
    if difficulty is None and rule == "fixed":
        difficulty = DEFAULT_LEVEL
    levels = select_levels(names, [] if difficulty is None else parse_levels(difficulty), to_score=True)
    own = {name: value for name, value in given.items() if name in (*TUNING, *_DRAWING) and value is not None}
    knobs = {name: value for name, value in given.items() if name not in (*TUNING, *_DRAWING)}
    settings = own | {
        "levels": {
            env_id: sorted(named or range(find(env_id).task_class().max_level + 1)) for env_id, named in levels.items()
        },
        "rule": rule,
        "weights": _weights(weights, names, list(levels)),
    }
    for name in (name for name in own if name in TUNING):
        if rule not in TUNING[name] and settings["weights"] not in TUNING[name]:
            needed = "weights='domain'" if "domain" in TUNING[name] else f"the {' or '.join(TUNING[name])} curriculum"
            raise UsageError(f"{name} is a setting of {needed}")
    try:
        plain = json.loads(json.dumps([settings, knobs], default=lambda number: number.item()))
        converted = msgspec.convert(plain[0], CurriculumSettings)
    except (msgspec.ValidationError, AttributeError) as error:
        raise UsageError(f"a bad setting of the curriculum: {error}") from None
    return msgspec.structs.replace(converted, knobs=converted.knobs | plain[1])


def _weights(weights: Weights, names: list[str], env_ids: list[str]) -> dict[str, float] | str:
    if isinstance(weights, str) or not isinstance(weights, Iterable | None):
        if weights != "domain":
            raise UsageError(f"weights must be 'domain', a list or a table of numbers, not {weights!r}")
        return "domain"
    if weights is None or isinstance(weights, Mapping):
        pairs = list((weights or {}).items())
    elif len(values := list(weights)) == len(names):
        pairs = list(zip(names, values, strict=True))
    else:
        raise UsageError(f"give one weight for each of the {len(names)} names in envs, not {len(values)}")
    shares: dict[str, float] = {}
    for name, weight in pairs:
        if not (isinstance(weight, Real) and isfinite(weight) and float(weight) >= 0):
            raise UsageError(f"the weight of {name} must be a number from 0 up, not {weight!r}")
        if not (members := [env_id for env_id in select_levels(name) if env_id in env_ids]):
            raise UsageError(f"{name} has a weight, but is not among the envs")
        for env_id in members:
            shares[env_id] = shares.get(env_id, 0.0) + float(weight) / len(members)
    return {env_id: shares.get(env_id, 1.0) for env_id in env_ids}
