"""A packed micro-batch gives the log-probabilities that each sequence has by itself."""

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode

from rlvr_baselines import attention
from rlvr_baselines.batch import Batch
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.head import Head
from rlvr_baselines.network import Network
from rlvr_baselines.packing import KEYS_PER_TOKEN, laid_out, packed
from rlvr_envs.rollout.distribution import outside_nucleus
from rlvr_envs.rollout.policy import Sampling
from tests.baselines.helpers import assert_same_direction_and_size, episode, micro_batches, mixed_groups
from tests.tiny_model import plain_logprobs, tiny_model

IDS = st.lists(st.integers(1, 3), min_size=1, max_size=5)
WINDOW = {"sliding_window": 7}
LINEAR = {"layer_types": ["linear_attention", "full_attention"], "linear_num_value_heads": 2, "linear_num_key_heads": 2}


def past_of(micro, row):
    """The indexes that the token in this row attends to."""
    for size, path in zip(micro.branch_sizes, micro.paths.split(micro.path_sizes), strict=True):
        if row in path[-size:]:
            return path[path <= row]
    raise AssertionError(f"row {row} is in no branch")


@given(st.lists(st.tuples(IDS, IDS), min_size=1, max_size=8), st.integers(1, 30), st.booleans(), st.integers(1, 3))
def test_each_sampled_token_is_predicted_once_from_exactly_its_own_past(turns, budget, sharing, ranks):
    batch, seen = Batch([[episode(turn) for turn in turns]]), {}
    for members in (members for share in packed(batch.sequences, budget, sharing, ranks) for members in share):
        micro = laid_out(members, "cpu")
        assert len(members) == 1 or (sharing and len(micro.ids) <= budget)
        for place, prediction in zip(micro.places.tolist(), micro.prediction_of, strict=True):
            past = past_of(micro, micro.rows[prediction])
            assert place not in seen and micro.positions[past].tolist() == list(range(len(past)))
            seen[place] = [*micro.ids[past].tolist(), micro.targets[prediction].item()]
    expected = [context + sampled[: count + 1] for context, sampled in turns for count in range(len(sampled))]
    assert seen == dict(enumerate(expected))


def test_a_groups_prompt_is_computed_once_and_nothing_is_padded():
    prompt = list(range(10, 60))
    batch = Batch([[episode((prompt, reply)) for reply in ([1, 2, 3, 4], [1, 2, 3, 4], [1, 5, 6], [7])]])
    [micro] = micro_batches(batch.sequences, 100)
    assert micro.ids.tolist() == [*prompt, 1, 2, 3, 5]
    assert (len(micro.places), len(micro.rows)) == (12, 7)


def test_many_short_replies_to_a_long_prompt_copy_a_bounded_number_of_keys():
    batch = Batch([[episode((list(range(100)), [reply, 1])) for reply in range(64)]])
    assert max(len(micro.paths) for micro in micro_batches(batch.sequences, 200)) <= KEYS_PER_TOKEN * 200


def gradient_of(model, logprobs):
    signs = torch.linspace(-1, 2, len(logprobs))
    found = torch.autograd.grad(signs @ logprobs, list(model.parameters()), materialize_grads=True)
    return torch.cat([each.flatten() for each in found])


@pytest.mark.parametrize(
    ("kind", "settings", "sharing"),
    [
        ("llama", {}, True),
        ("llama", WINDOW, True),  # Its model ignores that key.
        ("qwen2", WINDOW, True),  # Its window is off.
        ("qwen2", WINDOW | {"use_sliding_window": True, "max_window_layers": 1}, True),
        ("qwen3", {"head_dim": 32}, True),
        ("phi", {}, True),  # Its head has a bias.
        ("mistral", WINDOW, True),
        ("gemma3_text", WINDOW | {"layer_types": ["sliding_attention", "full_attention"], "head_dim": 32}, True),
        ("granite", {"logits_scaling": 4.0}, True),
        ("cohere", {}, True),
        ("gemma2", WINDOW | {"final_logit_softcapping": 1.0, "head_dim": 32}, False),  # Its scores are capped.
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, False),
        ("bloom", {}, False),
    ],
)
def test_packing_is_exact_or_is_not_used(kind, settings, sharing, monkeypatch):
    monkeypatch.setattr(attention, "_BAND_QUERIES", 5)
    model, batch = tiny_model(kind, **settings), Batch(mixed_groups())
    expected = torch.cat([plain_logprobs(model, sequence.ids, 0.8)[sequence.mask] for sequence in batch.sequences])
    network = Network(model, Sampling(temperature=0.8), torch.float32, chunk_tokens=7)
    network.check()
    assert network.sharing == sharing
    found = torch.zeros(batch.size)
    for micro in micro_batches(batch.sequences, 90, sharing):
        found[micro.places] = network.score(micro).logprobs
    assert torch.allclose(found, expected, atol=1e-4)
    assert_same_direction_and_size(gradient_of(model, found), gradient_of(model, expected))


