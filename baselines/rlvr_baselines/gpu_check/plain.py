"""An update's gradient by the most ordinary route: padded rows, the model's own attention and all its logits."""

from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from rlvr_baselines.batch import Batch, Tensor


def plain_backward(model: Any, batch: Batch, factors: Tensor, rows_at_once: int, is_bf16: bool) -> None:
    """Adds the gradient of the sampled tokens' log-probabilities, each times its factor, to the model's."""

    def padded(rows: list[Any]) -> Tensor:
        return pad_sequence([torch.as_tensor(row, device=batch.device) for row in rows], batch_first=True)

    ids = padded([sequence.ids for sequence in batch.sequences])
    present = padded([[1] * len(sequence.ids) for sequence in batch.sequences])
    sampled = padded([sequence.mask for sequence in batch.sequences])
    weights = torch.zeros(sampled.shape, device=batch.device).masked_scatter(sampled, factors)
    for rows in torch.arange(len(ids), device=batch.device).split(rows_at_once):
        with torch.autocast(batch.device.type, torch.bfloat16, enabled=is_bf16):
            logits = model(input_ids=ids[rows, :-1], attention_mask=present[rows, :-1], use_cache=False).logits
        logprobs = logits.log_softmax(-1, dtype=torch.float32).gather(-1, ids[rows, 1:, None])[..., 0]
        del logits
        (logprobs * weights[rows]).sum().backward()
