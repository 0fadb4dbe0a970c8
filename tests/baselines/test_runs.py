"""Whole runs on a tiny model, with transformers as the engine."""

import json
import shutil
import signal
from pathlib import Path
from statistics import fmean

import pytest
import torch
import transformers

import rlvr_envs
from rlvr_baselines import grpo, reporter, train
from rlvr_baselines.curve import draw_curve
from rlvr_baselines.folder import Folder
from rlvr_baselines.recipes import RECIPES
from rlvr_envs.core.registry import find
from tests.baselines.helpers import (
    TOY_RUN,
    WITH_TOYS,
    assert_same_run,
    flags,
    metrics,
    two_processes,
    weights,
)
from tests.baselines.killing import status_of_a_killed_run
from tests.helpers import FIXTURES, VISION, assert_one_line_error, read_lines
from tests.tiny_model import CHATML, save_tiny_model

pytestmark = pytest.mark.usefixtures("toys")


def checkpoints(folder):
    return sorted(path.name for path in Path(folder, "checkpoints").iterdir())


@pytest.fixture
def run(rlvr, tiny, monkeypatch):
    # Drawing the curve would take a third of so short a run.
    monkeypatch.setattr(reporter, "draw_curve", lambda *_: None)

    def start(*words, **settings):
        return rlvr("train", *words, *flags(**TOY_RUN | {"model": tiny, "out": "run"} | settings))

    return start


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        *((name, {}) for name in RECIPES),
        ("grpo", {"env": "toy/ShoutTurns-v0", "knob": "turns=2"}),
        ("ppo", {"env": "toy/ShoutTurns-v0", "knob": "turns=2"}),
        ("grpo", {"lora_rank": 4, "precision": "bf16", "kl_coef": 0.01}),
    ],
)
def test_it_learns(run, algorithm, settings):
    warmup = {"critic_warmup_steps": 1} if algorithm == "ppo" else {}
    short = {"steps": 10, "group_size": 8, "max_tokens": 1, "eval_every": 0, "save_every": 99}
    result = run(algorithm, **short | warmup | settings)
    assert result.returncode == 0, result.stderr
    accuracy = [row["accuracy"] for row in metrics("run")]
    assert accuracy[0] < 0.5 and fmean(accuracy[-2:]) > 0.75, accuracy


def test_what_a_run_leaves(run, tiny, rlvr, monkeypatch):
    monkeypatch.setattr(reporter, "draw_curve", draw_curve)
    result = run("--json", steps=5, max_context=200)
    results = json.loads(result.stdout)
    assert "Sampling with transformers" in result.stderr and results == json.loads(Path("run/results.json").read_text())
    rows = metrics("run")
    assert [row["step"] for row in rows if "eval_accuracy" in row] == [0, 2, 4, 5]
    assert (results["steps"], results["episodes"], results["groups"]) == (5, 80, 20)
    assert max(row["sampler_gap"] for row in rows if "sampler_gap" in row) < 1e-4
    assert checkpoints("run") == ["step-4", "step-5"]
    assert Path("run/curve.png").read_bytes().startswith(b"\x89PNG")
    assert [row["step"] for row in read_lines("run/samples.jsonl")] == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert transformers.AutoTokenizer.from_pretrained("run/final").chat_template == CHATML
    assert transformers.GenerationConfig.from_pretrained("run/final").eos_token_id == 0
    assert not torch.equal(weights("run/final"), weights(tiny))
    again = rlvr(
        "eval", "toy/Shout-v0", "-m", "run/final", "-n", 8, "--split", "validation", "--max-tokens", 3, "--json"
    )
    assert json.loads(again.stdout)["overall"]["accuracy"] == results["eval_accuracy"]


@pytest.mark.every_env
def test_every_env_trains_from_python(tiny, tmp_path):
    envs = [env_id for env_id in rlvr_envs.list_envs() if env_id not in VISION]
    settings = {"env": envs, "difficulty": 0, "problems_per_step": len(envs), "steps": 1, "eval_every": 0}
    results = train(
        TOY_RUN, out=tmp_path, model=tiny, algorithm="w-reinforce", group_size=1, max_context=900, **settings
    )
    [row] = metrics(tmp_path)
    assert results["episodes"] == len(envs) and row["grad_norm"] > 0
    assert all(f"accuracy/{env_id}/0" in row for env_id in envs)


@pytest.mark.parametrize("algorithm", ["grpo", "ppo"])
def test_both_trainers_run_on_a_software_and_a_tool_env(tiny, tmp_path, tmp_path_factory, algorithm):
    envs, data = ["BugFix", "ToolChain"], tmp_path_factory.mktemp("data") / "agents.jsonl"
    rlvr_envs.save_problems(rlvr_envs.generate(envs, 2, difficulty=0), data)
    settings = {"env": envs, "difficulty": 0, "knobs": {"max_turns": 2}, "steps": 1, "eval_every": 0}
    settings |= {"data": str(data), "critic_warmup_steps": 0} if algorithm == "ppo" else {}
    train(TOY_RUN, out=tmp_path, model=tiny, algorithm=algorithm, problems_per_step=2, group_size=2, **settings)
    [row] = metrics(tmp_path)
    assert (row["turns"], row["reward"], row["out_of_context"]) == (2, -0.5, 0)


