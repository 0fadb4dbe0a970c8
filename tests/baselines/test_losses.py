"""Each advantage and loss, against numbers worked out on paper."""

from math import sqrt

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from rlvr_baselines import grpo, objective, ppo
from rlvr_baselines.batch import Batch
from tests.baselines.helpers import config, episode

T = torch.tensor
REWARDS = T([[1.0, 0, 0, 0], [1, 1, 1, 1]])


@pytest.mark.parametrize(
    ("algorithm", "settings", "first", "second"),
    [
        ("grpo", {}, [1.5, -0.5, -0.5, -0.5], 0),  # The mean is 1/4, and the deviation 1/2.
        ("dr-grpo", {}, [0.75, -0.25, -0.25, -0.25], 0),
        ("lite-ppo", {}, [x / sqrt(15 / 56) for x in (0.75, -0.25, -0.25, -0.25)], 0),
        ("w-reinforce", {}, [0.1, -1, -1, -1], 0.1),
        ("dr-grpo", {"negative_weight": 2}, [0.75, -0.5, -0.5, -0.5], 0),
    ],
)
def test_group_advantages(algorithm, settings, first, second):
    advantages = grpo.group_advantages(config(algorithm, **settings), REWARDS)
    assert advantages.flatten().tolist() == approx([*first, *[second] * 4], rel=1e-3)


@given(st.floats(-2, 2), st.integers(2, 17))
def test_equal_rewards_give_exactly_no_advantage(reward, size):
    assert not grpo.group_advantages(config(), torch.full((1, size), reward)).any()


def losses_and_slopes(settings, ratios, advantages, sequences):
    old = torch.full((len(ratios),), -1.0)
    logprobs = (old + T(ratios).log()).requires_grad_()
    losses, clipped = grpo.policy_losses(settings, logprobs, old, T(advantages), T(sequences))
    losses.sum().backward()
    return losses.tolist(), logprobs.grad.tolist(), clipped.tolist()


def test_the_clip_stops_only_moves_that_have_gone_far_enough():
    losses, slopes, clipped = losses_and_slopes(config(), [1.25, 1.25, 0.5, 0.5], [2.0, -2, 2, -2], [0, 1, 2, 3])
    assert (losses, slopes) == (approx([-2.4, 2.5, -1, 1.6]), approx([0, 2.5, -1, 0]))
    assert clipped == [True, False, False, True]


def test_dapo_clips_higher():
    losses, slopes, _ = losses_and_slopes(config("dapo"), [1.25, 1.3, 0.75], [1.0, 1, -1], [0, 1, 2])
    assert (losses, slopes) == (approx([-1.25, -1.28, 0.8]), approx([-1.25, 0, 0]))


def test_gspo_clips_the_geometric_mean_of_a_sequence():
    losses, slopes, _ = losses_and_slopes(config("gspo"), [4, 0.25, 4, 1], [1.0, 1, 1, 1], [3, 3, 5, 5])
    assert (losses, slopes) == (approx([-1, -1, -1.0004, -1.0004]), approx([-1, -1, 0, 0]))


def test_cispo_caps_the_weight_and_keeps_the_gradient():
    _, slopes, clipped = losses_and_slopes(config("cispo"), [9, 2, 0.1], [1.0, 1, -1], [0, 1, 2])
    assert (slopes, clipped) == (approx([-5, -2, 0.1]), [True, False, False])


def test_the_kl_estimate_has_the_mean_and_the_gradient_of_the_true_kl():
    logits, reference = T([0.3, -1.0, 0.5], requires_grad=True), T([0.2, 0.7, 0.1]).log()
    logprobs = logits.log_softmax(0)
    true = (logprobs.exp() * (logprobs - reference)).sum()
    expected = (logprobs.exp().detach() * grpo.kl_estimate(logprobs, logprobs.detach(), reference)).sum()
    assert expected.item() == approx(true.item())
    assert torch.allclose(*(torch.autograd.grad(kl, logits, retain_graph=True)[0] for kl in (expected, true)))


