"""Attention over a tree of tokens with no dense mask, so that flash kernels can run.

Each branch is one causal call, whose queries are its own tokens and whose keys are its whole path from the root.
"""

from typing import Any

import torch
import transformers
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.bias import causal_lower_right
from torch.nn.functional import pad, scaled_dot_product_attention

from rlvr_baselines.architecture import windows
from rlvr_baselines.batch import Tensor
from rlvr_baselines.packing import MicroBatch

_NAME = "rlvr_tree"
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
"""Not cuDNN's, which is built anew for each new length."""
_BAND_QUERIES = 1024
_WIDEST_GROUPED_HEAD = 128


def install(model: Any) -> None:
    """The model attends as before, unless it is called with `tree_inputs`."""
    transformers.AttentionInterface.register(_NAME, _attend)
    transformers.AttentionMaskInterface.register(_NAME, transformers.AttentionMaskInterface()["sdpa"])
    # The public setter would change a vision tower too.
    model.config.get_text_config()._attn_implementation_internal = _NAME


def tree_inputs(micro: MicroBatch, text_config: Any, dtype: Any) -> dict[str, Any]:
    # transformers makes no mask of its own when it is given one of four dimensions.
    no_mask = torch.empty((1, 1, 0, 0), dtype=dtype, device=micro.ids.device)
    tree = Tree(micro, windows(text_config), dtype)
    return {"position_ids": micro.positions[None], "attention_mask": no_mask, "tree": tree}


class Tree:
    def __init__(self, micro: MicroBatch, layer_windows: list[int | None], dtype: Any) -> None:
        self.micro, self.windows, self.dtype = micro, layer_windows, dtype
        self._bands: dict[int, Tensor] = {}

    def attend(self, layer: int, query: Tensor, key: Tensor, value: Tensor, scale: float | None) -> Tensor:
        """The tensors are shaped (tokens, heads, width), and so is the result."""
        micro, window = self.micro, self.windows[layer]
        # Rotary positions leave fp32 behind under autocast, which no flash kernel takes.
        query, key, value = (each.to(self.dtype) for each in (query, key, value))
        if len(micro.branch_sizes) > 1:
            key, value = key.index_select(0, micro.paths), value.index_select(0, micro.paths)
        branches = query.split(micro.branch_sizes), key.split(micro.path_sizes), value.split(micro.path_sizes)
        outputs = []
        with sdpa_kernel(_KERNELS):
            for queries, keys, values in zip(*branches, strict=True):
                if window is None or len(keys) <= window:
                    outputs.append(_causal(queries, keys, values, scale))
                else:
                    outputs += self._windowed(queries, keys, values, scale, window)
        return outputs[0] if len(outputs) == 1 else torch.cat(outputs)

    def _windowed(
        self, queries: Tensor, keys: Tensor, values: Tensor, scale: float | None, window: int
    ) -> list[Tensor]:
        """A block of queries at a time, over only the keys that the block can see."""
        outputs, start = [], len(keys) - len(queries)
        for block in queries.split(_BAND_QUERIES):
            first, end = max(0, start - window), start + len(block)
            band = self._band(window)[: len(block), first - (start - window) : window + len(block)]
            if band.storage_offset():
                band = band.clone()  # A GPU's kernel needs a mask that starts at an aligned address.
            outputs.append(_kernel(block, keys[first:end], values[first:end], scale, band))
            start = end
        return outputs

    def _band(self, window: int) -> Tensor:
        """The mask of a block of queries, over the `window` keys before the block and the block's own."""
        if window not in self._bands:
            rows, device = min(_BAND_QUERIES, max(self.micro.branch_sizes)), self.micro.ids.device
            seen = torch.ones((rows, window + rows), dtype=torch.bool, device=device).triu(1).tril(window)
            self._bands[window] = torch.zeros_like(seen, dtype=self.dtype).masked_fill(~seen, -torch.inf)
        return self._bands[window]


def _causal(queries: Tensor, keys: Tensor, values: Tensor, scale: float | None) -> Tensor:
    ancestors = len(keys) - len(queries)
    if not ancestors:
        return _kernel(queries, keys, values, scale)
    if not queries.is_cuda and ancestors < len(queries):
        # A CPU has no kernel for a triangle that starts late. Idle queries cost less than a mask would.
        return _kernel(pad(queries, (0, 0, 0, 0, ancestors, 0)), keys, values, scale)[ancestors:]
    # Given the real sizes, torch would allocate an unused tensor of that shape.
    triangle = causal_lower_right(1, 1)
    triangle.seq_len_q, triangle.seq_len_kv = len(queries), len(keys)
    return _kernel(queries, keys, values, scale, triangle)


def _kernel(queries: Tensor, keys: Tensor, values: Tensor, scale: float | None, mask: Tensor = None) -> Tensor:
    """Causal, unless there is a mask."""
    if (copies := queries.shape[1] // keys.shape[1]) > 1 and not _takes_grouped_heads(keys, values, mask):
        keys, values = keys.repeat_interleave(copies, 1), values.repeat_interleave(copies, 1)
    queries, keys, values = (each.transpose(0, 1)[None] for each in (queries, keys, values))
    is_grouped = queries.shape[1] != keys.shape[1]
    output = scaled_dot_product_attention(
        queries, keys, values, attn_mask=mask, is_causal=mask is None, scale=scale, enable_gqa=is_grouped
    )
    return output.squeeze(0).transpose(0, 1)


def _takes_grouped_heads(keys: Tensor, values: Tensor, mask: Tensor) -> bool:
    """On a GPU only the flash kernel does, and anything else would fall back to a score for each pair of tokens."""
    suits_flash = keys.dtype == torch.bfloat16 and keys.shape[-1] == values.shape[-1] <= _WIDEST_GROUPED_HEAD
    return not keys.is_cuda or (suits_flash and type(mask) is not torch.Tensor)


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor, **inputs: Any
) -> tuple[Tensor, None]:
    if (tree := inputs.pop("tree", None)) is None:
        plain = transformers.AttentionInterface()["sdpa"]
        return plain(module, query, key, value, attention_mask, **inputs)[0], None
    tokens_first = (each.squeeze(0).transpose(0, 1) for each in (query, key, value))
    return tree.attend(module.layer_idx, *tokens_first, inputs.get("scaling")).contiguous()[None], None