def test_overflows_are_counted(run):
    run("--json", env="mazewalk", difficulty=0, max_context=520, steps=1, eval_every=0)
    [row] = metrics("run")
    assert row["out_of_context"] == 16 and row["turns"] >= 1


def test_a_template_that_opens_thinking_pays_no_unfinished_thought(run, tmp_path):
    run(model=save_tiny_model(tmp_path / "thinker", CHATML + "<think>\n"), steps=1)
    assert {row["status"] for row in read_lines("run/samples.jsonl")} == {"no_answer"}


def test_random_rewards_ignore_the_verdict(run):
    run(reward="random", group_size=64, steps=1, eval_every=0, env="arithmetic")
    [row] = metrics("run")
    assert row["accuracy"] == 0 and 0.4 < row["reward"] < 0.6


def test_groups_with_no_signal_are_replaced_as_far_as_the_rounds_allow(run):
    run("dapo", group_size=2, steps=1, resample_rounds=99, eval_every=0)
    [row] = metrics("run")
    assert row["groups"] > 4 and row["groups"] - row["groups_skipped"] == 4
    run("dapo", env="arithmetic", steps=1, eval_every=0, out="hopeless")
    [row] = metrics("hopeless")
    assert row["groups"] == row["groups_skipped"] == 16


def test_many_steps_in_a_row_with_no_signal_are_warned_of(run, caplog):
    hopeless = {"env": "arithmetic", "problems_per_step": 1, "group_size": 2, "max_tokens": 1, "eval_every": 0}
    run(steps=9, save_every=99, out="nine", **hopeless)
    assert "no signal" not in caplog.text
    run(steps=11, save_every=99, **hopeless)
    assert caplog.text.count("no signal") == 1 and "last 10 steps" in caplog.text and "easier" in caplog.text


def test_each_step_says_where_its_time_and_memory_went(run):
    result = run("--offload-optimizer", steps=3, eval_every=0)
    *_, row = metrics("run")
    parts = {name: seconds for name, seconds in row.items() if name.startswith("seconds/")}
    assert {name[8:] for name in parts} == {
        "playing",
        "waiting",
        "gradients",
        "optimizer",
        "offloading",
        "saving",
    }
    assert 0 < sum(parts.values()) - parts["seconds/saving"] <= row["sampling_seconds"] + row["learning_seconds"]
    assert row["sampled_tokens_per_second"] == pytest.approx(16 * row["sampled_tokens"] / row["sampling_seconds"])
    assert row["trained_tokens_per_second"] == pytest.approx(row["computed_tokens"] / row["learning_seconds"])
    assert 0.1 < row["peak_memory_gb"] < 100 and " GB" in result.stderr


def test_the_learning_rate_rises_and_falls(run):
    run(steps=5, warmup_steps=2, decay="linear", learning_rate=1e-3, eval_every=0)
    assert [row["learning_rate"] for row in metrics("run")] == pytest.approx([5e-4, 1e-3, 7.5e-4, 5e-4, 2.5e-4])


def test_a_lora_run_leaves_a_plain_model_and_its_adapter(run, tiny):
    import peft

    run("--gradient-checkpointing", lora_rank=2)
    adapted = peft.PeftModel.from_pretrained(transformers.AutoModelForCausalLM.from_pretrained(tiny), "run/adapter")
    merged = torch.nn.utils.parameters_to_vector(adapted.merge_and_unload().parameters())
    assert torch.allclose(weights("run/final"), merged) and not torch.equal(merged, weights(tiny))


@pytest.mark.parametrize(
    "settings",
    [{"config": "dapo", "kl_coef": 0.1}, {"config": "ppo", "critic_warmup_steps": 1, "lora_rank": 2}],
    ids=["dapo", "ppo with lora"],
)
def test_a_run_killed_while_saving_resumes_to_the_same_end(run, rlvr, tiny, settings):
    settings = TOY_RUN | {"model": tiny, "steps": 5, "keep_checkpoints": 1} | settings
    assert status_of_a_killed_run(*flags(**settings, out="killed")) == -signal.SIGKILL
    assert checkpoints("killed") == ["step-2"] and metrics("killed")[-1]["step"] == 4
    with Path("killed/metrics.jsonl").open("a") as log:
        log.write('{"step": 5, "acc')
    assert "from step 2" in rlvr("train", "--out", "killed", "--resume").stderr
    assert not list(Path("killed").glob(".partial*"))
    run(**settings)
    assert_same_run("killed", "run", tolerance=0)


