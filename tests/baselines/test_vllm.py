"""A real vLLM. `.ci/run vllm` runs these in the environment that `scripts/vllm-cpu/install.sh` builds."""

import json
from dataclasses import replace
from statistics import fmean

import pytest
import torch

from rlvr_baselines.batch import Batch
from rlvr_baselines.gpu_check import bench, runs
from rlvr_envs import generate
from rlvr_envs.rollout.engines import choose_engine
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_verifiers.errors import UsageError
from tests.baselines.helpers import TOY_RUN, WITH_TOYS, assert_same_run, flags, metrics, trainer_logprobs, two_processes
from tests.baselines.vllm_engines import SMALL, quick_start, started
from tests.helpers import read_lines
from tests.tiny_model import tiny_model

pytestmark = pytest.mark.vllm


@pytest.mark.xdist_group("one engine")
class TestOneEngine:
    @pytest.fixture(scope="class")
    @classmethod
    def engine(cls, tiny):
        with started(tiny) as policy:
            yield policy

    def play(self, engine, sampling, env="MazeWalk", **settings):
        engine.sampling = sampling
        played = rollouts(engine, generate(env, 2, difficulty=0), samples=2, **settings)
        return Batch([sorted(played, key=lambda episode: episode.index)])

    @pytest.mark.parametrize("settings", [{}, {"temperature": 0.6, "top_p": 0.8}, {"temperature": 1.5, "top_k": 7}])
    def test_the_ratio_is_one_with_unchanged_weights(self, engine, settings):
        engine.load_weights(tiny_model().state_dict().items())
        batch = self.play(engine, sampling := replace(Sampling(5, temperature=1), **settings))
        assert len(batch.episodes[0].replies) > 1
        assert torch.allclose(trainer_logprobs(tiny_model(), sampling, batch), batch.sampler_logprobs, atol=1e-3)

    @pytest.mark.parametrize("asleep", [False, True])
    def test_no_cached_prefix_outlives_an_update(self, engine, asleep):
        sampling = Sampling(5, temperature=1)
        for seed in (1, 2):
            if asleep:
                engine.sleep()
            assert engine.engine.is_sleeping() == asleep
            engine.load_weights(tiny_model(seed=seed).state_dict().items())
            batch = self.play(engine, sampling)
            assert len(batch.episodes[0].replies[0].tokens.context) > 128
            expected = trainer_logprobs(tiny_model(seed=seed), sampling, batch)
            assert torch.allclose(expected, batch.sampler_logprobs, atol=1e-3)

    def test_the_test_above_would_see_a_stale_cache(self, engine, monkeypatch):
        monkeypatch.setattr(engine.llm, "reset_prefix_cache", lambda: True)
        with pytest.raises(AssertionError, match="allclose"):
            self.test_no_cached_prefix_outlives_an_update(engine, asleep=False)

    def test_a_seed_repeats_and_the_samples_of_a_group_differ(self, engine):
        first, again, other = (self.play(engine, Sampling(8, 1), "Maze", seed=seed) for seed in (0, 0, 1))
        texts = [[episode.replies[0].text for episode in batch.episodes] for batch in (first, again, other)]
        assert texts[0] == texts[1] and len({*texts[0], *texts[2]}) == 8

    def test_an_episode_that_fills_the_context_is_truncated(self, engine):
        batch = self.play(engine, Sampling(2000, 0.01), system_prompt="x" * 380)
        assert all(episode.out_of_context and episode.replies for episode in batch.episodes)
        assert max(len(sequence.ids) for sequence in batch.sequences) <= 900

    def test_more_prompts_than_one_step_takes_are_sampled(self, engine):
        engine.sampling, replies = Sampling(2, temperature=1), []
        for key in range(8):
            engine.submit(key, [{"role": "user", "content": str(key) * 700}], seed=key)
        assert engine.engine.vllm_config.scheduler_config.max_num_batched_tokens < 8 * 700
        while len(replies) < 8:
            replies += engine.collect()
        assert all(reply.tokens.sampled for _, reply in replies)

    def test_a_setting_that_vllm_refuses_gives_a_clear_error(self, engine):
        with pytest.raises(PolicyError, match=r"vLLM refused a request.*temperature must be"):
            self.play(engine, Sampling(5, temperature=3))

    def test_the_engine_makes_room_for_no_more_sequences_than_it_is_sent(self, engine):
        assert engine.engine.vllm_config.scheduler_config.max_num_seqs == engine.capacity == 256


