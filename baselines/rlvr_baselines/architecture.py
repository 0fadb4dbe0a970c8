"""What a model's config says about how it can be trained."""

from inspect import signature
from typing import Any

import torch

from rlvr_baselines.errors import TrainingError

FULL, SLIDING = "full_attention", "sliding_attention"


def refuse_quantised(name: str, config: Any) -> None:
    if any(getattr(part, "quantization_config", None) for part in (config, config.get_text_config())):
        raise TrainingError(
            f"{name!r} is a quantised checkpoint, which cannot be trained; give the model that it was made from"
        )


def layer_types(text_config: Any) -> list[str]:
    """In the names of transformers. Older configs give one window for all their layers, or none."""
    for name in ("layer_types", "layers_block_type"):
        if listed := getattr(text_config, name, None):
            return [FULL if kind == "attention" else kind for kind in listed]
    # A config file may hold a window that its class, and so its model, knows nothing of.
    has_window = "sliding_window" in signature(type(text_config).__init__).parameters and text_config.sliding_window
    return [SLIDING if has_window else FULL] * text_config.num_hidden_layers


def windows(text_config: Any) -> list[int | None]:
    """For each layer, how many tokens a token sees, itself included. None: all that came before."""
    return [text_config.sliding_window if kind == SLIDING else None for kind in layer_types(text_config)]


def uses_fused_attention(model: Any) -> bool:
    """The others make a score for each pair of tokens, as a cap on the scores or an attention sink needs."""
    text_config = model.config.get_text_config()
    return text_config._attn_implementation != "eager" and not getattr(text_config, "attn_logit_softcapping", None)


def can_share_a_pass(model: Any) -> bool:
    """Whether tokens meet only in plain attention. Other layers would carry one episode's state into the next."""
    has_only_attention = set(layer_types(model.config.get_text_config())) <= {FULL, SLIDING}
    is_replaceable = model.is_backend_compatible() and not getattr(model, "_is_stateful", False)
    return has_only_attention and is_replaceable and uses_fused_attention(model)


def decoder_layers(model: Any) -> list[Any]:
    """The language model's repeated blocks: the largest list that is as long as its config says."""
    count = model.config.get_text_config().num_hidden_layers
    lists = [part for part in model.modules() if isinstance(part, torch.nn.ModuleList) and len(part) == count]
    return list(max(lists, key=lambda layers: sum(weight.numel() for weight in layers.parameters()), default=[]))
