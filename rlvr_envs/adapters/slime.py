"""slime: --custom-rm-path rlvr_envs.adapters.slime.reward, on rows of the openrlhf layout."""

import asyncio
from typing import Any

from rlvr_envs.adapters._rewards import Attempt, attempt_at, problem_in, results_for
from rlvr_verifiers.formats.final_text import without_end_tokens
from rlvr_verifiers.formats.reasoning import opened_by

__all__ = ["reward"]


async def reward(args: Any, sample: Any, **_: Any) -> Any:
    """Score a sample, or each of a list. With `--reward-key score`, a result is a mapping that has the metrics too."""
    samples = sample if isinstance(sample, list | tuple) else [sample]
    attempts = [attempt_in(getattr(each, "prompt", None), each.response, each.label) for each in samples]
    results = await asyncio.to_thread(results_for, attempts)
    as_mapping = getattr(args, "reward_key", None)
    rewards = [{"score": each.reward, **each.metrics()} if as_mapping else each.reward for each in results]
    return rewards if samples is sample else rewards[0]


def attempt_in(prompt: object, response: str, label: Any) -> Attempt:
    return attempt_at(problem_in(label), [opened_by(prompt) + without_end_tokens(response)])
