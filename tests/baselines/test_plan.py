"""The memory plan: its arithmetic against real tensors, its choices for real models, and its refusals."""

import json
from functools import cache, partial
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from rlvr_baselines import grpo, sharding, train
from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch
from rlvr_baselines.config_files import SHIPPED, read_settings, resolve
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.gpu_check.measuring import added_bytes
from rlvr_baselines.learner import MOMENTS, Learner
from rlvr_baselines.planning import hardware, report
from rlvr_baselines.planning.memory import GB, Memory
from rlvr_baselines.planning.plan import Hardware, make_plan, without_a_gpu
from rlvr_baselines.planning.shape import read_shape, shape_of
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.sampler import sampling_of
from rlvr_baselines.tally import Tally
from tests.baselines.helpers import TOY_RUN, config, episode, metrics
from tests.baselines.real_configs import CONFIGS
from tests.tiny_model import save_tiny_model, tiny_model

SMALL = {"num_hidden_layers": 4, "intermediate_size": 192, "vocab_size": 2000}


@cache
def real_shape(name):
    return shape_of(CONFIGS[name])


def plan_for(settings, gpus, gigabytes=80, engine="vllm"):
    return make_plan(real_shape(settings.model), settings, Hardware(gpus, gigabytes * GB, gigabytes * GB), engine)


def measured_share_of_the_plan(model, measure=added_bytes, **settings):
    """The peak of a second update of several micro-batches. Weights and moments must be just as planned."""
    lengths = {"max_tokens": 120, "max_context": 136, "micro_batch_tokens": 256, "logit_chunk_tokens": 64}
    settings, ranks = without_a_gpu(config(model=model, **lengths | settings), "transformers"), Ranks()
    learner = Learner(settings, Actor(settings, sampling_of(settings), ranks), ranks, Tally(ranks))
    group = [episode((list(range(6, 22)), [30 + at] * 120), reward=at % 2) for at in range(4 * ranks.count)]
    update = partial(grpo.learn, settings, learner, Batch([group]))
    update()

    def size(tensors):
        return sum(getattr(tensor, "_local_tensor", tensor).nbytes for tensor in tensors)

    memory, actor = Memory(read_shape(model), settings, ranks.count), learner.actor
    assert size({*actor.network.parameters(), *actor._reference.parameters()}) == memory.weights
    assert size(state[name] for state in learner.optimizer.state.values() for name in MOMENTS) == memory.optimizer
    return measure(ranks.device, update) / (memory.gradients + memory.activations + memory.gathered)


@pytest.mark.parametrize(
    ("kind", "shape", "settings"),
    [
        ("llama", {}, {}),
        ("llama", {"tie_word_embeddings": True}, {"gradient_checkpointing": True, "kl_coef": 0.1}),
        ("llama", {}, {"logit_chunk_tokens": 256, "top_p": 0.9}),
        ("qwen3", {"head_dim": 48}, {"precision": "bf16"}),
        ("qwen2", {}, {"precision": "bf16", "lora_rank": 8}),
        ("gemma2", {"head_dim": 32}, {"logit_chunk_tokens": 128}),
        ("qwen3_moe", {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 64}, {}),
    ],
)
def test_the_arithmetic_matches_the_tensors_that_are_really_allocated(tmp_path, kind, shape, settings):
    model = save_tiny_model(tmp_path, kind=kind, **SMALL | shape)
    assert 0.8 < measured_share_of_the_plan(model, **settings) < 1.1


@torch.no_grad()
def test_a_sequences_cache_is_as_large_as_the_models_own():
    model = tiny_model("qwen3", head_dim=48)
    layers = model(torch.arange(50)[None], use_cache=True).past_key_values.layers
    memory = Memory(shape_of(model.config), config(precision="fp32"), 1)
    assert memory.cache(50) == sum(layer.keys.nbytes + layer.values.nbytes for layer in layers)


