"""The trained weights reach the sampler and the disk whole, and a sampler that lacks them stops the run."""

import json
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file

from rlvr_baselines import checkpoints, sync_check, train
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.lora import rounded_without_bias
from rlvr_baselines.sampler import Sampler
from rlvr_envs.rollout import transformers_policy
from tests.baselines.helpers import TOY_RUN, config, episode, learner_for, metrics, weights
from tests.tiny_model import plain_logprobs, save_tiny_model, tiny_model

pytestmark = pytest.mark.usefixtures("toys")


def with_an_update(actor, size):
    torch.manual_seed(0)
    for layer in actor.lora.layers.values():
        torch.nn.init.normal_(layer.lora_B["default"].weight, std=size)
    return actor


def share_of(update, change):
    """How much of the update the change holds."""
    return float((change * update).sum() / update.square().sum())


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("llama", {}),
        ("gpt2", {}),
        ("gpt_neox", {}),
        ("mixtral", {"num_local_experts": 2}),
        ("qwen3_moe", {"num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 32}),
        # Its router has a buffer that is saved.
        ("glm4_moe", {"n_routed_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 32}),
    ],
)
@pytest.mark.filterwarnings("ignore:fan_in_fan_out")
def test_the_engine_and_the_disk_get_what_peft_and_transformers_would_save(tmp_path, kind, settings):
    model = save_tiny_model(tmp_path / "start", kind=kind, **settings)
    actor = with_an_update(learner_for(config(model=model, lora_rank=2)).actor, 0.1)
    pushed = {name: weight.clone() for name, weight in actor.checkpoint_weights(torch.float32)}
    (tmp_path / "ours").mkdir()
    checkpoints.save_model(actor, tmp_path / "ours")
    adapted = plain_logprobs(actor.model, [6, 7, 8, 9])
    actor.lora._peft.merge_and_unload().save_pretrained(tmp_path / "theirs")
    saved, expected = (load_file(tmp_path / whose / "model.safetensors") for whose in ("ours", "theirs"))
    assert pushed.keys() == saved.keys() == expected.keys()
    assert all(torch.equal(pushed[name], saved[name]) for name in saved)
    assert all(torch.allclose(saved[name], expected[name], atol=1e-6) for name in saved)
    merged = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "ours")
    assert torch.allclose(plain_logprobs(merged, [6, 7, 8, 9]), adapted, atol=1e-4)
    assert not torch.equal(weights(model), weights(tmp_path / "ours"))


@pytest.fixture
def early_lora(tmp_path):
    """A bf16 model whose update is far smaller than the steps of bf16."""
    model = save_tiny_model(tmp_path / "start", hidden_size=256, intermediate_size=512, num_hidden_layers=1)
    return with_an_update(learner_for(config(model=model, lora_rank=32, precision="bf16")).actor, 1e-4)


def test_an_early_lora_update_is_not_rounded_away_in_the_engine_or_on_disk(early_lora, tmp_path):
    def flat(tensors):
        return torch.cat([tensor.detach().flatten() for tensor in tensors]).float()

    layers = early_lora.lora.layers
    start = flat(layer.base_layer.weight for layer in layers.values())
    update = flat(layer.get_delta_weight("default") for layer in layers.values())
    assert share_of(update, (start + update).bfloat16().float() - start) < 0.3
    pushed = dict(early_lora.checkpoint_weights(torch.bfloat16))
    assert share_of(update, flat(pushed[f"{name}.weight"] for name in layers) - start) == pytest.approx(1, abs=0.03)
    checkpoints.save_model(early_lora, tmp_path)
    final = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, dtype="auto")
    change = flat(final.get_submodule(name).weight for name in layers) - start
    assert (change - update).norm() < 1e-3 * update.norm()


@torch.no_grad()
def test_an_early_lora_update_is_not_rounded_away_in_the_trainers_own_pass(early_lora):
    layer, inputs = early_lora.model.model.layers[0].mlp.up_proj, torch.randn(1000, 256).bfloat16()
    update = inputs.float() @ layer.get_delta_weight("default").T
    with early_lora.network.autocast():
        adapted = layer(inputs).float()
        with early_lora.lora.switched_off():
            plain = layer(inputs).float()
    assert share_of(update, (plain + update).bfloat16().float() - plain) < 0.3
    assert share_of(update, adapted - plain) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_rounding_leaves_exact_numbers_alone_and_repeats(dtype):
    values = torch.randn(1000, generator=torch.Generator().manual_seed(0))
    assert torch.equal(rounded_without_bias(values.to(dtype).float(), dtype, 1), values.to(dtype))
    rounded = rounded_without_bias(values, dtype, 1)
    assert torch.equal(rounded, rounded_without_bias(values, dtype, 1))
    assert ((rounded - values).abs() <= values.abs() * torch.finfo(dtype).eps).all()


