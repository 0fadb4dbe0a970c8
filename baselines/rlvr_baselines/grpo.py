"""GRPO. DAPO, Dr. GRPO, Lite PPO, GSPO, CISPO and the others are settings of this one loss."""

from functools import partial
from math import ceil

import torch

from rlvr_baselines.batch import Batch, Group, Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.learner import Learner
from rlvr_baselines.network import Scores
from rlvr_baselines.objective import clipped_loss, report, sampler_weights, sum_within, token_weights
from rlvr_baselines.run import Run
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.wrappers.base import paid_as_right


def train(run: Run) -> None:
    for _ in run.steps():
        # With `resample_rounds`, groups that teach nothing are replaced, as far as the rounds allow.
        groups = run.sample(wanted=has_signal if run.config.resample_rounds else None)
        if groups:
            with run.learning(groups) as batch:
                learn(run.config, run.learner, batch)


def has_signal(group: Group) -> bool:
    return len({episode.reward for episode in group}) > 1


def learn(config: Config, learner: Learner, batch: Batch) -> None:
    rewards = batch.floats(
        [[episode.reward - overlong(config, episode) for episode in group] for group in batch.groups]
    )
    if config.corrects_noise:
        verdicts = batch.floats([[paid_as_right(episode.info) for episode in group] for group in batch.groups])
        advantages = group_advantages(config, *denoised(config, rewards, verdicts)).flatten()
    else:
        advantages = group_advantages(config, rewards).flatten()
    masked = batch.floats([config.mask_cut_off and episode.cut_off for episode in batch.episodes]).bool()
    # Without a KL term, an episode with no advantage has no gradient, so it needs no forward pass either.
    useful = ~masked & ((advantages != 0) | (config.kl_coef > 0))
    learner.tally.mean("groups_trained", useful.view_as(rewards).any(1).sum())

    # With one update for each batch, the old policy is the current one, and its own pass can be saved.
    old = entropy = reference = None
    if config.epochs * config.minibatches > 1 or config.top_entropy < 1:
        old, entropy, _ = learner.survey(batch, useful)
    if config.kl_coef:
        reference, _, _ = learner.survey(batch, useful, reference=True)
    token_advantages = advantages[batch.episode_of]

    def loss(weights: Tensor, chosen: Tensor, scores: Scores, at: Tensor) -> Tensor:
        before = scores.logprobs.detach() if old is None else old[at]
        sampled, sequences = batch.sampler_logprobs[at], batch.sequence_of[at]
        losses, clipped = policy_losses(config, scores.logprobs, before, token_advantages[at], sequences)
        losses = losses * chosen[at] * sampler_weights(config, before, sampled, sequences)
        if reference is not None:
            divergence = kl_estimate(scores.logprobs, before, reference[at])
            losses = losses + config.kl_coef * divergence
            learner.tally.mean("kl", divergence)
        report(learner.tally, scores, before, sampled, clipped)
        return (losses * weights[at]).sum()

    for episodes in batch.minibatches(config.minibatches, config.epochs, learner.seed):
        chosen = (episodes & useful)[batch.episode_of]
        if config.top_entropy < 1:
            chosen = highest_entropy(entropy, chosen, config.top_entropy)
        weights = token_weights(config, batch, episodes, masked)
        learner.update(batch, episodes & useful, partial(loss, weights, chosen))


def overlong(config: Config, episode: Trajectory) -> float:
    """DAPO's soft penalty, by the episode's longest reply."""
    if not config.overlong_share:
        return 0.0
    longest = max((len(reply.tokens.sampled) for reply in episode.replies if reply.tokens), default=0)
    return max(0.0, 1 - (config.max_tokens - longest) / (config.overlong_share * config.max_tokens))


def denoised(config: Config, rewards: Tensor, verdicts: Tensor) -> tuple[Tensor, Tensor]:
    """Unbiased estimates of the true rewards, and of the variance that the noise gives to each of them."""
    paid_wrongly, missed = config.known_false_positives, config.known_false_negatives
    signal = 1 - paid_wrongly - missed
    right = (verdicts - paid_wrongly) / signal
    variance = (right * missed * (1 - missed) + (1 - right) * paid_wrongly * (1 - paid_wrongly)) / signal**2
    return rewards + (right - verdicts), variance


def group_advantages(config: Config, rewards: Tensor, noise: Tensor | None = None) -> Tensor:
    """`rewards` has a row for each group. Their `noise` is taken out of the spread, or it would undo `denoised`."""
    if config.advantage == "signed":
        advantages = 2 * rewards - 1
    else:
        # Measured from the first reward, so that equal rewards give exactly 0.
        offsets = rewards - rewards[:, :1]
        advantages = offsets - offsets.mean(1, keepdim=True)
    if config.advantage_scale != "none":
        spread = rewards.std(1, keepdim=True) if config.advantage_scale == "group" else rewards.std()
        if noise is not None:
            size = rewards.shape[1] if config.advantage_scale == "group" else rewards.numel()
            added = noise.mean(1, keepdim=True) if config.advantage_scale == "group" else noise.mean()
            # The estimate can fall below 0. True verdicts that differ at all have a variance of at least 1 / size.
            spread = (spread**2 - added).clamp(min=1 / size).sqrt()
        advantages = advantages / (spread + 1e-4)
    return advantages * torch.where(advantages > 0, config.positive_weight, config.negative_weight)


def policy_losses(
    config: Config, logprobs: Tensor, old: Tensor, advantages: Tensor, sequences: Tensor
) -> tuple[Tensor, Tensor]:
    """Each token's loss, and whether it was clipped."""
    log_ratio = logprobs - old
    if config.ratio == "sequence":
        log_ratio = sum_within(log_ratio, sequences) / sum_within(torch.ones_like(old), sequences)
    ratio = log_ratio.exp()
    if config.clipping == "objective":
        return clipped_loss(config, ratio, advantages)
    weight = ratio.detach().clamp(1 - config.clip_low, 1 + config.clip_high)
    return -weight * advantages * logprobs, weight != ratio


def kl_estimate(logprobs: Tensor, old: Tensor, reference: Tensor) -> Tensor:
    """The k3 estimate. The ratio makes its gradient that of KL(policy, reference)."""
    gap = reference - logprobs
    return (gap.exp() - gap - 1) * (logprobs - old).exp()


def highest_entropy(entropy: Tensor, among: Tensor, share: float) -> Tensor:
    candidates = entropy[among].sort(descending=True).values
    return among & (entropy >= candidates[ceil(share * len(candidates)) - 1]) if len(candidates) else among
