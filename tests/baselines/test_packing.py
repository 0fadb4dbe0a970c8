"""A packed micro-batch gives the log-probabilities that each sequence has by itself."""

from math import inf

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.utils._python_dispatch import TorchDispatchMode

from rlvr_baselines.batch import Batch
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.network import Network
from rlvr_baselines.packing import micro_batches
from rlvr_envs.rollout.policy import Sampling
from tests.baselines.helpers import episode, mixed_groups
from tests.tiny_model import plain_logprobs, tiny_model

IDS = st.lists(st.integers(1, 3), min_size=1, max_size=5)


@given(st.lists(st.tuples(IDS, IDS), min_size=1, max_size=8), st.integers(1, 30), st.integers(1, 3))
def test_each_sampled_token_is_predicted_once_from_exactly_its_own_past(turns, budget, ranks):
    batch, seen = Batch([[episode(turn) for turn in turns]]), {}
    for rank in range(ranks):
        for micro in micro_batches(batch.sequences, budget, inf, "cpu", rank, ranks):
            mask = micro.attention_mask(torch.float32)
            assert len(micro.ids) <= budget or mask is None
            visible = torch.ones(2 * micro.ids.shape).tril().bool() if mask is None else mask[0, 0] == 0
            for place, prediction in zip(micro.places.tolist(), micro.prediction_of, strict=True):
                past = visible[micro.rows[prediction]]
                assert place not in seen and micro.positions[past].tolist() == list(range(past.sum()))
                seen[place] = [*micro.ids[past].tolist(), micro.targets[prediction].item()]
    expected = [context + sampled[: count + 1] for context, sampled in turns for count in range(len(sampled))]
    assert seen == dict(enumerate(expected))


def test_a_groups_prompt_is_computed_once_and_nothing_is_padded():
    prompt = list(range(10, 60))
    batch = Batch([[episode((prompt, reply)) for reply in ([1, 2, 3, 4], [1, 2, 3, 4], [1, 5, 6], [7])]])
    [micro] = micro_batches(batch.sequences, 100, inf, "cpu")
    assert micro.ids.tolist() == [*prompt, 1, 2, 3, 5]
    assert (len(micro.places), len(micro.rows)) == (12, 7)


@pytest.mark.parametrize(
    ("kind", "settings", "longest_shared"),
    [
        ("llama", {}, inf),
        ("llama", {"attn_implementation": "eager"}, inf),
        ("qwen2", {}, inf),
        ("qwen3", {"head_dim": 32}, inf),
        ("gpt2", {}, inf),
        ("mistral", {"sliding_window": 14}, 14),
        ("gemma2", {"sliding_window": 14, "final_logit_softcapping": 1.0, "head_dim": 32}, 14),
        ("granite", {"logits_scaling": 4.0}, inf),
        ("cohere", {}, inf),
        ("lfm2", {"layer_types": ["conv", "full_attention"]}, 0),
        ("bloom", {}, 0),
    ],
)
def test_packing_is_exact_or_is_not_used(kind, settings, longest_shared):
    model, batch = tiny_model(kind, **settings), Batch(mixed_groups())
    network = Network(model, Sampling(temperature=0.8), torch.float32, chunk_tokens=7)
    assert network.longest_shared() == longest_shared
    found = torch.zeros(batch.size)
    for micro in micro_batches(batch.sequences, 90, longest_shared, "cpu"):
        found[micro.places] = network.score(micro).logprobs
    expected = [plain_logprobs(model, sequence.ids, 0.8)[sequence.mask] for sequence in batch.sequences]
    assert torch.allclose(found, torch.cat(expected), atol=1e-4)


def test_a_head_that_cannot_be_reproduced_is_refused():
    model = tiny_model()
    model.register_forward_hook(lambda _, __, output: output.logits.mul_(3) is None or None)
    with pytest.raises(TrainingError, match="unusual head"):
        Network(model, Sampling(), torch.float32, 9).longest_shared()


def test_logits_exist_only_for_a_chunk_at_a_time():
    vocabulary, chunk, rows, kept = 1009, 8, [], []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            result = function(*args, **kwargs or {})
            if isinstance(result, torch.Tensor) and result.shape[-1:] == (vocabulary,) and len(result) != 64:
                rows.append(result.numel() // vocabulary)
            return result

    def keep(tensor):
        kept.append(len(tensor) if tensor.shape[-1:] == (vocabulary,) and len(tensor) != 64 else 0)
        return tensor

    network = Network(tiny_model(vocab_size=vocabulary), Sampling(temperature=1), torch.float32, chunk)
    [micro] = micro_batches(Batch(mixed_groups()).sequences, 999, inf, "cpu")
    with Watch(), torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        network.score(micro).logprobs.sum().backward()
    assert len(micro.rows) > 10 * chunk and max(rows) == chunk and sum(kept) <= 2 * chunk
