"""The distribution that tokens are drawn from. Samplers and trainers must agree on it."""

from typing import Any

from rlvr_envs.rollout.policy import Sampling


def tempered(logits: Any, sampling: Sampling) -> Any:
    return logits.float() if sampling.temperature in (0, 1) else logits.float() / sampling.temperature


def without(logits: Any, ids: list[int]) -> Any:
    """They get a finite logit, since an infinite one would make the entropy NaN."""
    import torch

    return logits.index_fill(-1, torch.tensor(ids, device=logits.device), -1e30) if ids else logits


def outside_nucleus(logits: Any, sampling: Sampling) -> Any | None:
    """Which tokens top-k and then top-p leave out, as in vLLM. None if neither applies."""
    logits, outside = logits.detach(), None
    if sampling.top_k and sampling.top_k < logits.shape[-1]:
        outside = logits < logits.topk(sampling.top_k).values[..., -1:]
        logits = logits.masked_fill(outside, float("-inf"))
    if sampling.top_p < 1:
        ascending, order = logits.sort()
        tail = ascending.softmax(-1).cumsum(-1) <= 1 - sampling.top_p
        tail[..., -1] = False
        outside = tail.scatter(-1, order, tail)
    return outside
