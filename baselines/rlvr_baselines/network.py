"""A language model as the trainer uses it: micro-batches in, log-probabilities of sampled tokens out."""

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import torch
from torch.utils.checkpoint import checkpoint

from rlvr_baselines.batch import Sequence, Tensor
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.packing import MicroBatch, micro_batches
from rlvr_envs.rollout.distribution import outside_nucleus, tempered, without
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.vision import Vision, placeholder_ids


@dataclass(frozen=True)
class Scores:
    """One entry for each sampled token of a micro-batch."""

    logprobs: Tensor
    entropy: Tensor
    hidden: Tensor
    """The state from which the token was predicted."""


class Network:
    def __init__(
        self, model: Any, sampling: Sampling, dtype: Any, chunk_tokens: int, vision: Vision | None = None
    ) -> None:
        self.model, self.sampling, self.dtype, self.chunk_tokens = model, sampling, dtype, chunk_tokens
        self.config, self.vision = model.config.get_text_config(), vision

    def autocast(self) -> Any:
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def score(self, micro: MicroBatch) -> Scores:
        hidden = self._hidden(micro)[micro.rows]
        chunks = list(zip(hidden.split(self.chunk_tokens), micro.targets.split(self.chunk_tokens), strict=True))
        banned = placeholder_ids(self.model.config) if micro.pictures else []
        # The backward pass computes a chunk's logits again. Only the last, which it needs first, are kept.
        scored = [checkpoint(self._score_chunk, *chunk, banned, use_reentrant=False) for chunk in chunks[:-1]]
        logprobs, entropy = map(torch.cat, zip(*scored, self._score_chunk(*chunks[-1], banned), strict=True))
        return Scores(logprobs[micro.prediction_of], entropy[micro.prediction_of], hidden[micro.prediction_of])

    def longest_shared(self) -> float:
        """The longest sequence that may share a micro-batch. Raises if the model's logits cannot be reproduced.

        A recurrent or convolutional layer ignores the attention mask, so sharing is tried before it is trusted.
        """
        first, second = [5, 6, 7, 8, 9, 10, 11, 12], [5, 6, 13, 14, 15]
        both = [Sequence(ids, np.ones(len(ids) - 1, dtype=bool), 0) for ids in (first, second)]
        [alone], [forked] = (micro_batches(some, 99, inf, self.model.device) for some in (both[1:], both))
        with torch.no_grad():
            with self.autocast():
                expected = self.model(input_ids=alone.ids[None], use_cache=False).logits[0]
            if not self._close(self._logits(hidden := self._hidden(alone)), expected):
                raise TrainingError(f"cannot train {type(self.model).__name__}: its logits come from an unusual head")
            try:
                if not self._close(self._hidden(forked)[-2:], hidden[-2:]):
                    return 0
            except (ValueError, TypeError, RuntimeError, IndexError):
                return 0
        # Our mask would replace a local window's.
        names = ("sliding_window", "attention_chunk_size", "window_size")
        return float(min(getattr(self.config, name, None) or inf for name in names))

    def _close(self, actual: Tensor, expected: Tensor) -> bool:
        tolerance = 0.05 if self.dtype == torch.bfloat16 else 1e-3
        return bool((actual.float() - expected.float()).norm() <= tolerance * expected.float().norm())

    def _hidden(self, micro: MicroBatch) -> Tensor:
        tree = {"attention_mask": micro.attention_mask(self.dtype), "position_ids": micro.positions[None]}
        inputs = tree if micro.forked else {}
        if micro.pictures:
            assert self.vision
            inputs = self.vision.inputs([(micro.pictures, len(micro.ids))], len(micro.ids), self.model)
        with self.autocast():
            output = self.model.base_model(input_ids=micro.ids[None], use_cache=False, **inputs)
        return output.last_hidden_state[0]

    def _logits(self, hidden: Tensor) -> Tensor:
        with self.autocast():
            logits = self.model.get_output_embeddings()(hidden).float()
        scale = (getattr(self.config, "logit_scale", None) or 1) / (getattr(self.config, "logits_scaling", None) or 1)
        if scale != 1:
            logits = logits * scale
        if cap := getattr(self.config, "final_logit_softcapping", None):
            logits = torch.tanh(logits / cap) * cap
        return logits

    def _score_chunk(self, hidden: Tensor, targets: Tensor, banned: list[int]) -> tuple[Tensor, Tensor]:
        logits = without(tempered(self._logits(hidden), self.sampling), banned)
        logprobs = logits.log_softmax(-1)
        with torch.no_grad():
            entropy = -torch.linalg.vecdot(logprobs.exp(), logprobs)
        if (outside := outside_nucleus(logits, self.sampling)) is not None:
            # Rounding, or an update since it was sampled, can push a token just outside.
            logprobs = logits.masked_fill(outside.scatter(-1, targets[:, None], False), -inf).log_softmax(-1)
        return logprobs.gather(-1, targets[:, None])[:, 0], entropy