@pytest.mark.xdist_group("one engine")
def test_a_context_that_was_shrunk_to_fit_is_shown(tiny, caplog):
    with started(tiny, max_context=None, kv_cache_memory_bytes=1 << 20) as engine:
        assert f"a context of {engine.max_context:,} tokens, not the model's 4,096" in caplog.text


def test_vllm_is_chosen_where_it_can_run():
    assert choose_engine("auto", None, SMALL) == ("vllm", "Sampling with vLLM.")
    assert choose_engine("auto", "mps", {})[0] == "transformers"
    with pytest.raises(PolicyError, match="not mps"):
        choose_engine("vllm", "mps", {})
    with pytest.raises(UsageError, match="no argument 'gpu_memory'"):
        choose_engine("auto", None, {"gpu_memory": 1})


@pytest.mark.parametrize(
    "settings",
    [
        {"config": "ppo", "critic_warmup_steps": 1, "env": "toy/ShoutTurns-v0", "knob": "turns=2", "lora_rank": 4},
        {"config": "dapo", "engine_args": json.dumps(SMALL | {"model_impl": "transformers"})},
    ],
    ids=["multi-turn ppo with lora", "vllm's transformers backend"],
)
def test_training_learns_through_vllm(fresh_python, tiny, tmp_path, settings):
    settings = TOY_RUN | settings | {"steps": 10, "group_size": 8, "max_tokens": 1, "engine": "auto", "model": tiny}
    words = flags(**{"engine_args": json.dumps(SMALL)} | settings, out="run")
    result = fresh_python("-m", "rlvr_envs", "train", *words, **WITH_TOYS)
    assert result.returncode == 0 and "Sampling with vLLM" in result.stderr, result.stderr
    rows = metrics(tmp_path / "run")[1:]
    assert rows[0]["accuracy"] < 0.5 and fmean(row["accuracy"] for row in rows[-2:]) > 0.75
    assert max(row.get("sampler_gap", 0) for row in rows) < 1e-3


def test_two_processes_learn_alike_through_vllm_sharded_or_not(fresh_python, tiny, tmp_path):
    """Three groups on two processes, with a small micro-batch, give them unequal work."""
    settings = TOY_RUN | {"steps": 10, "problems_per_step": 3, "group_size": 8, "max_tokens": 2, "model": tiny}
    settings |= {"engine": "vllm", "engine_args": json.dumps(SMALL), "micro_batch_tokens": 40, "eval_every": 5}
    for sharding in ("none", "fsdp"):
        launch = ("-m", "torch.distributed.run", *two_processes(), "-m", "rlvr_envs", "train", "--json")
        result = fresh_python(*launch, *flags(**settings, sharding=sharding, out=sharding), **WITH_TOYS)
        assert result.returncode == 0, result.stderr
        assert json.loads((tmp_path / sharding / "results.json").read_text())["sharding"] == sharding
    assert_same_run(tmp_path / "fsdp", tmp_path / "none", tolerance=1e-3)
    rows = metrics(tmp_path / "fsdp")[1:]
    assert fmean(row["accuracy"] for row in rows[-2:]) > rows[0]["accuracy"] + 0.4
    assert max(row["sync_gap"] for row in rows) < 1e-3


def test_the_gpu_check_tries_sleep_wake_and_reload(tmp_path):
    with quick_start():
        findings = list(runs.vllm(bench.Bench(tmp_path, bench.SMALL)))
    assert [finding.passed for finding in findings] == [True] * 3, findings


@pytest.mark.model
def test_a_shipped_config_takes_steps_and_both_engines_play_its_model_alike(fresh_python, tmp_path):
    short = flags(config="grpo-cpu", out="run", steps=2, problems_per_step=2, group_size=8, eval_every=0)
    trained = fresh_python("-m", "rlvr_envs", "train", *short, "--json")
    assert trained.returncode == 0, trained.stderr
    assert json.loads(trained.stdout)["sampler"]["engine"] == "vllm"
    assert 0 < max(row.get("sampler_gap", 0) for row in metrics(tmp_path / "run")) < 1e-3
    play = ("orderstatistic", "mastermind", "-n", 4, "-d", 0, "-k", "max_turns=2", "--max-tokens", 8, "--json")
    for engine, expected in (("auto", "vllm"), ("transformers", "transformers")):
        result = fresh_python("-m", "rlvr_envs", "eval", *play, *flags(model="run/final", engine=engine, out=expected))
        assert json.loads(result.stdout)["settings"]["engine"] == expected
    assert read_lines(tmp_path / "vllm/transcripts.jsonl") == read_lines(tmp_path / "transformers/transcripts.jsonl")
