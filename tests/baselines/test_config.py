"""Settings are merged as documented, and bad ones fail before any model loads."""

import codecs
from pathlib import Path

import msgspec
import pytest

from rlvr_baselines import cli
from rlvr_baselines.config import Config
from rlvr_baselines.config_files import SHIPPED, as_json, read_settings, resolve
from rlvr_baselines.problems import Problems
from rlvr_baselines.recipes import RECIPES
from tests.baselines.helpers import config
from tests.helpers import assert_one_line_error

TOML = 'model = "m"\nenv = "maze"\nsystem_prompt = """Sé\nbreve"""\n[knobs]\nmoves = 3\nbends = 1\n'


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_config_is_valid(name):
    settings = resolve(read_settings(name), {})
    assert Problems(settings).train(0).split == "train"


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_valid_and_survives_being_stored(name, tmp_path):
    (tmp_path / "run.json").write_text(as_json(config(name)))
    assert resolve(read_settings(tmp_path / "run.json"), {}) == config(name)


def test_flags_override_the_file_which_overrides_the_recipe(rlvr, monkeypatch):
    resolved = []
    monkeypatch.setattr(
        cli, "train", lambda file, out, resume, overwrite, **flags: resolved.append(resolve(read_settings(file), flags))
    )
    Path("my.toml").write_text("clip_high = 0.3\nsteps = 7\nmask_cut_off = true\nseed = 5\n" + TOML)
    rlvr("train", "dapo", "-c", "my.toml", "--steps", 9, "-k", "moves=5", "--no-mask-cut-off", "--seed", 0)
    [found] = resolved
    assert (found.loss_average, found.clip_high, found.steps, found.seed) == ("token", 0.3, 9, 0)
    assert (found.knobs, found.env, found.mask_cut_off) == ({"moves": 5, "bends": 1}, ["rlvr/Maze-v0"], False)


def test_lora_has_a_higher_default_rate():
    assert config(lora_rank=8).learning_rate == pytest.approx(10 * config().learning_rate)
    assert config(lora_rank=8, learning_rate=1e-6).learning_rate == 1e-6


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TOML.encode(),
        TOML.replace("\n", "\r\n").encode(),
        TOML.encode("utf-16"),
        b"# Mine\n\n" + TOML.strip().encode(),
    ],
)
def test_a_file_as_people_save_it(saved, tmp_path):
    (tmp_path / "saved.toml").write_bytes(saved)
    (tmp_path / "clean.toml").write_text(TOML, encoding="utf-8")
    assert read_settings(tmp_path / "saved.toml") == read_settings(tmp_path / "clean.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learning_rat = 1", "did you mean learning_rate?"),
        ("steps = 0", "steps cannot be 0"),
        ('steps = "9"', "expected int, got str"),
        ("learning_rate = inf", "finite"),
        ("top_p = nan", "top_p"),
        ('precision = "fp16"', "'auto', 'bf16', 'fp32'"),
        ('algorithm = "dpo"', "'dapo'"),
        ("gae_lambda = 0.9", "a setting of PPO"),
        ('algorithm = "ppo"\ntop_entropy = 0.2', "a setting of GRPO"),
        ('algorithm = "ppo"\nsteps = 3', "critic_warmup_steps"),
        ("group_size = 1", "at least 2"),
        ("minibatches = 99", "exceeds problems_per_step"),
        ("max_context = 100", "must exceed max_tokens"),
        ('advantage = "signed"', "advantage_scale"),
        ("difficulty = 99", "difficulty"),
        ("knobs = {blanks = 3}", "blanks"),
        ("engine_args = {day = 2020-01-01}", "engine_args"),
        ("engine_args = {tensor_parallel_size = 2}", "an engine of its own"),
        ('engine_args = {gpu_memory_utilization = "half"}', "above 0 and at most 1"),
        ('sharding = "zero3"', "'fsdp'"),
        ("format_version = 2", "format_version"),
        ("steps: 3", "not valid TOML"),
        ("#" * 1_000_001, "not a config"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_config_is_one_line_and_writes_nothing(rlvr, text, message):
    Path("bad.toml").write_text(text)
    assert_one_line_error(rlvr("train", "-c", "bad.toml", "--env", "maze", "-m", "absent", "--out", "run"), message)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--env and --model"),
        (("-c", "grpo-cup"), "grpo-cpu"),
        (("-c", "grpo-cpu", "--env", "mase"), "rlvr/Maze-v0"),
        (("-c", "grpo-cpu", "--gpus", 8), "torchrun --nproc-per-node 8"),
        (("--plan",), "give --model"),
        (("-c", "grpo-cpu", "--resume"), "--out"),
        (("--out", "typo", "--resume"), "holds no run"),
        (("-c", "grpo-cpu", "--model", "runs/typo/final"), "no such folder"),
        (("-c", "grpo-cpu", "--engine-args", "[]"), "JSON object"),
    ],
)
def test_bad_flags(rlvr, arguments, message):
    assert_one_line_error(rlvr("train", *arguments), message)


def test_a_bad_config_fails_before_torch_is_imported(fresh_python):
    result = fresh_python("-X", "importtime", "-m", "rlvr_envs", "train", "-c", "grpo-cpu", "-k", "count=1")
    assert "rlvr: rlvr/OrderStatistic-v0" in result.stderr and " torch" not in result.stderr


def test_every_setting_has_a_flag(rlvr, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    shown = rlvr("train", "--help").stdout
    names = {field.name.replace("_", "-") for field in msgspec.structs.fields(Config)} - {"algorithm", "knobs"}
    assert [name for name in names if f"--{name}" not in shown] == []


def test_validation_problems_are_held_out_and_a_small_level_gives_what_it_has():
    problems = Problems(config(env=["arithmetic", "mazewalk"], difficulty=0, eval_problems=400))
    held_out = problems.validation()
    assert {problem.split for problem in held_out} == {"validation"} and 200 < len(held_out) < 400
    assert [problems.train(position).env_id for position in range(4)] == ["rlvr/Arithmetic-v0", "rlvr/MazeWalk-v0"] * 2
