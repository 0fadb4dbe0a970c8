"""LoRA, with care that bf16 does not round a small update away.

An early update is far smaller than the gap between two neighbouring bf16 numbers. Added to a weight or an output that
has already been rounded, most of it would vanish.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

from rlvr_baselines.batch import Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.sharding import whole
from rlvr_envs.rollout.loading import loading
from rlvr_generators.identity import derive_seed

_ADAPTER = "default"


def adaptable_layers(model: Any) -> dict[str, Any]:
    """Not peft's "all-linear", which also wraps the fused weights of a mixture of experts."""
    linear, head = (torch.nn.Linear, transformers.pytorch_utils.Conv1D), model.get_output_embeddings()
    return {name: part for name, part in model.named_modules() if type(part) in linear and part is not head}


class Lora:
    def __init__(self, model: Any, config: Config, checkpoint: Path | None) -> None:
        """Adds the adapters to `model` itself."""
        import peft

        with loading(str(checkpoint or config.model), " with LoRA"):
            if checkpoint:
                self._peft = peft.PeftModel.from_pretrained(
                    model, str(checkpoint), is_trainable=True, torch_device="cpu"
                )
            else:
                torch.manual_seed(config.seed)  # Every process must start from the same adapter.
                settings = peft.LoraConfig(
                    r=config.lora_rank,
                    lora_alpha=config.lora_alpha,
                    target_modules=list(adaptable_layers(model)),
                    task_type="CAUSAL_LM",
                )
                self._peft = peft.get_peft_model(model, settings)
        model.eval()
        self.layers = {name: part for name, part in model.named_modules() if hasattr(part, "lora_A")}
        for layer in self.layers.values():
            layer.forward = partial(_rounded_once, layer)

    @contextmanager
    def switched_off(self) -> Iterator[None]:
        """peft's own switch also freezes the adapters, which sharded weights do not allow."""
        scales = {layer: layer.scaling for layer in self.layers.values()}
        try:
            for layer in scales:
                layer.scaling = {_ADAPTER: 0.0}
            yield
        finally:
            for layer, scale in scales.items():
                layer.scaling = scale

    def merged(self, name: str, dtype: Any) -> Tensor:
        """A copy of the named layer's weight, with its update added."""
        layer = self.layers[name]
        down, up = (whole(part[_ADAPTER].weight) for part in (layer.lora_A, layer.lora_B))
        factors = (down.T, up.T) if layer.fan_in_fan_out else (up, down)
        exact = whole(layer.base_layer.weight).float().addmm(*factors, alpha=layer.scaling[_ADAPTER])
        return rounded_without_bias(exact, dtype, derive_seed(name))

    def save(self, path: Path, is_writer: bool) -> None:
        """Every process calls this, since the adapters may be sharded."""
        weights = {name: whole(weight).cpu() for name, weight in self._peft.named_parameters() if weight.requires_grad}
        if is_writer:
            self._peft.save_pretrained(path, state_dict=weights, save_embedding_layers=False)


def rounded_without_bias(exact: Tensor, dtype: Any, seed: int) -> Tensor:
    """Stochastic rounding: each number goes up or down with the odds that leave its expected value unchanged."""
    if dtype == torch.float32:
        return exact
    step = round(torch.finfo(dtype).eps / torch.finfo(torch.float32).eps)
    generator = torch.Generator(exact.device).manual_seed(seed)
    bits = torch.randint(step, exact.shape, generator=generator, dtype=torch.int32, device=exact.device)
    return bits.add_(exact.view(torch.int32)).bitwise_and_(-step).view(torch.float32).to(dtype)


def _rounded_once(layer: Any, inputs: Tensor) -> Tensor:
    """The update joins the frozen layer's sum while that is still in fp32."""
    base = layer.base_layer
    rows = inputs.reshape(-1, inputs.shape[-1]).to(base.weight.dtype)
    update = layer.lora_B[_ADAPTER](layer.lora_A[_ADAPTER](rows) * layer.scaling[_ADAPTER])
    outputs = torch.addmm(update, rows, base.weight if layer.fan_in_fan_out else base.weight.T)
    if base.bias is not None:
        outputs = outputs + base.bias
    return outputs.unflatten(0, inputs.shape[:-1])
