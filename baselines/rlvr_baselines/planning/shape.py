"""The sizes of a model that decide its memory. They come from its config, and no weight is read."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers

from rlvr_baselines import architecture
from rlvr_baselines.lora import adaptable_layers
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.transformers_policy import auto_class

_ONLY_A_STATE = ("linear_attention", "mamba", "conv", "recurrent")
_STATE_AND_KEYS = "hybrid"


@dataclass(frozen=True)
class Shape:
    weights: int
    layer_weights: int
    """In the largest layer."""
    outer_weights: int
    """Outside the layers: the embeddings, the head and any vision tower."""
    lora_weights_per_rank: int
    layers: int
    attention_windows: tuple[int | None, ...]
    """One for each layer that keeps keys and values."""
    recurrent_layers: int
    width: int
    heads: int
    query_width: int
    key_width: int
    feed_forward_width: int
    """Of all the experts that one token goes through."""
    normalised_width: int
    """Of all that one layer normalises for one token."""
    vocabulary: int
    ties_head: bool
    caps_logits: bool
    uses_fused_attention: bool
    can_share_a_pass: bool
    max_context: int | None


def read_shape(model: str, images: bool = False) -> Shape:
    with loading(model):
        config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
    architecture.refuse_quantised(model, config)
    with loading(model):
        return shape_of(config, images)


def shape_of(config: Any, images: bool = False) -> Shape:
    with torch.device("meta"):
        model = auto_class(config, images).from_config(config, trust_remote_code=False)
    text, layers = model.config.get_text_config(), architecture.decoder_layers(model)
    vocabulary, width = model.get_output_embeddings().weight.shape
    heads = _largest(text, "num_attention_heads") or 1
    head_width = _largest(text, "head_dim") or width // heads
    key_heads = _largest(text, "num_key_value_heads") or heads
    has_head_norms = any(name.endswith("q_norm") for name, _ in model.named_modules())
    kinds = list(zip(architecture.layer_types(text), architecture.windows(text), strict=True))
    return Shape(
        weights=_count(model),
        layer_weights=max(map(_count, layers), default=0),
        outer_weights=_count(model) - sum(map(_count, layers)),
        lora_weights_per_rank=sum(sum(layer.weight.shape) for layer in adaptable_layers(model).values()),
        layers=text.num_hidden_layers,
        attention_windows=tuple(window for kind, window in kinds if kind not in _ONLY_A_STATE),
        recurrent_layers=sum(kind in (*_ONLY_A_STATE, _STATE_AND_KEYS) for kind, _ in kinds),
        width=width,
        heads=heads,
        query_width=heads * head_width,
        key_width=key_heads * head_width,
        feed_forward_width=_feed_forward_width(text, width),
        normalised_width=width * _norms_in(layers) + has_head_norms * (heads + key_heads) * head_width,
        vocabulary=vocabulary,
        ties_head=model.get_output_embeddings().weight is model.get_input_embeddings().weight,
        caps_logits=bool(getattr(text, "final_logit_softcapping", None)),
        uses_fused_attention=architecture.uses_fused_attention(model),
        can_share_a_pass=architecture.can_share_a_pass(model),
        max_context=getattr(text, "max_position_embeddings", None),
    )


def _count(module: Any) -> int:
    return sum(weight.numel() for weight in module.parameters())


def _norms_in(layers: list[Any]) -> int:
    return max((sum("Norm" in type(part).__name__ for part in layer.children()) for layer in layers), default=2)


def _largest(text: Any, name: str) -> int:
    """A size may differ from layer to layer. 0 if the config has none of this name."""
    layers = getattr(text, "per_layer_config", None) or [text]
    return max(int(np.max(getattr(layer, name, None) or 0)) for layer in layers)


def _feed_forward_width(text: Any, width: int) -> int:
    size = partial(_largest, text)
    dense = size("intermediate_size") or 4 * width
    if not (chosen := size("num_experts_per_tok")):
        return dense
    # Each chosen expert also keeps a copy of its input and of its output.
    expert = (size("moe_intermediate_size") or dense) + width // 2
    return (chosen + size("n_shared_experts")) * expert + size("shared_expert_intermediate_size")
