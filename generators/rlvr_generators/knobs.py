"""Declare a task's knobs, and check the values that users give them."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache
from numbers import Integral
from typing import Any, get_type_hints

import msgspec

from rlvr_generators.task import Task
from rlvr_verifiers.errors import UsageError, require_choice

ENV_ARGUMENTS = ("difficulty", "split", "answer_format", "reward", "thinking", "render_mode")
_RESERVED = {*ENV_ARGUMENTS, "env_id", "seed", "num_envs", "max_episode_steps", "disable_env_checker"}


@dataclass(frozen=True)
class Knob:
    description: str
    low: float | None = None
    high: float | None = None
    choices: Sequence[object] | None = None
    type: Any = None

    def allowed(self) -> str:
        if self.choices is not None:
            return ", ".join(map(str, self.choices))
        if self.type is bool:
            return "true or false"
        if self.low is None:
            return "any value" if self.high is None else f"at most {self.high:,}"
        return f"at least {self.low:,}" if self.high is None else f"{self.low:,} to {self.high:,}"

    def checked(self, name: str, value: Any) -> Any:
        if isinstance(value, Integral) and not isinstance(value, bool):
            value = int(value)  # Such as a NumPy integer.
        try:
            value = msgspec.convert(value, self.type)
        except msgspec.ValidationError as error:
            raise UsageError(f"{name} must be {self.allowed()}, not {value!r} ({error})") from None
        if self.choices is not None:
            require_choice(name, value, self.choices)
        elif value is not None and not (
            (self.low is None or value >= self.low) and (self.high is None or value <= self.high)
        ):
            raise UsageError(f"{name} must be {self.allowed()}, not {value!r}")
        return value


def knob(
    description: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: Sequence[object] | None = None,
    default: Any = MISSING,
) -> Any:
    """Declare a field of a task that users may set. Its range includes both `low` and `high`."""
    return field(default=default, metadata={"knob": Knob(description, low, high, choices)})


@cache
def knobs_of(task: type[Task]) -> dict[str, Knob]:
    if not hasattr(task, "__dataclass_fields__"):
        raise UsageError(f"{task.__name__} must be decorated with @dataclass(frozen=True)")
    types = get_type_hints(task)
    knobs = {}
    for item in fields(task):
        if item.name in _RESERVED:
            raise UsageError(f"the knob {item.name!r} of {task.__name__} takes the name of an env argument")
        knobs[item.name] = replace(item.metadata.get("knob", Knob("")), type=types[item.name])
    return knobs


def knob_values(task: Task) -> dict[str, Any]:
    return {name: getattr(task, name) for name in knobs_of(type(task))}


def changed_knobs(task: Task) -> dict[str, Any]:
    """Without the knobs that are at their default, so that adding one never changes released problems."""
    values = knob_values(task)
    return {item.name: values[item.name] for item in fields(task) if values[item.name] != item.default}


def configure(task: type[Task], level: int, overrides: Mapping[str, Any]) -> Task:
    """The level's preset, with the user's knobs on top."""
    knobs = knobs_of(task)
    if unknown := [name for name in overrides if name not in knobs]:
        raise UsageError(
            f"unknown argument {unknown[0]!r}; the knobs are {', '.join(knobs) or 'none'}, "
            f"and every env takes {', '.join(ENV_ARGUMENTS)}"
        )
    given = {name: knobs[name].checked(name, value) for name, value in overrides.items()}
    configured = task.at_level(Knob("", 0, task.max_level, type=int).checked("difficulty", level))
    if given:
        configured = replace(configured, **(configured.implied_knobs(given) | given))
    try:
        configured.validate()
    except ValueError as error:
        raise UsageError(str(error)) from error
    return configured
