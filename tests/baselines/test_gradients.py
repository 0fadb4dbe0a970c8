"""Whole updates on a real model: against TRL, against a plain loop, and however the batch is split."""

import sys

import pytest
import torch
from torch.distributed.tensor import DTensor

from rlvr_baselines import grpo, ppo
from rlvr_baselines.batch import Batch
from rlvr_baselines.packing import packed
from rlvr_baselines.recipes import RECIPES
from tests.baselines.helpers import (
    WITH_TOYS,
    RecordingSgd,
    assert_same_direction_and_size,
    config,
    episode,
    gradients,
    learner_for,
    mixed_groups,
    two_processes,
)
from tests.tiny_model import plain_logprobs, save_tiny_model, tiny_model, tiny_tokenizer


def trl_gradients(groups, folder, **settings):
    """A real GRPOTrainer takes two steps on these episodes, with its own advantages."""
    import datasets
    import trl

    def in_order(prompts):
        return [groups[int(prompt)][index % 4] for index, prompt in enumerate(prompts)]

    def rollout(prompts, trainer):
        result = {"prompt_ids": [], "completion_ids": [], "env_mask": [], "logprobs": None}
        for played in in_order(prompts):
            turns = [reply.tokens for reply in played.replies]
            start, whole = len(turns[0].context), turns[-1].context + turns[-1].sampled
            sampled = {len(turn.context) + offset for turn in turns for offset in range(len(turn.sampled))}
            result["prompt_ids"].append(whole[:start])
            result["completion_ids"].append(whole[start:])
            result["env_mask"].append([int(place in sampled) for place in range(start, len(whole))])
        return result

    def reward(prompts, **_):
        return [played.reward for played in in_order(prompts)]

    fixed = {"num_generations": 4, "per_device_train_batch_size": 16, "num_iterations": 2, "max_steps": 2}
    plain = {"use_cpu": True, "bf16": False, "max_grad_norm": 0, "lr_scheduler_type": "constant", "save_strategy": "no"}
    model = tiny_model()
    model.config._name_or_path = settings.pop("model")
    optimizer = RecordingSgd(model.parameters(), 0.1)
    trl.GRPOTrainer(
        model,
        reward,
        trl.GRPOConfig(str(folder), report_to=[], max_completion_length=30, **fixed, **plain, **settings),
        datasets.Dataset.from_dict({"prompt": ["0", "1", "2", "3"]}),
        processing_class=tiny_tokenizer(),
        rollout_func=rollout,
        optimizers=(optimizer, None),
    ).train()
    return torch.stack(optimizer.gradients)


@pytest.mark.parametrize(
    ("algorithm", "ours", "theirs"),
    [
        ("grpo", {}, {"loss_type": "grpo"}),
        ("grpo", {"kl_coef": 0.5, "temperature": 0.7}, {"loss_type": "grpo", "beta": 0.5, "temperature": 0.7}),
        ("dapo", {"overlong_share": 0}, {"loss_type": "dapo", "epsilon_high": 0.28}),
        (
            "dr-grpo",
            {"mask_cut_off": True},
            {"loss_type": "dr_grpo", "scale_rewards": "none", "mask_truncated_completions": True},
        ),
        ("lite-ppo", {}, {"loss_type": "dapo", "scale_rewards": "batch"}),
        (
            "gspo",
            {},
            {"loss_type": "grpo", "importance_sampling_level": "sequence", "epsilon": 3e-4, "epsilon_high": 4e-4},
        ),
        ("cispo", {"clip_high": 0.1}, {"loss_type": "cispo", "epsilon_high": 1.1}),
    ],
)
@pytest.mark.filterwarnings("ignore:You are using 'rollout_func'")
@pytest.mark.trl
def test_the_gradient_is_trls(tiny, tmp_path, algorithm, ours, theirs):
    groups = mixed_groups(rewrite_history=False)
    shared = {"model": tiny, "epochs": 2, "minibatches": 1, "sampler_correction": "none", "max_tokens": 30}
    found, expected = (
        gradients(groups, algorithm, **shared, **ours),
        trl_gradients(groups, tmp_path, model=tiny, **theirs),
    )
    assert len(found) == 2
    assert (found - expected).norm() < 1e-4 * expected.norm()


