"""Check at every step that each engine sampled from the weights that are being trained."""

from dataclasses import replace
from itertools import accumulate
from statistics import fmean

import torch

from rlvr_baselines.batch import Batch
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.learner import Learner
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.rollout.policy import Tokens

_LARGEST_GAP_IN_FP32, _LARGEST_GAP = 0.02, 0.3
"""Between sampler and trainer, in mean log-probability. Rounding to bf16 gives a few hundredths."""
_TOKENS_OF_A_REPLY, _QUICK_TOKENS, _QUICK_EPISODES = 256, 32, 8


def checked_gap(learner: Learner, by_engine: list[list[Trajectory]], is_fp32: bool) -> float:
    """A few replies are scored. One token can be far off by chance, so all are scored before the run is stopped."""
    # An engine can be right about text and wrong about images.
    kinds = [
        [episode for episode in episodes if episode.replies and _has_an_image(episode) == image]
        for episodes in by_engine
        for image in (False, True)
    ]
    gap = worst_gap(learner, [_a_few(episodes) for episodes in kinds])
    if gap > _largest_gap(is_fp32):
        gap = worst_gap(learner, kinds)
    require_same_model(gap, learner.step, is_fp32)
    return gap


def worst_gap(learner: Learner, by_engine: list[list[Trajectory]]) -> float:
    """Of the engine that is furthest from the trainer. In a mean over all, one broken engine could hide."""
    batch = Batch([list(map(_beginning, episodes)) for episodes in by_engine], learner.ranks.device)
    logprobs, _, _ = learner.survey(batch, batch.lengths > 0)
    gaps = (logprobs - batch.sampler_logprobs).abs().nan_to_num(torch.inf, torch.inf)
    sizes = [int(lengths.sum()) for lengths in batch.lengths.split([len(episodes) for episodes in by_engine])]
    return max((fmean(own.tolist()) for own in gaps.split(sizes) if len(own)), default=0.0)


def require_same_model(gap: float, step: int, is_fp32: bool) -> None:
    if gap > _largest_gap(is_fp32):
        raise TrainingError(
            f"at step {step}, the sampler's log-probabilities differ from the trainer's by "
            f"{gap:.2f} on average, so they are not the same model; try --engine transformers"
        )


def _largest_gap(is_fp32: bool) -> float:
    return _LARGEST_GAP_IN_FP32 if is_fp32 else _LARGEST_GAP


def _first_turn(episode: Trajectory) -> Tokens:
    tokens = episode.replies[0].tokens
    assert tokens is not None
    return tokens


def _has_an_image(episode: Trajectory) -> bool:
    return _first_turn(episode).pictures is not None


def _a_few(episodes: list[Trajectory]) -> list[Trajectory]:
    """The first ones, which share a prompt and so are quick to score."""
    totals = accumulate(len(_first_turn(episode).sampled) for episode in episodes[:_QUICK_EPISODES])
    return episodes[: next((at + 1 for at, total in enumerate(totals) if total >= _QUICK_TOKENS), _QUICK_EPISODES)]


def _beginning(episode: Trajectory) -> Trajectory:
    turn = _first_turn(episode)
    start = replace(turn, sampled=turn.sampled[:_TOKENS_OF_A_REPLY], logprobs=turn.logprobs[:_TOKENS_OF_A_REPLY])
    return replace(episode, replies=[replace(episode.replies[0], tokens=start)], rewards=[0.0])
