"""From hidden states to the log-probabilities of sampled tokens, with logits for only a chunk of tokens at a time.

The backward pass is written out, so that the head's weight is cast once and gets one gradient, however many chunks
there are.
"""

from dataclasses import dataclass
from math import inf
from typing import Any

import torch

from rlvr_baselines.batch import Tensor
from rlvr_envs.rollout.distribution import outside_nucleus, without
from rlvr_envs.rollout.policy import Sampling


@dataclass(frozen=True)
class Head:
    text_config: Any
    sampling: Sampling
    dtype: Any
    chunk_tokens: int

    def score(self, layer: Any, hidden: Tensor, targets: Tensor, banned: list[int]) -> tuple[Tensor, Tensor]:
        """The log-probability of each target, and the entropy, which has no gradient."""
        weight, bias = self.cast(layer)
        # The function itself runs with gradients off, so it could not tell whether any will be asked for.
        logprobs, entropy = _Scoring.apply(
            hidden.to(self.dtype), weight, bias, targets, self, banned, torch.is_grad_enabled()
        )
        return logprobs, entropy

    def cast(self, layer: Any) -> tuple[Tensor, Tensor]:
        return layer.weight.to(self.dtype), None if layer.bias is None else layer.bias.to(self.dtype)

    def logits(self, hidden: Tensor, weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        """As the model's own head gives them, and their derivative by the linear layer's output."""
        config = self.text_config
        logits = torch.nn.functional.linear(hidden, weight, bias).float()
        slope = (getattr(config, "logit_scale", None) or 1) / (getattr(config, "logits_scaling", None) or 1)
        if slope != 1:
            logits *= slope
        if cap := getattr(config, "final_logit_softcapping", None):
            slope = logits.div_(cap).tanh_().square().neg_().add_(1).mul_(slope)
            logits *= cap
        return logits, slope

    def score_chunk(
        self, hidden: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, banned: list[int], derive: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities, entropies and, to `derive`, each surprisal's derivative by the linear layer's output.

        Tables of logits are large, so each is changed in place or dropped as soon as it can be.
        """
        table, slope = self.logits(hidden, weight, bias)
        if (temperature := self.sampling.temperature) not in (0, 1):
            table /= temperature
            slope /= temperature
        table, at = without(table, banned).log_softmax(-1), targets[:, None]
        logprobs, outside = table.gather(-1, at), outside_nucleus(table, self.sampling)
        if outside is not None:
            # Rounding, or an update since it was sampled, can push a token just outside.
            log_mass = table.masked_fill(outside.scatter_(-1, at, False), -inf).logsumexp(-1, keepdim=True)
            logprobs -= log_mass
        chances = table.exp()
        entropy = -table.mul_(chances).sum(-1)
        del table
        if not derive:
            return logprobs[:, 0], entropy, None
        if outside is not None:
            chances.masked_fill_(outside, 0).div_(log_mass.exp())
        derivative = chances.scatter_(-1, at, logprobs.expm1())
        if torch.is_tensor(slope) or slope != 1:
            derivative *= slope
        return logprobs[:, 0], entropy, derivative.to(self.dtype)


class _Scoring(torch.autograd.Function):  # type: ignore[misc]
    """The backward pass computes each chunk's logits again, except the last one's, which it starts with."""

    @staticmethod
    def forward(
        context: Any,
        hidden: Tensor,
        weight: Tensor,
        bias: Tensor,
        targets: Tensor,
        head: Head,
        banned: list[int],
        learning: bool,
    ) -> tuple[Tensor, Tensor]:
        logprobs, entropy = (hidden.new_empty(len(hidden), dtype=torch.float32) for _ in range(2))
        chunks = [slice(start, start + head.chunk_tokens) for start in range(0, len(hidden), head.chunk_tokens)]
        for rows in chunks:
            logprobs[rows], entropy[rows], context.derivative = head.score_chunk(
                hidden[rows], weight, bias, targets[rows], banned, derive=learning and rows is chunks[-1]
            )
        context.head, context.banned, context.chunks = head, banned, chunks
        context.save_for_backward(hidden, weight, bias, targets)
        context.mark_non_differentiable(entropy)
        return logprobs, entropy

    @staticmethod
    def backward(context: Any, by_logprob: Tensor, _: Tensor) -> tuple[Tensor, ...]:
        hidden, weight, bias, targets = context.saved_tensors
        by_hidden = torch.empty_like(hidden)
        by_weight = torch.zeros_like(weight) if context.needs_input_grad[1] else None
        by_bias = torch.zeros_like(bias) if context.needs_input_grad[2] else None
        derivative, context.derivative = context.derivative, None
        for rows in reversed(context.chunks):
            if derivative is None:
                derivative = context.head.score_chunk(hidden[rows], weight, bias, targets[rows], context.banned, True)[
                    2
                ]
            # Each token's factor goes on the narrow side of a product, which saves a pass over the logits.
            factor = -by_logprob[rows, None]
            by_hidden[rows] = factor * (derivative @ weight)
            if by_weight is not None:
                by_weight.addmm_(derivative.T, (factor * hidden[rows]).to(hidden.dtype))
            if by_bias is not None:
                by_bias.addmv_(derivative.T, factor[:, 0].to(hidden.dtype))
            derivative = None
        return by_hidden, by_weight, by_bias, None, None, None, None
