"""Errors that the caller can fix. A reply never causes one."""

from collections.abc import Collection
from numbers import Integral


class RlvrError(Exception):
    """The base of every error whose message is meant for the user."""


class UsageError(RlvrError, ValueError):
    """An argument is unknown or out of range."""


class SpecError(RlvrError, ValueError):
    """A verifier spec is broken, or this release does not know it."""


class SandboxError(RlvrError):
    """Code cannot be run here: there is no sandbox, a toolchain is missing, or workers keep dying."""


class PluginError(RlvrError):
    """An outside module could not be imported."""


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    # Types are compared too, since 1 == True.
    if not any(value == choice and isinstance(value, type(choice)) for choice in choices):
        raise UsageError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def whole_number(name: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, Integral)) or int(value) < 0:
        raise UsageError(f"{name} must be a whole number from 0 up, not {value!r}")
    return int(value)