@pytest.mark.skipif(not hasattr(transformers, "Qwen3_5TextConfig"), reason="needs transformers 5")
def test_linear_attention_never_shares_a_pass_even_where_rounding_would_hide_the_leak():
    model = tiny_model("qwen3_5_text", initializer_range=0.02, **LINEAR)
    network = Network(model, Sampling(), torch.bfloat16, 9)
    assert not network.sharing
    network.check()
    assert not network.sharing


@pytest.mark.parametrize(("kind", "settings"), [("llama", {}), ("mistral", {"sliding_window": 40})])
def test_no_tensor_has_an_entry_for_each_pair_of_tokens(kind, settings, monkeypatch):
    monkeypatch.setattr(attention, "_BAND_QUERIES", 32)
    network = Network(tiny_model(kind, **settings), Sampling(temperature=1), torch.float32, 64)
    batch = Batch([[episode(([7] * 30, [reply] * 300)) for reply in (8, 9, 10)]])
    [micro] = micro_batches(batch.sequences, 999)
    with torch.profiler.profile(record_shapes=True) as profile:
        network.score(micro).logprobs.sum().backward()
    shapes = [shape for event in profile.events() for shape in event.input_shapes if len(shape) > 1]
    assert shapes and not [shape for shape in shapes if isinstance(shape[0], int) and sorted(shape)[-2] >= 299]
    assert any("flash_attention" in event.name for event in profile.events())


@pytest.mark.parametrize("sampling", [Sampling(temperature=0.7, top_p=0.8), Sampling(temperature=1, top_k=5)])
def test_the_heads_own_backward_pass_is_autograds(sampling):
    torch.manual_seed(0)
    layer, hidden = torch.nn.Linear(8, 30), torch.randn(11, 8, requires_grad=True)
    targets, banned = torch.randint(2, 30, (11, 1)), [0, 1]
    logits = (layer(hidden) / sampling.temperature).index_fill(-1, torch.tensor(banned), -torch.inf)
    nucleus = logits.masked_fill(outside_nucleus(logits, sampling).scatter(-1, targets, False), -torch.inf)
    expected = nucleus.log_softmax(-1).gather(-1, targets)[:, 0]
    found, entropy = Head(None, sampling, torch.float32, 4).score(layer, hidden, targets[:, 0], banned)
    assert torch.allclose(found, expected, atol=1e-5)
    assert torch.allclose(entropy, torch.distributions.Categorical(logits=logits).entropy(), atol=1e-5)
    signs, inputs = torch.randn(11), [hidden, *layer.parameters()]
    for ours, theirs in zip(*(torch.autograd.grad(signs @ each, inputs) for each in (found, expected)), strict=True):
        assert torch.allclose(ours, theirs, atol=1e-5)


def test_a_head_that_cannot_be_reproduced_is_refused():
    model = tiny_model()
    model.register_forward_hook(lambda _, __, output: output.logits.mul_(3) is None or None)
    with pytest.raises(TrainingError, match="unusual head"):
        Network(model, Sampling(), torch.float32, 9).check()


class NewTensors(TorchDispatchMode):
    """Notes the shape of each result that is neither a view nor changed in place."""

    def __init__(self):
        super().__init__()
        self.shapes = []

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        result = function(*args, **kwargs or {})
        if isinstance(result, torch.Tensor) and function._schema.returns[0].alias_info is None:
            self.shapes.append(tuple(result.shape))
        return result


def test_logits_exist_for_a_chunk_at_a_time_and_the_head_is_cast_once():
    vocabulary, width, chunk = 1009, 64, 8
    layer, hidden = torch.nn.Linear(width, vocabulary, bias=False), torch.randn(100, width)
    with NewTensors() as new:
        logprobs, _ = Head(None, Sampling(), torch.bfloat16, chunk).score(layer, hidden, torch.arange(100), [])
        logprobs.sum().backward()
    assert max(shape[0] for shape in new.shapes if shape[1:] == (vocabulary,)) == chunk
    assert new.shapes.count((vocabulary, width)) == 3  # The cast, its gradient, and that gradient in fp32.
