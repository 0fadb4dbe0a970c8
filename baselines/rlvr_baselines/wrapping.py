"""The wrappers that a run gives its problems."""

from typing import Any

from rlvr_baselines.config import Config
from rlvr_envs.core.problem import Problem, wrappers_of
from rlvr_envs.util.terminal import warn
from rlvr_envs.wrappers.stack import with_wrappers
from rlvr_verifiers.errors import UsageError

Wrappers = dict[str, dict[str, Any] | None]
NOT_IN_VALIDATION: Wrappers = dict.fromkeys(("hints", "retry", "noisy", "random", "inverted"))
"""Validation gets no help and no false rewards, even from the wrappers that stored problems carry."""
_SET_BY_THE_RUN = ("seed", "count_tokens", "training_step")


def wrappers_at(config: Config, steps_done: int, default_unit: str = "tokens") -> Wrappers:
    """The run's own, with what the run supplies."""
    wrappers: Wrappers = dict(config.wrappers)
    if config.reward == "random":
        wrappers["random"] = {}
    if (length := config.wrappers.get("length")) is not None:
        tokenizer = {} if length.get("unit", default_unit) == "characters" else {"tokenizer": config.model}
        wrappers["length"] = tokenizer | length | {"training_step": steps_done}
    return wrappers


def check_wrappers(config: Config, examples: list[Problem]) -> None:
    """So that a bad one fails before the model loads."""
    for name, settings in config.wrappers.items():
        if taken := [key for key in _SET_BY_THE_RUN if key in settings]:
            raise UsageError(f"the run itself sets {taken[0]} for the wrapper {name}")
    wrappers = wrappers_at(config, 0, default_unit="characters")  # Counting tokens would load the model's files.
    for problem in examples:
        config.check_with(wrappers_of(with_wrappers(problem, wrappers)).keys())
    if (config.hint_retries or "hints" in config.wrappers) and (
        bare := {each.env_id for each in examples} - {each.env_id for each in examples if each.worked_steps}
    ):
        warn(f"No hints can be given for {', '.join(sorted(bare))}: there are no worked steps.")
