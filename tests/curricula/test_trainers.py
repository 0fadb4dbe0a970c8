"""Curricula and wrappers in our trainers and in TRL's, on a tiny model."""

import json
import os
import re
import tomllib
from itertools import product
from math import prod
from pathlib import Path

import pytest
import torch

from rlvr_baselines import grpo, train
from rlvr_baselines.problems import Problems
from rlvr_baselines.sampler import Sampler
from rlvr_baselines.wrapping import check_wrappers
from rlvr_envs import Curriculum, RlvrError
from rlvr_envs.adapters import trl
from tests.baselines.helpers import (
    TOY_RUN,
    assert_same_direction_and_size,
    assert_same_run,
    config,
    flags,
    gradients,
    metrics,
    mixed_groups,
    two_processes,
)
from tests.curricula.toy_hints import register_toy
from tests.helpers import ROOT, assert_one_line_error, read_lines

SHOUT, STEPS = "toy/Shout-v0", "toy/ShoutWithSteps-v0"
WORKERS = {
    "RLVR_PLUGINS": "tests.toy_tasks,tests.curricula.toy_hints",
    "PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]),
    "GLOO_SOCKET_IFNAME": "lo",
}
EASILY_PASSED = {"min_groups": 1, "pass_accuracy": 0.2}


@pytest.fixture(autouse=True)
def in_an_empty_folder_with_toys(rlvr, toys):
    register_toy()


@pytest.mark.distributed
def test_a_run_resumed_in_two_processes_ends_where_an_unbroken_one_does(tiny, fresh_python):
    settings = TOY_RUN | {"model": tiny, "env": [SHOUT, STEPS], "curriculum": "adaptive", "problems_per_step": 5}
    settings |= {"curriculum_options": EASILY_PASSED | {"weights": "domain"}, "hint_retries": 2, "eval_every": 0}
    length = {"budget": 9, "final_budget": 3, "shrink_steps": 3}
    settings |= {"wrappers": {"noisy": {}, "length": length}, "known_false_positives": 0.1, "group_size": 2}
    train(settings, out="whole")
    assert [row["length_budget"] for row in metrics("whole")] == [9, 7, 5, 3]
    assert 0 < metrics("whole")[1]["top_level"] < metrics("whole")[3]["top_level"]
    for out in ("one", "two"):
        train(settings, out=out, steps=2)
    train(out="one", resume=True, steps=4)
    assert_same_run("one", "whole", tolerance=0)
    launch = ("-m", "torch.distributed.run", *two_processes(), "-m", "rlvr_envs", "train", "--resume")
    result = fresh_python(*launch, *flags(out="two", steps=4), **WORKERS)
    assert result.returncode == 0, result.stderr
    assert_same_run("two", "whole", tolerance=1e-3)
    stood = [json.loads(Path(out, "checkpoints/step-4/progress.json").read_text()) for out in ("whole", "one", "two")]
    assert stood[0] == stood[1] == stood[2] | {"optimizer_files": 1}
    replays = [[row["hint_replays"] for row in metrics(out)] for out in ("whole", "two")]
    assert replays[0] == replays[1] and sum(replays[0][2:]) > 0


def test_only_all_wrong_groups_get_hints_and_accuracy_is_without_them(tiny, monkeypatch):
    seen, draws = [], Sampler.draws

    def watching(sampler, wanted):
        seen.append(draws(sampler, wanted))
        return seen[-1]

    monkeypatch.setattr(Sampler, "draws", watching)
    settings = {"problems_per_step": 12, "group_size": 2, "steps": 2, "eval_every": 0, "learning_rate": 1e-6}
    train(TOY_RUN, out="run", model=tiny, env=STEPS, hint_retries=3, hint_warmup_steps=1, **settings)
    (unhinted, hinted), (warming_up, row) = seen, metrics("run")
    assert not any(draw.replays for draw in unhinted)
    before, after = [draw.unaided for draw in hinted], [draw.group for draw in hinted]
    replays = sum(draw.replays for draw in hinted)
    rescued = [(old, new) for old, new in zip(before, after, strict=True) if old is not new]
    for old, new in rescued:
        assert not any(episode.reward for episode in old) and any(episode.reward for episode in new)
        assert all("breathe in." in episode.replies[0].tokens.context_text for episode in new)
    assert "hint_replays" not in warming_up and row["hint_replays"] == replays > row["groups_rescued"]
    assert row["groups_rescued"] == len(rescued) > 0
    assert row["accuracy"] == sum(episode.reward for group in before for episode in group) / 24
    assert 12 - row["groups_skipped"] == sum(map(grpo.has_signal, after))


