"""New weights reach a real vLLM in full, or the reload fails."""

import pytest
import torch

from rlvr_envs import generate
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import PolicyError
from tests.baselines.vllm_engines import as_saved, started
from tests.tiny_model import plain_logprobs, save_tiny_model, tiny_model

pytestmark = [pytest.mark.vllm, pytest.mark.xdist_group("one engine")]
EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32, "head_dim": 32}
TIED_EXPERTS = EXPERTS | {"kind": "qwen3_moe", "tie_word_embeddings": True, "attention_bias": True}
OTHER_LAYERS = {
    "sliding window": {
        "kind": "gemma3_text",
        "layer_types": ["sliding_attention", "full_attention"],
        "sliding_window": 16,
        "head_dim": 32,
    },
    "mamba": {
        "kind": "granitemoehybrid",
        "layer_types": ["mamba", "attention"],
        "num_local_experts": 4,
        "shared_intermediate_size": 32,
        "mamba_n_heads": 4,
        "mamba_d_state": 16,
        "position_embedding_type": "rope",
    },
}


def assert_samples_as(engine, model):
    for episode in rollouts(engine, generate("Maze", 2, difficulty=0), samples=2):
        tokens = episode.replies[0].tokens
        expected = plain_logprobs(model, tokens.context + tokens.sampled)[-len(tokens.sampled) :]
        assert torch.allclose(torch.tensor(tokens.logprobs), expected, atol=1e-3)


class TestTiedExperts:
    @pytest.fixture(scope="class")
    @classmethod
    def engine(cls, tmp_path_factory):
        with started(save_tiny_model(tmp_path_factory.mktemp("experts"), **TIED_EXPERTS)) as policy:
            yield policy

    @pytest.mark.parametrize("seed", [1, 2])
    def test_a_mixture_of_experts_follows_its_new_weights(self, engine, seed):
        model = tiny_model(seed=seed, **TIED_EXPERTS)
        assert "lm_head.weight" not in as_saved(model)
        engine.load_weights(as_saved(model).items())
        assert_samples_as(engine, model)

    @pytest.mark.parametrize(
        ("left_out", "named"),
        [
            ("layers.1.", r"trainer: model\.layers\.1\.self_attn\.qkv_proj\.weight, .* and \d more;"),
            ("model.norm.", r"trainer: model\.norm\.weight;"),
            ("embed_tokens", r"trainer: model\.embed_tokens\.weight, lm_head\.weight;"),
            ("0.self_attn.k_proj.weight", r"trainer: part of model\.layers\.0\.self_attn\.qkv_proj\.weight;"),
            ("0.self_attn.v_proj.bias", r"trainer: part of model\.layers\.0\.self_attn\.qkv_proj\.bias;"),
            ("_proj.bias", r"trainer: model\.layers\.0\.self_attn\.qkv_proj\.bias, "),
            ("1.mlp.experts.2.up_proj", r"trainer: part of model\.layers\.1\.mlp\.experts\.[\w.]*w13_weight;"),
        ],
    )
    def test_a_missed_weight_is_named_at_every_reload(self, engine, left_out, named):
        model = tiny_model(seed=3, **TIED_EXPERTS)
        for _ in range(2):
            with pytest.raises(PolicyError, match=named):
                engine.load_weights(item for item in as_saved(model).items() if left_out not in item[0])
        engine.load_weights(as_saved(model).items())
        assert_samples_as(engine, model)

    def test_the_weights_are_read_to_their_end_even_if_one_is_refused(self, engine):
        weights = iter([("no_such.weight", torch.zeros(1)), *as_saved(tiny_model(**TIED_EXPERTS)).items()])
        with pytest.raises(PolicyError, match="no_such"):
            engine.load_weights(weights)
        assert next(weights, None) is None


@pytest.mark.parametrize("settings", OTHER_LAYERS.values(), ids=OTHER_LAYERS)
def test_other_kinds_of_layer_follow_their_new_weights(tmp_path, caplog, settings):
    with started(save_tiny_model(tmp_path, **settings), max_context=None) as engine:
        assert engine.max_context == 4096 and "truncated" not in caplog.text
        for seed in (1, 2):
            with engine.building_plain_models():
                model = tiny_model(seed=seed, **settings)
            engine.sleep()
            engine.load_weights(as_saved(model).items())
            assert_samples_as(engine, model)
