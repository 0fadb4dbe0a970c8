"""Replace the weights of a model inside vLLM, and find those that were missed.

vLLM's `reload_weights` takes the same steps. But it only logs a weight that never came, and it fills the missing part
of a fused weight with whatever was in memory. What has come can be seen only between its steps.
"""

from collections.abc import Iterator
from typing import Any

import torch
from vllm.config import set_current_vllm_config
from vllm.model_executor.model_loader.reload import layerwise
from vllm.model_executor.model_loader.reload.utils import get_tensor_load_numel


def reload_weights(model: Any, config: Any, weights: Iterator[tuple[str, Any]]) -> list[str]:
    """Returns vLLM's names of the weights that were not replaced in full."""
    before = dict(model.named_parameters(remove_duplicate=False))
    if config.device_config.device_type == "cpu":
        _forget_expert_kernels(model)
    with set_current_vllm_config(config), torch.no_grad():
        layerwise.initialize_layerwise_reload(model)
        try:
            reported = model.load_weights(weights)
            faults = dict(_faults(model, reported))
        finally:
            layerwise.finalize_layerwise_reload(model, config.model_config)
    # Tied weights are one tensor, which needs to come under only one of its names.
    replaced = {id(weight) for name, weight in before.items() if name not in faults}
    return [faults[name] for name, weight in before.items() if id(weight) not in replaced]


def _faults(model: Any, reported: set[str] | None) -> Iterator[tuple[str, str]]:
    """Each weight that is still awaited, with the words for it. `reported` is what the model says it has loaded."""
    for prefix, layer in model.named_modules(remove_duplicate=False):
        progress = layerwise.get_layerwise_info(layer)
        for own_name, weight in layer.named_parameters(recurse=False):
            name = f"{prefix}.{own_name}".lstrip(".")
            calls = [list(call.arguments.values()) for target, call in progress.loaded_weights if target == own_name]
            # A weight is on the meta device until it has come. A bias is not, and may be written without a call.
            unreported = progress.can_load() and reported is not None and name not in reported
            if calls and _lacks_a_part(weight, calls):
                yield name, f"part of {name}"
            elif not calls and (weight.is_meta or unreported):
                yield name, name


def _lacks_a_part(weight: Any, calls: list[list[Any]]) -> bool:
    """A loader is called with the weight, a tensor, and the part that the tensor is for, unless it is for the whole."""
    if any(all(argument is None for argument in call[2:]) for call in calls):
        return False  # The tensor may be smaller, since vLLM pads a vocabulary.
    return bool(sum(call[1].numel() for call in calls) < get_tensor_load_numel(weight))


def _forget_expert_kernels(model: Any) -> None:
    """The CPU kernel reads experts in a packed layout, and vLLM packs them only while it builds that kernel."""
    for layer in model.modules():
        method = getattr(layer, "quant_method", None)
        if method is not None and hasattr(method, "moe_kernel"):
            method.moe_kernel = None
