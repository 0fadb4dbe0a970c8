"""OpenRLHF. It loads Python files by path: this one serves as --reward.remote_url and as --train.agent_func_path."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rlvr_envs.adapters._rewards import Attempt, attempt_at, problem_in, results_for
from rlvr_envs.adapters._templates import reply_within
from rlvr_envs.episodes.result import Result
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import RlvrError, UsageError
from rlvr_verifiers.formats.reasoning import opened_by
from rlvr_verifiers.loading import lazy_exports

if TYPE_CHECKING:
    from rlvr_envs.adapters.subclasses.openrlhf import AgentExecutor
else:
    __getattr__, __dir__ = lazy_exports(globals(), {"rlvr_envs.adapters.subclasses.openrlhf": ["AgentExecutor"]})

__all__ = ["PATH", "AgentExecutor", "reward_func"]
PATH = __file__
"""The file to give as --reward.remote_url, or as --train.agent_func_path for problems of several turns."""


def reward_func(queries: Sequence[str], prompts: Sequence[str], labels: Sequence[str], **_: Any) -> dict[str, Any]:
    """Score single-turn replies. Each query is a prompt with its reply, and each label is a stored problem."""
    import torch

    try:
        columns = columns_of(results_for(attempts_in(queries, prompts, labels)))
    except RlvrError as error:
        warn(f"No reward can be given: {error}")  # OpenRLHF hides the exception, and fails later on something else.
        raise
    logs = {name: torch.tensor(values) for name, values in columns.pop("extra_logs").items()}
    return {name: torch.tensor(values) for name, values in columns.items()} | {"extra_logs": logs}


def attempts_in(queries: Sequence[str], prompts: Sequence[str], labels: Sequence[str]) -> list[Attempt]:
    if not len(queries) == len(prompts) == len(labels):
        raise UsageError("give as many queries as prompts and labels")
    return [
        attempt_at(problem_in(label), [opened_by(prompt) + reply_within(query, prompt)])
        for query, prompt, label in zip(queries, prompts, labels, strict=True)
    ]


def columns_of(results: Sequence[Result]) -> dict[str, Any]:
    """Its dynamic filtering reads `scores`, which must lie from 0 to 1, so they are the accuracy."""
    metrics = [result.metrics() for result in results]
    return {
        "rewards": [result.reward for result in results],
        "scores": [float(result.correct) for result in results],
        "extra_logs": {name: [each[name] for each in metrics] for name in (metrics[0] if metrics else ())},
    }