def test_the_shapes_have_the_published_numbers_of_weights():
    assert [round(real_shape(name).weights / 1e7) for name in CONFIGS] == [13, 154, 762, 402, 819]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_config_fits(name):
    settings = resolve(read_settings(name), {})
    for gpus in (8,) if name == "grpo-8b" else (1, 8):
        plan = plan_for(settings, gpus, 79)  # What is free of a card that is sold as 80 GB.
        assert plan.fits and plan.samples_well
        assert plan.config.sharding == "fsdp" or name != "grpo-8b"


def test_4b_fits_one_gpu_because_the_optimizer_leaves_while_the_engine_is_awake():
    plan = plan_for(config(model="Qwen/Qwen3-4B", max_tokens=2048), 1)
    assert plan.fits and plan.config.offload_optimizer and plan.config.gradient_checkpointing
    assert not plan_for(config(model="Qwen/Qwen2.5-1.5B-Instruct"), 1).config.offload_optimizer
    fixed = {"offload_optimizer": False, "engine_args": {"gpu_memory_utilization": 0.4}}
    [shortfall] = plan_for(config(model="Qwen/Qwen3-4B", **fixed), 1).shortfalls
    assert shortfall.startswith("sampling needs")


def test_what_the_user_sets_is_kept():
    own = {"sharding": "fsdp", "gradient_checkpointing": True, "micro_batch_tokens": 999, "offload_optimizer": True}
    engine_args = {"gpu_memory_utilization": 0.3, "max_num_seqs": 7, "seed": 1}
    chosen = plan_for(config(model="Qwen/Qwen2.5-1.5B-Instruct", engine_args=engine_args, **own), 2).config
    assert {name: getattr(chosen, name) for name in own} == own and chosen.engine_args == engine_args


def test_a_hybrid_model_is_given_no_more_sequences_than_it_has_room_for_states():
    layers = {"num_hidden_layers": 48, "layer_types": ["conv"] * 47 + ["full_attention"], "hidden_size": 2048}
    with torch.device("meta"):
        shape = shape_of(tiny_model("lfm2", **layers).config)
    settings = config(problems_per_step=512, lora_rank=8)
    plan = make_plan(shape, settings, Hardware(1, 40 * GB, 40 * GB), "vllm")
    assert plan.fits and 32 < plan.config.engine_args["max_num_seqs"] < 1024
    assert plan.sequences * plan.memory.cache(1) < plan.cache


def test_a_layer_with_both_attention_and_a_state_is_planned_with_both():
    with torch.device("meta"):
        shape = shape_of(tiny_model("falcon_h1").config)
    assert len(shape.attention_windows) == shape.recurrent_layers == shape.layers


def test_the_engines_batch_follows_whole_groups_and_the_engines_own_limits():
    def plan(**settings):
        return plan_for(config(model="Qwen/Qwen2.5-1.5B-Instruct", problems_per_step=12, group_size=16, **settings), 8)

    assert plan().sequences == 32
    assert plan(engine_args={"max_num_batched_tokens": 20}).sequences == 20
    assert plan(max_context=1000, engine_args={"kv_cache_memory_bytes": 5 * plan().memory.cache(500)}).sequences == 5
    awake = plan(engine_args={"enable_sleep_mode": False})
    assert awake.fits and awake.learning["engine"] == 32 * GB


@pytest.fixture
def on_gpus(monkeypatch):
    """Plans a real run for GPUs of which torch only tells."""

    def planned(count, gigabytes, **settings):
        monkeypatch.setattr(hardware, "_gpus_of", lambda _: (gigabytes * GB, gigabytes * GB, True))
        ranks, settings = SimpleNamespace(device=torch.device("cuda"), count=count), config(**settings)
        return hardware.planned(settings, real_shape(settings.model), "vllm", ranks)[0]

    return planned


def test_a_claim_of_more_memory_lifts_a_refusal_but_gives_the_engine_no_more(on_gpus):
    with pytest.raises(TrainingError, match="does not fit on 1 GPU of 28 GB"):
        on_gpus(1, 28, model="Qwen/Qwen2.5-1.5B-Instruct")
    chosen = on_gpus(1, 28, model="Qwen/Qwen2.5-1.5B-Instruct", gpu_gb=80)
    assert chosen.gradient_checkpointing and 0 < chosen.engine_args["gpu_memory_utilization"] < 0.65
    assert on_gpus(1, 80, model="Qwen/Qwen2.5-1.5B-Instruct", gpu_gb=40).engine_args["gpu_memory_utilization"] < 0.4


