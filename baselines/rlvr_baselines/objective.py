"""The parts of the loss that GRPO and PPO share. Tensors have one entry for each sampled token."""

import torch

from rlvr_baselines.batch import Batch, Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.network import Scores
from rlvr_baselines.tally import Tally


def token_weights(config: Config, batch: Batch, episodes: Tensor, masked: Tensor | None = None) -> Tensor:
    """What each token's loss counts for in the update on `episodes`. Fixed before the batch is split."""
    lengths = batch.lengths * (episodes if masked is None else episodes & ~masked)
    if config.loss_average == "episode":
        divisors = lengths * episodes.sum()
    elif config.loss_average == "token":
        divisors = lengths.sum()
    else:
        divisors = config.max_tokens * episodes.sum()
    return ((lengths > 0) / divisors.clamp(min=1))[batch.episode_of]


def clipped_loss(config: Config, ratio: Tensor, advantages: Tensor) -> tuple[Tensor, Tensor]:
    """PPO's pessimistic objective, negated, and where the clip applied."""
    plain, clipped = -ratio * advantages, -ratio.clamp(1 - config.clip_low, 1 + config.clip_high) * advantages
    return torch.maximum(plain, clipped), clipped > plain


def sampler_weights(config: Config, old: Tensor, sampled: Tensor, sequences: Tensor) -> Tensor:
    """Truncated importance weights, since the engine's arithmetic differs a little from the trainer's."""
    if config.sampler_correction == "none":
        return torch.ones_like(old)
    gap = old - sampled if config.sampler_correction == "token" else sum_within(old - sampled, sequences)
    return gap.exp().clamp(max=config.sampler_correction_cap)


def sum_within(values: Tensor, sequences: Tensor) -> Tensor:
    """For each token, the sum over its sequence."""
    return values.new_zeros(int(sequences.max()) + 1).index_add(0, sequences, values)[sequences]


def report(tally: Tally, scores: Scores, old: Tensor, sampled: Tensor, clipped: Tensor) -> None:
    tally.mean("entropy", scores.entropy)
    tally.mean("sampler_gap", (old - sampled).abs())
    tally.mean("clipped", clipped)