def test_ppos_gradient_is_that_of_a_plain_loop(tiny):
    groups, model = mixed_groups(), tiny_model()
    logprobs, returns = [], []
    for played in (played for group in groups for played in group):
        for turn in (reply.tokens for reply in played.replies):
            logprobs += plain_logprobs(model, turn.context + turn.sampled)[-len(turn.sampled) :]
            returns += [played.reward] * len(turn.sampled)
    logprobs, returns = torch.stack(logprobs), torch.tensor(returns)
    # The values start at 0, so each advantage is the episode's reward, whitened.
    advantages = (returns - returns.mean()) / (returns.std(correction=0) + 1e-4)
    correction = (logprobs.detach() + 4).exp().clamp(max=2)
    (-correction * advantages * logprobs).mean().backward()
    [found] = gradients(groups, "ppo", model=tiny, minibatches=1)
    assert_same_direction_and_size(found[:-65], torch.cat([weight.grad.flatten() for weight in model.parameters()]))
    assert found[-1].item() == pytest.approx(-0.5 * returns.mean().item())  # The value head's bias.


SPLIT_CASES = [
    *((algorithm, {}) for algorithm in RECIPES),
    ("grpo", {"kl_coef": 0.1, "sampler_correction": "sequence", "top_p": 0.9, "mask_cut_off": True}),
    ("ppo", {"kl_coef": 0.1, "gae_lambda": 0.9}),
    ("grpo", {"lora_rank": 4, "kl_coef": 0.1}),
]


def split_case(model, algorithm, settings, **split):
    return gradients(mixed_groups(), algorithm, model=model, epochs=2, minibatches=2, **settings, **split)


@pytest.mark.parametrize(("algorithm", "settings"), SPLIT_CASES)
def test_micro_batches_chunks_and_recomputing_leave_the_gradient_alone(tiny, algorithm, settings):
    whole = split_case(tiny, algorithm, settings)
    for split in (
        {"micro_batch_tokens": 1},
        {"micro_batch_tokens": 40, "logit_chunk_tokens": 3, "gradient_checkpointing": True},
    ):
        assert (split_case(tiny, algorithm, settings, **split) - whole).norm() < 1e-4 * whole.norm()


def run_in_two_processes(fresh_python, tmp_path, *arguments):
    result = fresh_python("-m", "torch.distributed.run", *two_processes(), "-m", __name__, *arguments, **WITH_TOYS)
    assert result.returncode == 0, result.stderr
    first, second = (torch.load(tmp_path / f"{rank}.pt") for rank in (0, 1))
    assert all(torch.equal(first[name], second[name]) for name in first)
    return first


def lopsided_groups():
    """One long episode is the first process's whole share, and the second has many short ones."""
    short = [episode(([50, 51], [60 + at, 7]), reward=at % 2) for at in range(7)]
    return [[episode(([6] * 30, [7, 8]), reward=1.0), *short]]


def two_process_cases(model, experts, sharding):
    """By name, the gradients of every update."""
    split = {"sharding": sharding, "micro_batch_tokens": 40, "gradient_checkpointing": sharding == "fsdp"}
    found = {str(case): split_case(model, *case, **split) for case in SPLIT_CASES}
    one_at_a_time = {"model": model, "sharding": sharding, "micro_batch_tokens": 1, "epochs": 2}
    lone = [[episode(([6, 7], [8, 9]), reward=1.0)]]
    return found | {
        "unequal passes": gradients(lopsided_groups(), **one_at_a_time),
        "unequal passes with ppo": gradients(lopsided_groups(), "ppo", kl_coef=0.1, **one_at_a_time),
        "a process with no work": gradients(lone, "w-reinforce", **one_at_a_time),
        "experts and tied weights": gradients(lopsided_groups(), **one_at_a_time | {"model": experts}),
        "bf16": gradients(mixed_groups(), model=model, sharding=sharding, precision="bf16"),
        "bf16 with lora": gradients(mixed_groups(), model=model, sharding=sharding, precision="bf16", lora_rank=4),
    }