@pytest.mark.parametrize("algorithm", ["grpo", "dapo"])
def test_a_sampler_with_other_weights_is_stopped_at_the_first_step_though_no_group_has_a_signal(
    tiny, tmp_path, monkeypatch, algorithm
):
    wake = Sampler.wake

    def wake_with_garbage(sampler):
        wake(sampler)
        sampler.policy.model = tiny_model(seed=1)

    settings = TOY_RUN | {"model": tiny, "env": "arithmetic", "algorithm": algorithm, "steps": 1, "eval_every": 0}
    train(settings, out=tmp_path / "sound")
    [row] = metrics(tmp_path / "sound")
    assert row["groups_skipped"] == row["groups"] and row["sync_gap"] < 1e-4
    monkeypatch.setattr(Sampler, "wake", wake_with_garbage)
    with pytest.raises(TrainingError, match="at step 1, the sampler's log-probabilities differ"):
        train(settings, out=tmp_path / "broken")
    assert not (tmp_path / "broken/checkpoints").exists()


def test_a_sampler_that_is_a_little_off_is_stopped_in_a_step_that_trains(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(transformers_policy, "tempered", lambda logits, _: logits * 1.2)
    with pytest.raises(TrainingError, match="at step 1, the sampler's log-probabilities differ"):
        train(TOY_RUN, model=tiny, out=tmp_path, steps=1)
    assert not (tmp_path / "checkpoints").exists()


@pytest.mark.parametrize(("error", "gap"), [(1.0, 1.0), (float("nan"), float("inf"))])
def test_one_broken_engine_does_not_hide_among_sound_ones(tiny, error, gap):
    right = plain_logprobs(tiny_model(), [6, 7, 8, 9])[1:].detach()
    sound, broken = ([episode(([6, 7], [8, 9], logprobs.tolist()))] for logprobs in (right, right - error))
    assert sync_check.worst_gap(learner_for(config(model=tiny)), [sound, [], broken, sound]) == pytest.approx(
        gap, rel=1e-3
    )


def test_one_token_that_is_far_off_by_chance_does_not_stop_a_run(tiny):
    right = plain_logprobs(tiny_model(), [6, 7, 8])[1:].detach()
    sound, unlucky = (episode(([6, 7], [8], logprobs.tolist())) for logprobs in (right, right - 0.5))
    learner = learner_for(config(model=tiny))
    assert sync_check.checked_gap(learner, [[unlucky] * 8 + [sound] * 24], is_fp32=False) == pytest.approx(0.125, 1e-3)
    with pytest.raises(TrainingError, match=r"by 0\.50 on average"):
        sync_check.checked_gap(learner, [[unlucky] * 32], is_fp32=False)


def test_a_large_model_is_saved_in_several_files_and_resumes_from_them(tiny, tmp_path, monkeypatch):
    settings = TOY_RUN | {"model": tiny, "eval_every": 0}
    train(settings, out=tmp_path / "whole")
    monkeypatch.setattr(checkpoints, "_FILE_BYTES", 50_000)
    train(settings, out=tmp_path / "parts", steps=2)
    checkpoint = tmp_path / "parts/checkpoints/step-2"
    assert len(list(checkpoint.glob("model-*.safetensors"))) > 2 and len(list(checkpoint.glob("optimizer*.pt"))) > 2
    (checkpoint / "optimizer-2.pt").rename(tmp_path / "aside")
    with pytest.raises(TrainingError, match=r"cannot read .*optimizer-2\.pt"):
        train(out=tmp_path / "parts", resume=True, steps=4)
    (tmp_path / "aside").rename(checkpoint / "optimizer-2.pt")
    train(out=tmp_path / "parts", resume=True, steps=4)
    assert torch.equal(weights(tmp_path / "parts/final"), weights(tmp_path / "whole/final"))


def test_a_quantised_checkpoint_is_refused(tmp_path):
    path = Path(save_tiny_model(tmp_path / "model"), "config.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"quantization_config": {"quant_method": "awq"}}))
    with pytest.raises(TrainingError, match="quantised checkpoint"):
        train(TOY_RUN, model=path.parent, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
