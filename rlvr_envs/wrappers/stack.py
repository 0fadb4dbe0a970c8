"""Wrappers by name, as a config gives them and as a stored problem carries them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from inspect import Parameter, signature
from typing import Any

from rlvr_envs.core.problem import Problem, peek_spec, unwrapped, wrappers_of
from rlvr_envs.envs.single import SingleProblemEnv
from rlvr_envs.envs.spaces import text_in
from rlvr_envs.wrappers.base import Env, Info
from rlvr_envs.wrappers.calibration import Calibration
from rlvr_envs.wrappers.controls import InvertedReward, NoisyReward, RandomReward
from rlvr_envs.wrappers.gated import GatedReward
from rlvr_envs.wrappers.hints import Hints
from rlvr_envs.wrappers.python import PythonTool
from rlvr_envs.wrappers.retry import Retry
from rlvr_envs.wrappers.shaping import FormatReward, LengthReward
from rlvr_envs.wrappers.verification import SelfVerification
from rlvr_verifiers.errors import UsageError, require_choice, whole_number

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
Wrappers = Mapping[str, Mapping[str, Any]]

_OWN_COIN = "one seed would give every episode of a group the same coin"
_NOT_STORED = {
    ("python", "sandbox"): "the machine that plays it chooses the sandbox, by RLVR_SANDBOX",
    ("gated", "milestones"): "it is a function",
    ("gated", "outcome"): "it is a function",
    ("self_verification", "attempt_for"): "it is a function; give its text as `attempt`",
    ("length", "count_tokens"): "it is a function; name a `tokenizer`",
    ("noisy", "seed"): _OWN_COIN,
    ("random", "seed"): _OWN_COIN,
}


def wrap(env: Env, wrappers: Wrappers) -> Env:
    """Apply wrappers such as `{"retry": {"attempts": 2}, "format": {}}`, in the order in which they fit together."""
    for name, settings in _in_order(wrappers).items():
        parameters = _parameters_of(name)
        takes_any = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values())
        for key in settings:
            if key not in parameters and not takes_any:
                raise UsageError(f"the wrapper {name} has no setting {key!r}; it has {', '.join(parameters) or 'none'}")
        for key, parameter in parameters.items():
            if parameter.default is Parameter.empty and key not in settings and not takes_any:
                raise UsageError(f"the wrapper {name} needs a {key}")
        env = WRAPPERS[name](env, **settings)
    return env


def with_wrappers(problem: Problem, wrappers: Mapping[str, Mapping[str, Any] | None] | None, seed: int = 0) -> Problem:
    """Give a problem wrappers to carry, so that everything which plays or scores it applies them.

    Args:
        problem: Any problem. It keeps the wrappers that it already has, unless `wrappers` names them too.
        wrappers: Each wrapper's name, with its settings as plain data, or with None to take it off.
        seed: Fixes the attempt that `self_verification` shows. A problem keeps the attempt that it has stored.

    Returns:
        A problem whose prompt is what the wrappers show, and whose spec holds their settings.
    """
    if wrappers is None or not (changes := _in_order(wrappers, may_remove=True)):
        return problem
    bare, own = unwrapped(problem), wrappers_of(problem)
    if "self_verification" in own and changes.get("self_verification") == {}:
        del changes["self_verification"]  # Replies are to the stored attempt, and another seed would draw another.
    merged = own | changes
    if not (table := _in_order({name: settings for name, settings in merged.items() if settings is not None})):
        return bare
    try:
        table = json.loads(json.dumps(table, allow_nan=False, default=_plain))
    except (TypeError, ValueError) as error:
        raise UsageError(f"a problem stores its wrappers' settings, so they must be plain data: {error}") from None
    attempt_seed = table.get("self_verification", {}).pop("seed", seed)
    env, prompt, _ = opened(bare, table, whole_number("seed", attempt_seed))
    with env:
        if "self_verification" in table:
            table["self_verification"] = {"attempt": env.get_wrapper_attr("attempt")}
    return replace(bare, prompt=prompt, verifier=peek_spec(bare) | {"wrappers": table, "unwrapped_prompt": bare.prompt})


def as_answered(problem: Problem, wrappers: Mapping[str, Mapping[str, Any] | None] | None) -> Problem:
    """`with_wrappers` for a problem whose reply is already written, so that no attempt to verify can be drawn."""
    wrapped = with_wrappers(problem, wrappers)
    if wrappers and wrappers.get("self_verification") == {} and "self_verification" not in wrappers_of(problem):
        raise UsageError(
            f"problem {problem.id} holds no attempt to verify; score the rows that were shown, "
            "as `rlvr generate --wrappers` and `rlvr eval --out` store them"
        )
    return wrapped


def opened(bare: Problem, wrappers: Wrappers, seed: int | None) -> tuple[Env, str, Info]:
    """The wrapped env after its reset, with its prompt and `info`."""
    for (name, setting), reason in _NOT_STORED.items():
        if setting in wrappers.get(name, ()):
            raise UsageError(f"a problem cannot carry the setting {setting} of the wrapper {name}: {reason}")
    length = wrappers.get("length", {})
    if length.get("shrink_steps") is not None and length.get("training_step") is None:
        raise UsageError("only `rlvr train` knows the step, so a shrinking length budget needs a training_step here")
    options = {}
    if "attempt" in wrappers.get("self_verification", ()):
        settings = dict(wrappers["self_verification"])
        options["attempt"] = settings.pop("attempt")
        wrappers = {**wrappers, "self_verification": settings}
    env = wrap(SingleProblemEnv(bare), wrappers)
    observation, info = env.reset(seed=seed, options=options)
    return env, text_in(observation), info


def default_of(wrapper: str, setting: str) -> Any:
    return _parameters_of(wrapper)[setting].default


def _in_order(wrappers: Mapping[str, Any], may_remove: bool = False) -> dict[str, Any]:
    if not isinstance(wrappers, Mapping):
        raise UsageError(f"wrappers must map names to settings, as in {{'format': {{}}}}, not {wrappers!r:.60}")
    for name, settings in wrappers.items():
        require_choice("a wrapper", name, WRAPPERS)
        if not (isinstance(settings, Mapping) or (may_remove and settings is None)):
            raise UsageError(f"the wrapper {name} takes a table of settings, such as {{}}, not {settings!r:.60}")
    return {name: wrappers[name] for name in WRAPPERS if name in wrappers}


@cache
def _parameters_of(name: str) -> dict[str, Parameter]:
    """Those after the env."""
    return dict(list(signature(WRAPPERS[name]).parameters.items())[1:])


def _plain(value: Any) -> Any:
    """For JSON, from NumPy's numbers and the containers of a config library."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence):
        return list(value)
    if not hasattr(value, "tolist"):
        raise TypeError(f"{value!r:.60} is not")
    return value.tolist()
