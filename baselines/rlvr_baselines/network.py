"""A language model as the trainer uses it: micro-batches in, log-probabilities of sampled tokens out."""

from typing import Any, NamedTuple

import torch

from rlvr_baselines import attention
from rlvr_baselines.architecture import can_share_a_pass
from rlvr_baselines.batch import Tensor
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.head import Head
from rlvr_baselines.packing import MicroBatch, made_up
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.vision import Vision, placeholder_ids


class Scores(NamedTuple):
    """One entry for each sampled token of a micro-batch."""

    logprobs: Tensor
    entropy: Tensor
    hidden: Tensor
    """The state from which the token was predicted."""


class Network(torch.nn.Module):  # type: ignore[misc]
    """When it is sharded, the model's weights are whole only inside `score` and `check`."""

    def __init__(
        self, model: Any, sampling: Sampling, dtype: Any, chunk_tokens: int, vision: Vision | None = None
    ) -> None:
        super().__init__()
        self.model, self.dtype, self.vision = model, dtype, vision
        self.config = model.config.get_text_config()
        self.head = Head(self.config, sampling, dtype, chunk_tokens)
        self.sharing = can_share_a_pass(model)
        """Whether several sequences may be in one micro-batch."""
        if self.sharing:
            attention.install(model)

    def autocast(self, cache: bool = False) -> Any:
        """The cache holds a cast copy of every weight, which pays only where each is used many times."""
        is_bf16 = self.dtype == torch.bfloat16
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=is_bf16, cache_enabled=cache)

    def score(self, micro: MicroBatch) -> Scores:
        hidden = self._hidden(micro)[micro.rows]
        banned = placeholder_ids(self.model.config) if micro.pictures else []
        logprobs, entropy = self.head.score(self.model.get_output_embeddings(), hidden, micro.targets, banned)
        return Scores(logprobs[micro.prediction_of], entropy[micro.prediction_of], hidden[micro.prediction_of])

    def check(self) -> None:
        """Compare with the model's own forward pass, in case it does something that its config does not tell."""
        first, second, device = [5, 6, 7, 8, 9, 10, 11, 12], [5, 6, 13, 14, 15], self.model.device
        alone = made_up(second, device=device)
        with self.autocast():
            expected = self.model(input_ids=alone.ids[None], use_cache=False).logits[0]
        if self.sharing:
            try:
                self.sharing = self._ends_as(made_up(first, second, device=device), expected[-2:])
            except (ValueError, TypeError, RuntimeError, IndexError, AttributeError):
                self.sharing = False
        if not (self.sharing or self._ends_as(alone, expected)):
            raise TrainingError(f"cannot train {type(self.model).__name__}: its logits come from an unusual head")

    def _ends_as(self, micro: MicroBatch, expected: Tensor) -> bool:
        hidden = self._hidden(micro)[-len(expected) :].to(self.dtype)
        logits, _ = self.head.logits(hidden, *self.head.cast(self.model.get_output_embeddings()))
        tolerance = 0.05 if self.dtype == torch.bfloat16 else 1e-3
        return bool((logits - expected.float()).norm() <= tolerance * expected.float().norm())

    def _hidden(self, micro: MicroBatch) -> Tensor:
        inputs = {}
        if micro.pictures:
            assert self.vision
            inputs = self.vision.inputs([(micro.pictures, len(micro.ids))], len(micro.ids), self.model)
        elif self.sharing:
            inputs = attention.tree_inputs(micro, self.config, self.dtype)
        # Some classes name their base model wrongly, and then give themselves for it.
        body = self.model.model if self.model.base_model is self.model else self.model.base_model
        with self.autocast():
            output = body(input_ids=micro.ids[None], use_cache=False, **inputs)
        return output.last_hidden_state.squeeze(0)