@pytest.mark.parametrize(
    ("correction", "weights"), [("token", [1.5, 0.5, 2]), ("sequence", [0.75, 0.75, 2]), ("none", [1, 1, 1])]
)
def test_sampler_weights(correction, weights):
    old, sampled = T([0.3, 0.1, 0.9]).log(), T([0.2, 0.2, 0.1]).log()
    found = objective.sampler_weights(config(sampler_correction=correction), old, sampled, T([0, 0, 1]))
    assert found.tolist() == approx(weights)


@pytest.mark.parametrize(
    ("average", "whole", "first_masked"),
    [
        ("episode", [1 / 2, 1 / 6, 1 / 6, 1 / 6], [0, 1 / 6, 1 / 6, 1 / 6]),
        ("token", [1 / 4] * 4, [0, 1 / 3, 1 / 3, 1 / 3]),
        ("constant", [1 / 20] * 4, [0, 1 / 20, 1 / 20, 1 / 20]),
    ],
)
def test_token_weights(average, whole, first_masked):
    batch = Batch([[episode(([9], [1])), episode(([9], [1, 2, 3]))], [episode(([8], [1, 2]))]])
    settings, first_group = config(loss_average=average, max_tokens=10), T([True, True, False])
    assert objective.token_weights(settings, batch, first_group).tolist() == approx([*whole, 0, 0])
    masked = objective.token_weights(settings, batch, first_group, T([True, False, False]))
    assert masked.tolist() == approx([*first_masked, 0, 0])


@pytest.mark.parametrize(("length", "penalty"), [(1, 0), (16, 0), (17, 0.25), (20, 1)])
def test_the_overlong_penalty(length, penalty):
    assert grpo.overlong(config("dapo", max_tokens=20), episode(([9], [1] * length))) == approx(penalty)


def test_the_top_fifth_by_entropy_is_taken_among_trained_tokens():
    entropy, among = T([9.0, 1, 7, 2, 3, 8, 4, 5, 6, 0, 0.5]), torch.arange(11) > 0
    assert grpo.highest_entropy(entropy, among, 0.2).nonzero().flatten().tolist() == [2, 5]
    assert not grpo.highest_entropy(entropy, among & False, 0.2).any()


def test_gae_steps_over_the_envs_tokens_and_stops_at_an_episodes_end():
    two_turns = episode(([9, 9], [1, 2]), ([9, 9, 1, 2, 8, 8, 8], [3]))
    two_turns.rewards = [0.5, 1.0]
    batch = Batch([[two_turns, episode(([9], [1]), reward=2.0)]])
    assert batch.token_rewards.tolist() == [0, 0.5, 1, 2]
    advantages = ppo.gae(batch.token_rewards, T([0.2, 0.4, 0.6, 0.5]), batch.episode_of, gamma=0.5, gae_lambda=0.5)
    # The errors are 0 + 0.2 - 0.2, 0.5 + 0.3 - 0.4 and 1 - 0.6. Each adds a quarter of the next advantage.
    assert advantages.tolist() == approx([0.125, 0.5, 0.4, 1.5])


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=1, max_size=8))
def test_undiscounted_gae_is_the_reward_to_come_minus_the_value(steps):
    rewards, values = T(steps).T
    advantages = ppo.gae(rewards, values, torch.zeros(len(steps)), 1, 1)
    assert advantages.tolist() == approx([float(rewards[t:].sum() - values[t]) for t in range(len(steps))], abs=1e-5)


def test_whitening():
    assert ppo.whitened(T([1.0, 1, 5, 5])).tolist() == approx([-1, -1, 1, 1], rel=1e-3)
    assert ppo.whitened(T([3.0])).tolist() == [0]


def test_a_value_gains_nothing_beyond_the_clip():
    values = T([0.5, -0.5, 0.1], requires_grad=True)
    losses = ppo.value_losses(values, old=torch.zeros(3), returns=torch.ones(3), clip=0.2)
    losses.sum().backward()
    assert (losses.tolist(), values.grad.tolist()) == (approx([0.32, 1.125, 0.405]), approx([0, -1.5, -0.9]))
    assert ppo.value_losses(values, torch.zeros(3), torch.ones(3), clip=0)[0].item() == approx(0.125)
