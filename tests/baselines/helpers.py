import random
from pathlib import Path

import pytest
import torch
import transformers

from rlvr_baselines import grpo, ppo
from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch
from rlvr_baselines.config_files import resolve
from rlvr_baselines.learner import Learner
from rlvr_baselines.network import Network
from rlvr_baselines.packing import laid_out, packed
from rlvr_baselines.planning.plan import without_a_gpu
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.sampler import sampling_of
from rlvr_baselines.sharding import whole
from rlvr_baselines.tally import Tally
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.rollout.policy import Reply, Tokens
from tests.helpers import ROOT, free_port, read_lines
from tests.tiny_model import END

TOY_RUN = {
    "env": "toy/Shout-v0",
    "steps": 4,
    "problems_per_step": 4,
    "group_size": 4,
    "max_tokens": 3,
    "learning_rate": 3e-3,
    "eval_every": 2,
    "eval_problems": 8,
    "save_every": 2,
    "engine": "transformers",
}
WITH_TOYS = {"RLVR_PLUGINS": "tests.toy_tasks", "PYTHONPATH": str(ROOT), "GLOO_SOCKET_IFNAME": "lo"}


def flags(**settings):
    return [word for name, value in settings.items() for word in ("--" + name.replace("_", "-"), str(value))]


def config(algorithm="grpo", **settings):
    return resolve({}, {"algorithm": algorithm, "env": "Maze", "model": "m"} | settings)


def episode(*turns, reward=0.0):
    """Each turn is (context ids, sampled ids), and perhaps the sampler's log-probabilities."""
    replies = [
        Reply("", sampled[-1] != END, tokens=Tokens(context, sampled, rest[0] if rest else [-4.0] * len(sampled), ""))
        for context, sampled, *rest in turns
    ]
    rewards = [0.0] * (len(turns) - 1) + [reward] * bool(turns)
    return Trajectory(0, None, 0, replies=replies, rewards=rewards, reward=reward)


def mixed_groups(rewrite_history=True):
    """Four groups of four, with shared prompts, twin replies, several turns, cut-off replies and equal rewards."""
    rng = random.Random(0)

    def ids(low, high):
        return [rng.randrange(6, 100) for _ in range(rng.randint(low, high))]

    def play(prompt, reward):
        turns, context = [], prompt
        for _ in range(rng.randint(1, 3)):
            turns.append((context, [*ids(1, 5), END]))
            context = (prompt if rewrite_history and rng.random() < 0.3 else context + turns[-1][1]) + ids(2, 4)
        if rng.random() < 0.2:
            turns[-1][1].pop()
        return episode(*turns, reward=reward)

    groups, opening = [], ids(5, 5)
    for rewards in ([1, 0, 0, 0], [1, 1, 1, 1], [0.5, 0, 1, 1], [0, 1, 0, 1]):
        prompt = opening + ids(2, 6)
        groups.append([play(prompt, float(reward)) for reward in rewards])
    groups[0][2] = groups[0][1]
    return groups


class RecordingSgd(torch.optim.SGD):
    """Keeps each step's gradient. Unlike Adam, it does not magnify rounding."""

    def __init__(self, groups, rate):
        super().__init__(groups, rate)
        self.gradients = []

    def step(self, closure=None):
        weights = [weight for group in self.param_groups for weight in group["params"]]
        pieces = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
        self.gradients.append(torch.cat([whole(piece).flatten() for piece in pieces]))
        super().step()


def learner_for(settings, rate=0.1):
    ranks, settings = Ranks(), without_a_gpu(settings, "transformers")
    learner = Learner(settings, Actor(settings, sampling_of(settings), ranks), ranks, Tally(ranks))
    groups = [{"params": group["params"], "name": group["name"]} for group in learner.optimizer.param_groups]
    learner.optimizer = RecordingSgd(groups, rate)
    return learner


def gradients(groups, algorithm="grpo", **settings):
    """Of every update on one batch."""
    settings = config(algorithm, max_grad_norm=1e9, **settings)
    learner = learner_for(settings)
    (ppo if algorithm == "ppo" else grpo).learn(settings, learner, Batch(groups, learner.ranks.device))
    return torch.stack(learner.optimizer.gradients)


def assert_same_direction_and_size(actual, expected, tolerance=1e-4):
    assert actual.shape == expected.shape
    assert expected.norm(dim=-1).min() > 0
    assert ((actual - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < tolerance


def two_processes():
    """Arguments of torchrun."""
    return "--nproc-per-node", 2, "--master-addr", "127.0.0.1", "--master-port", free_port()


def micro_batches(sequences, budget, sharing=True):
    return [laid_out(members, "cpu") for members in packed(sequences, budget, sharing)[0]]


def trainer_logprobs(model, sampling, batch, vision=None):
    found, network = torch.zeros(batch.size), Network(model, sampling, torch.float32, 64, vision)
    for micro in micro_batches(batch.sequences, 2048, network.sharing):
        found[micro.places] = network.score(micro).logprobs.detach()
    return found


def metrics(folder):
    return read_lines(Path(folder, "metrics.jsonl"))


def weights(folder):
    return torch.nn.utils.parameters_to_vector(transformers.AutoModelForCausalLM.from_pretrained(folder).parameters())


def assert_same_run(first, second, tolerance):
    assert read_lines(f"{first}/samples.jsonl") == read_lines(f"{second}/samples.jsonl")
    for one, other in zip(metrics(first), metrics(second), strict=True):
        for name in ("step", "accuracy", "groups_skipped", "eval_accuracy", "grad_norm", "entropy"):
            assert one.get(name, -1) == pytest.approx(other.get(name, -1), rel=tolerance, abs=0), name
    assert (weights(f"{first}/final") - weights(f"{second}/final")).abs().max() <= tolerance
