"""PPO, with a value head on the policy's last hidden state."""

from functools import partial

import torch

from rlvr_baselines.batch import Batch, Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.learner import Learner
from rlvr_baselines.network import Scores
from rlvr_baselines.objective import clipped_loss, report, sampler_weights, token_weights
from rlvr_baselines.run import Run


def train(run: Run) -> None:
    for step in run.steps():
        with run.learning(run.sample()) as batch:
            learn(run.config, run.learner, batch, warming_up=step <= run.config.critic_warmup_steps)


def learn(config: Config, learner: Learner, batch: Batch, warming_up: bool = False) -> None:
    playable = batch.lengths > 0
    learner.tally.mean("groups_trained", len(batch.groups))
    old, _, old_values = learner.survey(batch, playable)
    rewards = batch.token_rewards
    if config.kl_coef:
        divergence = old - learner.survey(batch, playable, reference=True)[0]
        rewards = rewards - config.kl_coef * divergence
        learner.tally.mean("kl", divergence)
    advantages = gae(rewards, old_values, batch.episode_of, config.gamma, config.gae_lambda)
    returns = advantages + old_values
    if config.whiten_advantages:
        advantages = whitened(advantages)

    def loss(weights: Tensor, scores: Scores, at: Tensor) -> Tensor:
        sampled = batch.sampler_logprobs[at]
        losses, clipped = clipped_loss(config, (scores.logprobs - old[at]).exp(), advantages[at])
        losses = losses * sampler_weights(config, old[at], sampled, batch.sequence_of[at])
        errors = value_losses(learner.values(scores.hidden), old_values[at], returns[at], config.value_clip)
        report(learner.tally, scores, old[at], sampled, clipped)
        learner.tally.mean("value_loss", errors)
        return ((losses + config.value_coef * errors) * weights[at]).sum()

    for episodes in batch.minibatches(config.minibatches, config.epochs, learner.seed):
        learner.update(batch, episodes, partial(loss, token_weights(config, batch, episodes)), policy=not warming_up)


def gae(rewards: Tensor, values: Tensor, episode_of: Tensor, gamma: float, gae_lambda: float) -> Tensor:
    """The env's tokens have no entry, so a reply's last token is followed by the next reply's first.

    A truncated episode has been judged too, so no value is carried past any ending.
    """
    advantages = []
    later_episode, next_value, running = None, 0.0, 0.0
    for reward, value, episode in zip(*(t.flip(0).tolist() for t in (rewards, values, episode_of)), strict=True):
        if episode != later_episode:
            later_episode, next_value, running = episode, 0.0, 0.0
        running = reward + gamma * next_value - value + gamma * gae_lambda * running
        advantages.append(running)
        next_value = value
    return values.new_tensor(advantages[::-1])


def whitened(advantages: Tensor) -> Tensor:
    return (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-4)


def value_losses(values: Tensor, old: Tensor, returns: Tensor, clip: float) -> Tensor:
    near_old = old + (values - old).clamp(-clip, clip) if clip else values
    return 0.5 * torch.maximum((values - returns) ** 2, (near_old - returns) ** 2)