def test_a_group_is_replaced_only_after_its_hints_have_failed(tiny, monkeypatch):
    seen, draws = [], Sampler.draws
    monkeypatch.setattr(Sampler, "draws", lambda *call: seen.extend(draws(*call)) or seen)
    settings = {"problems_per_step": 6, "group_size": 2, "steps": 1, "eval_every": 0, "curriculum": "adaptive"}
    train(TOY_RUN, out="run", model=tiny, env=STEPS, hint_retries=1, resample_rounds=9, **settings)
    assert [draw.position for draw in seen] == list(range(len(seen))) and seen[-1].is_kept
    assert [draw.is_kept for draw in seen] == [grpo.has_signal(draw.group) for draw in seen]
    assert all(draw.replays == 1 for draw in seen if not any(episode.reward for episode in draw.unaided))
    assert sum(draw.is_kept for draw in seen) == 6 < len(seen) == metrics("run")[0]["groups"]
    assert any(draw.is_kept and draw.replays for draw in seen)


def test_ppo_takes_retries_from_a_flag_and_validation_gets_none(rlvr, tiny):
    wrappers = json.dumps({"format": {}, "retry": {"attempts": 2}})
    settings = TOY_RUN | {"model": tiny, "steps": 1, "critic_warmup_steps": 0, "curriculum": "scheduled"}
    result = rlvr("train", "ppo", *flags(**settings, out="run", wrappers=wrappers))
    assert result.returncode == 0, result.stderr
    row = metrics("run")[-1]
    assert 1 < row["turns"] < 2 and row["eval_turns"] == 1 and "eval_well_formed" in row and row["top_level"] == 0


def test_a_run_can_train_a_calibrated_verifier(tiny):
    wrappers = {"self_verification": {}, "calibration": {}}
    train(TOY_RUN, out="run", model=tiny, env="arithmetic", wrappers=wrappers, steps=1, eval_problems=2)
    worst, best = (row["messages"][0]["content"] for row in read_lines("run/samples.jsonl"))
    assert worst == best and "correct or incorrect?" in best and "<confidence>" in best
    assert (metrics("run")[-1]["reward"], metrics("run")[-1]["eval_brier"]) == (-1, 1)


@pytest.mark.parametrize("truths", [[1, 0, 0, 0], [1, 1, 0, 1], [0, 0, 0, 0]])
def test_corrected_advantages_and_variance_are_unbiased(truths):
    settings = config("dr-grpo", known_false_positives=0.1, known_false_negatives=0.3)
    seen, true = torch.tensor(list(product([0.0, 1.0], repeat=4))), torch.tensor([truths]).float()
    odds = [[0.9, 0.1], [0.3, 0.7]]
    chances = torch.tensor([prod(odds[a][int(b)] for a, b in zip(truths, row, strict=True)) for row in seen])
    rewards, noise = grpo.denoised(settings, seen, seen)
    expected = grpo.group_advantages(settings, true)[0]
    assert torch.allclose(chances @ grpo.group_advantages(settings, rewards, noise), expected, atol=1e-5)
    assert torch.allclose(chances @ grpo.group_advantages(settings, seen), 0.6 * expected, atol=1e-5)
    assert chances @ (rewards.var(1) - noise.mean(1)) == pytest.approx(true.var().item(), abs=1e-5)


