"""Wrappers by name, as a config gives them."""

from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from typing import Any

from rlvr_envs.wrappers.base import Env
from rlvr_envs.wrappers.calibration import Calibration
from rlvr_envs.wrappers.controls import InvertedReward, NoisyReward, RandomReward
from rlvr_envs.wrappers.gated import GatedReward
from rlvr_envs.wrappers.hints import Hints
from rlvr_envs.wrappers.python import PythonTool
from rlvr_envs.wrappers.retry import Retry
from rlvr_envs.wrappers.shaping import FormatReward, LengthReward
from rlvr_envs.wrappers.verification import SelfVerification
from rlvr_verifiers.errors import UsageError, require_choice

WRAPPERS: dict[str, Callable[..., Env]] = {
    "hints": Hints,
    "self_verification": SelfVerification,
    "python": PythonTool,
    "gated": GatedReward,
    "retry": Retry,
    "noisy": NoisyReward,
    "random": RandomReward,
    "inverted": InvertedReward,
    "calibration": Calibration,
    "format": FormatReward,
    "length": LengthReward,
}
"""From the inside out."""


def wrap(env: Env, wrappers: Mapping[str, Mapping[str, Any]]) -> Env:
    """Apply wrappers such as `{"retry": {"attempts": 2}, "format": {}}`, in the order in which they fit together."""
    for name in wrappers:
        require_choice("a wrapper", name, WRAPPERS)
    for name in (name for name in WRAPPERS if name in wrappers):
        if not isinstance(settings := wrappers[name], Mapping):
            raise UsageError(f"the wrapper {name} takes a table of settings, such as {{}}, not {settings!r}")
        parameters = dict(list(signature(WRAPPERS[name]).parameters.items())[1:])
        for key in settings:
            if key not in parameters:
                raise UsageError(f"the wrapper {name} has no setting {key!r}; it has {', '.join(parameters) or 'none'}")
        for key, parameter in parameters.items():
            if parameter.default is Parameter.empty and key not in settings:
                raise UsageError(f"the wrapper {name} needs a {key}")
        env = WRAPPERS[name](env, **settings)
    return env
