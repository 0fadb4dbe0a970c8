"""Check at every step that each engine sampled from the weights that are being trained."""

from dataclasses import replace
from statistics import fmean

import torch

from rlvr_baselines.batch import Batch
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.learner import Learner
from rlvr_envs.rollout.loop import Trajectory

_LARGEST_GAP_IN_FP32, _LARGEST_GAP = 0.02, 0.3
"""Between sampler and trainer, in mean log-probability. Rounding to bf16 gives a few hundredths."""
_ENOUGH_TOKENS, _MOST_TOKENS, _MOST_EPISODES = 32, 256, 8


def specimens(episodes: list[Trajectory]) -> list[Trajectory]:
    """The beginnings of a few episodes, which are quick to score."""
    chosen: list[Trajectory] = []
    tokens = 0
    for episode in episodes:
        if episode.replies and (first := episode.replies[0].tokens):
            start = replace(first, sampled=first.sampled[:_MOST_TOKENS], logprobs=first.logprobs[:_MOST_TOKENS])
            chosen.append(replace(episode, replies=[replace(episode.replies[0], tokens=start)], rewards=[0.0]))
            tokens += len(start.sampled)
        if tokens >= _ENOUGH_TOKENS or len(chosen) == _MOST_EPISODES:
            break
    return chosen


def worst_gap(learner: Learner, by_engine: list[list[Trajectory]]) -> float:
    """Of the engine that is furthest from the trainer. In a mean over all, one broken engine could hide."""
    batch = Batch(by_engine, learner.ranks.device)
    logprobs, _, _ = learner.survey(batch, batch.lengths > 0)
    gaps = (logprobs - batch.sampler_logprobs).abs().nan_to_num(torch.inf, torch.inf)
    sizes = [int(lengths.sum()) for lengths in batch.lengths.split([len(episodes) for episodes in by_engine])]
    return max((fmean(own.tolist()) for own in gaps.split(sizes) if len(own)), default=0.0)


def require_same_model(gap: float, step: int, is_fp32: bool) -> None:
    if gap > (_LARGEST_GAP_IN_FP32 if is_fp32 else _LARGEST_GAP):
        raise TrainingError(
            f"at step {step}, the sampler's log-probabilities differ from the trainer's by "
            f"{gap:.2f} on average, so they are not the same model; try --engine transformers"
        )