def test_the_correction_divides_by_the_spread_without_the_noise():
    settings = config(known_false_positives=0.05, known_false_negatives=0.05)
    seen = torch.tensor([[1.0, 1, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1]])
    advantages = grpo.group_advantages(settings, *grpo.denoised(settings, seen, seen))
    assert advantages[:, 0].tolist() == pytest.approx([0.5 / (1 / 3 - 0.0475) ** 0.5, 0.75 / 0.9 / 0.5, 0], rel=1e-3)


def test_the_correction_reaches_the_gradient(tiny):
    groups = mixed_groups()[::3]
    for episode in (episode for group in groups for episode in group):
        episode.info = {"correct": False, "noisy_correct": episode.reward == 1}
    corrected = gradients(groups, "dr-grpo", model=tiny, known_false_positives=0.2, known_false_negatives=0.3)
    assert_same_direction_and_size(corrected, 2 * gradients(groups, "dr-grpo", model=tiny))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("curriculum_options = {min_group = 1}", "'min_groups'"),
        ("curriculum_options = {weights = [1]}", "a table"),
        ("curriculum_options = {weights = {sudoku = 1}}", "not among"),
        ("curriculum = 'adaptive'\ndata = 'rows.jsonl'", "does not go with data"),
        ("wrappers = ['format']", "wrappers cannot be"),
        ("wrappers = {lenght = {}}", "'length'"),
        ("wrappers = {noisy = {seed = 1}}", "the run itself sets seed"),
        ("wrappers = {self_verification = {}}", "several turns"),
        ("wrappers = {hints = {}}\nhint_retries = 1", "does not go with"),
        ("wrappers = {format = {}}\nreward = 'random'", "the wrapper `random`"),
        ("known_false_positives = 0.5\nknown_false_negatives = 0.5", "less than 1"),
        ("known_false_positives = 0.1\nreward = 'dense'", "1 or 0"),
    ],
)
def test_a_bad_config_is_one_line_and_writes_nothing(rlvr, text, message):
    Path("bad.toml").write_text(text)
    assert_one_line_error(rlvr("train", "-c", "bad.toml", "--env", "mazewalk", "-m", "absent", "--out", "run"), message)
    assert not Path("run").exists()


@pytest.mark.parametrize("page", ["curricula.md", "wrappers.md"])
def test_a_pages_config_is_valid(page, tiny):
    [text] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "reference" / page).read_text(), re.DOTALL)
    settings = config(**tomllib.loads(text) | {"model": tiny})
    check_wrappers(settings, Problems(settings).examples())
    assert settings.has_curriculum or settings.wrappers


@pytest.mark.trl
def test_trl_climbs_levels_and_resumes_them(tiny):
    from trl import GRPOConfig, GRPOTrainer

    def trained(steps, checkpoint=None, shuffle=False):
        curriculum, levels = Curriculum(SHOUT, "adaptive", **EASILY_PASSED), []
        parts = trl.with_curriculum(curriculum)
        parts["reward_funcs"].append(lambda difficulty, **_: levels.extend(difficulty) or [0] * len(difficulty))
        settings = {"max_steps": steps, "num_generations": 4, "per_device_train_batch_size": 8, "save_steps": 4}
        settings |= {"use_cpu": True, "bf16": False, "max_completion_length": 1, "report_to": "none"}
        arguments = GRPOConfig("out", shuffle_dataset=shuffle, **settings)
        GRPOTrainer(tiny, args=arguments, **parts).train(checkpoint)
        return curriculum, levels

    first, levels = trained(4)
    assert levels[0] == 0 < max(levels) and first.state_dict()["state"]["groups"] == 8
    resumed, _ = trained(5, "out/checkpoint-4")
    assert resumed.state_dict()["state"]["groups"] == 10 and resumed.levels[SHOUT][-1] >= first.levels[SHOUT][-1]
    with pytest.raises(RlvrError, match="shuffle_dataset=False"):
        trained(1, shuffle=True)