def test_a_stored_run_of_format_1_resumes(rlvr, tmp_path):
    shutil.copytree(FIXTURES / "run_v1", tmp_path, dirs_exist_ok=True)
    assert rlvr("train", "--out", "run", "--resume", "--steps", 3).returncode == 0
    assert [row["step"] for row in metrics("run")] == [1, 2, 3]
    state = torch.load("run/checkpoints/step-3/optimizer.pt")["optimizer"]["state"]
    before = torch.load("run/checkpoints/step-2/optimizer.pt")["optimizer"]["state"]
    assert state[0]["step"] == 3 and all(
        (state[at]["exp_avg_sq"] >= 0.99 * before[at]["exp_avg_sq"]).all() for at in before
    )


def test_a_run_that_resumes_on_a_new_revision_says_so_once(run, monkeypatch, caplog):
    run(steps=1)
    monkeypatch.setattr(find("toy/Shout-v0").task_class(), "revision", 2)
    for steps in (2, 3):
        assert run("--resume", steps=steps).returncode == 0
    assert caplog.text.count("toy/Shout-v0 has revision 1 up to step 1 and revision 2 from here on") == 1


@pytest.mark.distributed
def test_two_processes_end_where_one_does(run, tiny, fresh_python):
    settings = TOY_RUN | {"model": tiny, "problems_per_step": 3, "eval_problems": 1, "config": "lite-ppo"}
    launch = ("-m", "torch.distributed.run", *two_processes(), "-m", "rlvr_envs", "train", "--json")
    result = fresh_python(*launch, *flags(**settings | {"steps": 2}, out="two"), "--resume", **WITH_TOYS)
    assert result.returncode == 0, result.stderr
    assert json.loads(Path("two/results.json").read_text())["processes"] == 2
    # The tests of curricula resume the other way round, from one process to two.
    assert run("--resume", **settings, out="two").returncode == 0
    run(**settings)
    assert_same_run("two", "run", tolerance=1e-3)


def test_a_run_is_replaced_only_when_asked_and_other_files_stay(run):
    run(steps=2)
    Path("run/notes.txt").write_text("mine")
    assert_one_line_error(run(), "--resume", "--overwrite")
    assert_one_line_error(run("--resume", seed=1), "seed = 0")
    assert_one_line_error(run("--resume", steps=1), "done 2 steps")
    assert_one_line_error(run("--overwrite", model="run/final"), "its own model")
    assert_one_line_error(run("--overwrite", model="run"), "cannot load the model")
    assert len(metrics("run")) == 3
    assert run("--overwrite", steps=1).returncode == 0
    assert (checkpoints("run"), len(metrics("run"))) == (["step-1"], 2)
    assert Path("run/notes.txt").read_text() == "mine"


def test_a_folder_of_something_else_is_never_cleared(run):
    Path("run/checkpoints").mkdir(parents=True)
    assert_one_line_error(run("--overwrite"), "no training run")
    Path("run/run.json").write_text('{"other": 1}')
    assert_one_line_error(run("--overwrite"), "no training run")


def test_resuming_never_deletes_a_finished_model(run):
    run(steps=1)
    shutil.rmtree("run/checkpoints")
    assert_one_line_error(run("--resume"), "no checkpoint left")


def test_two_runs_cannot_share_a_folder(run):
    with Folder("run", False, False).locked():
        assert_one_line_error(run(), "another run")


def test_prompts_that_cannot_fit_are_refused(run):
    assert_one_line_error(run(max_context=10), "no prompt fits")


def test_a_full_disk_leaves_the_last_checkpoint(run, monkeypatch):
    run(steps=2, keep_checkpoints=1)
    monkeypatch.setattr(torch, "save", lambda *_: Path("/dev/full").write_text("x"))
    result = run("--resume", keep_checkpoints=1)
    assert result.returncode == 1 and "No space left" in result.stderr.splitlines()[-1]
    assert checkpoints("run") == ["step-2"] and not list(Path("run").glob(".partial*"))


def test_a_loss_that_is_not_finite_stops_the_run(run, monkeypatch):
    run(steps=2)
    monkeypatch.setattr(grpo, "group_advantages", lambda _, rewards: rewards / 0)
    result = run("--resume")
    assert result.returncode == 1 and result.stderr.splitlines()[-1].startswith("rlvr: loss is nan at step 3")
    assert checkpoints("run") == ["step-2"]


def test_tensorboard_and_wandb_get_the_metrics(tiny, fresh_python, tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    offline = {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false", "WANDB_CACHE_DIR": str(tmp_path)}
    words = ("train", *flags(**TOY_RUN, model=tiny, out="run"), "--log-to", "tensorboard", "--log-to", "wandb")
    result = fresh_python("-m", "rlvr_envs", *words, **WITH_TOYS, **offline)
    assert result.returncode == 0, result.stderr
    events = EventAccumulator(str(tmp_path / "run/tensorboard")).Reload().Scalars("reward")
    assert [(event.step, event.value) for event in events] == [
        (row["step"], row["reward"]) for row in metrics(tmp_path / "run")[1:]
    ]
    [record] = tmp_path.glob("run/wandb/offline-run-*/*.wandb")
    assert record.read_bytes().count(b"groups_skipped") >= 4