def test_a_torch_that_cannot_shard_runs_what_fits_without(on_gpus, monkeypatch):
    assert on_gpus(8, 80, model="Qwen/Qwen3-4B").sharding == "fsdp"
    monkeypatch.setattr(sharding, "is_supported", lambda: False)
    assert on_gpus(8, 80, model="Qwen/Qwen3-4B").sharding == "none"
    for settings in ({"model": "Qwen/Qwen3-8B"}, {"model": "Qwen/Qwen3-4B", "sharding": "fsdp"}):
        with pytest.raises(TrainingError, match=r"Sharding needs torch 2\.13"):
            on_gpus(8, 80, **settings)


def test_a_stored_setting_that_no_longer_fits_is_given_a_value_that_a_flag_can_set(on_gpus):
    stored = {"gradient_checkpointing": False, "max_context": 32768, "model": "Qwen/Qwen2.5-1.5B-Instruct"}
    with pytest.raises(TrainingError, match="; set gradient_checkpointing to true"):
        on_gpus(1, 80, **stored)


@given(
    st.sampled_from(sorted(CONFIGS)),
    st.sampled_from([1, 2, 8, 64]),
    st.integers(8, 141),
    st.sampled_from([64, 4096, 30000]),
    st.sampled_from([0, 16]),
    st.sampled_from(["vllm", "transformers"]),
)
def test_a_plan_that_fits_is_within_the_gpu_and_a_larger_gpu_fits_too(model, gpus, gigabytes, tokens, rank, engine):
    settings = config(model=model, max_tokens=tokens, lora_rank=rank)
    plan = plan_for(settings, gpus, gigabytes, engine)
    if plan.fits:
        assert max(sum(plan.learning.values()), sum(plan.sampling.values())) <= gigabytes * GB
        assert plan.cache >= plan.memory.cache(min(tokens, 32768)) and 0 < plan.engine_share < 0.9
        assert plan_for(settings, gpus, gigabytes + 7, engine).fits
    else:
        assert report.as_record(plan, settings)["shortfalls"]


def test_the_command_needs_only_the_models_config_and_says_what_to_change(rlvr, tmp_path):
    CONFIGS["Qwen/Qwen3-8B"].save_pretrained(tmp_path / "8b")

    def plan(*words):
        return rlvr("train", "--plan", "-m", tmp_path / "8b", "--gpu-gb", 80, *words).stdout

    alone = json.loads(plan("--gpus", 1, "--json"))
    assert not alone["fits"] and alone["remedies"] == ["use 2 GPUs", "set lora_rank to 32"]
    assert json.loads(plan("--gpus", 2, "--json"))["fits"] and json.loads(plan("--lora-rank", 32, "--json"))["fits"]
    assert "fits on 8 GPUs of 80 GB" in plan("--gpus", 8) and "gathered shards" in plan("--gpus", 8)
    assert "set sharding to fsdp" in plan("--gpus", 8, "--sharding", "none")
    assert [path.name for path in tmp_path.iterdir()] == ["8b"]


def test_a_run_that_cannot_fit_is_refused_before_anything_loads(tmp_path):
    CONFIGS["Qwen/Qwen3-8B"].save_pretrained(tmp_path / "8b")
    with pytest.raises(TrainingError, match=r"does not fit on 1 GPU of 80 GB, since an update needs .*; use \d GPUs"):
        train(model=tmp_path / "8b", env="maze", gpu_gb=80, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_run_follows_its_plan_but_stores_what_it_was_given(toys, tiny, tmp_path, capsys):
    train(TOY_RUN, model=tiny, gpu_gb=8, out=tmp_path, steps=1)
    assert "A micro-batch has 16,384 tokens" in capsys.readouterr().err and metrics(tmp_path)[-1]["step"] == 1
    stored = json.loads((tmp_path / "run.json").read_text())
    assert (stored["micro_batch_tokens"], stored["sharding"], stored["gradient_checkpointing"]) == (0, "auto", None)