@pytest.mark.distributed
def test_two_processes_give_the_gradient_of_one_sharded_or_not(tiny, fresh_python, tmp_path):
    experts = save_tiny_model(tmp_path / "experts", kind="mixtral", num_local_experts=5, tie_word_embeddings=True)
    assert [len(share) for share in packed(Batch(lopsided_groups()).sequences, 1, True, 2)] == [1, 7]
    found = run_in_two_processes(fresh_python, tmp_path, tiny, experts)
    for name, expected in two_process_cases(tiny, experts, "none").items():
        for sharding in ("none", "fsdp"):
            tolerance = 0.05 if "bf16" in name else 1e-4
            assert (found[sharding, name] - expected).norm() < tolerance * expected.norm(), (sharding, name)


def test_groups_with_no_advantage_are_not_computed(tiny):
    def computed(groups, **settings):
        learner = learner_for(settings := config(model=tiny, **settings))
        grpo.learn(settings, learner, Batch(groups))
        return learner.tally.take().get("computed_tokens", 0)

    varied, level, *_ = mixed_groups()
    assert computed([level]) == 0 < computed([level], kl_coef=0.1)
    assert computed([varied, level]) == computed([varied])


def test_only_the_critic_learns_while_it_warms_up(tiny):
    learner = learner_for(settings := config("ppo", model=tiny))
    ppo.learn(settings, learner, Batch(mixed_groups()), warming_up=True)
    assert all(map(torch.equal, learner.actor.model.parameters(), tiny_model().parameters()))
    assert learner.value_head.bias.item() > 0


def test_layers_are_recomputed_and_dropout_stays_off(tmp_path):
    model = save_tiny_model(tmp_path, kind="opt", dropout=0.5, attention_dropout=0.5, ffn_dim=64)
    found, calls = [], []
    for recompute in (False, True):
        learner = learner_for(settings := config(model=model, gradient_checkpointing=recompute))
        layer = learner.actor.model.model.decoder.layers[0]
        layer.fc1.register_forward_hook(lambda *_, recompute=recompute: calls.append(recompute))
        grpo.learn(settings, learner, Batch(mixed_groups()))
        found.append(learner.optimizer.gradients[0])
    assert calls.count(True) == 2 * calls.count(False)
    assert_same_direction_and_size(*found)


def test_a_sequence_that_outgrows_the_plan_recomputes(tiny):
    def passes(prompt_tokens):
        learner, calls = learner_for(settings := config("w-reinforce", model=tiny, max_tokens=2)), []
        learner.actor.model.model.layers[0].mlp.up_proj.register_forward_hook(lambda *_: calls.append(1))
        grpo.learn(settings, learner, Batch([[episode(([7] * prompt_tokens, [8, 9]))]]))
        return len(calls)

    assert (passes(2000), passes(2100)) == (1, 2)


def test_bf16_gives_nearly_the_gradient_of_fp32(tiny):
    exact, rounded = (gradients(mixed_groups(), model=tiny, precision=precision) for precision in ("fp32", "bf16"))
    assert 0 < (rounded - exact).norm() < 0.05 * exact.norm()


if __name__ == "__main__":
    results = {
        (sharding, name): gradient
        for sharding in ("none", "fsdp")
        for name, gradient in two_process_cases(*sys.argv[1:], sharding).items()
    }
    assert isinstance(learner_for(config(model=sys.argv[1], sharding="fsdp")).actor.parameters()[0], DTensor)
    torch.save(results, f"{torch.distributed.get_rank()}.pt")
