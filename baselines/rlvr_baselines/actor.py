"""The model being trained, with or without LoRA, and the model that it started from."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers

from rlvr_baselines.batch import Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.network import Network
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import load_model
from rlvr_envs.rollout.vision import Vision


def compute_dtype(config: Config, device: Any) -> Any:
    has_bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if config.precision == "bf16" or (config.precision == "auto" and has_bf16) else torch.float32


class Actor:
    """Trained weights stay in fp32, since bf16 would round small updates away. Dropout stays off."""

    def __init__(
        self,
        config: Config,
        sampling: Sampling,
        device: Any,
        checkpoint: Path | None = None,
        vision: Vision | None = None,
    ) -> None:
        dtype, images = compute_dtype(config, device), vision is not None
        self._peft: Any = None
        if config.lora_rank:
            self.model = load_model(config.model, device, dtype, images)
            self._peft = _with_lora(self.model, config, checkpoint)
        else:
            self.model = load_model(str(checkpoint or config.model), device, torch.float32, images)
        self.network = Network(self.model, sampling, dtype, config.logit_chunk_tokens, vision)
        self.longest_shared = self.network.longest_shared()
        self._reference = self.network
        if config.kl_coef and not config.lora_rank:
            frozen = load_model(config.model, device, torch.float32, images).requires_grad_(False)
            self._reference = Network(frozen, sampling, dtype, config.logit_chunk_tokens, vision)
        if config.gradient_checkpointing:
            with loading(config.model, " with gradient checkpointing"):
                # The method is being renamed.
                enable = getattr(self.model, "activation_checkpointing_enable", None)
                (enable or self.model.gradient_checkpointing_enable)({"use_reentrant": False})
        self._recomputed = [part for part in self.model.modules() if getattr(part, "gradient_checkpointing", False)]
        for part in self._recomputed:
            if isinstance(getattr(part, "dropout", None), float):
                part.dropout = 0.0

    def parameters(self) -> list[Tensor]:
        return [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    def set_learning(self, learning: bool) -> None:
        """Layers recompute only in training mode. `model.train()` would turn dropout on as well."""
        for part in self._recomputed:
            part.training = learning

    @contextmanager
    def reference(self) -> Iterator[Network]:
        if self._peft is None:
            yield self._reference
        else:
            with self._peft.disable_adapter():
                yield self.network

    def checkpoint_weights(self) -> Iterator[tuple[str, Tensor]]:
        """Named and shaped as in a saved model, which is not always as in memory. One layer is converted at a time."""
        # Before transformers 5, there was nothing to convert.
        as_saved = getattr(transformers.modeling_utils, "revert_weight_conversion", lambda _, weights: weights)
        for _, layer in groupby(self._merged_weights(), lambda named: re.findall(r"\d+", named[0])[:1]):
            yield from as_saved(self.model, dict(layer)).items()

    def _merged_weights(self) -> Iterator[tuple[str, Tensor]]:
        """LoRA is added to copies, as merging and unmerging would drift."""
        for name, parameter in self.model.named_parameters():
            weight = parameter.detach()
            if name.endswith(".base_layer.weight"):
                layer = self.model.get_submodule(name.removesuffix(".base_layer.weight"))
                weight = (weight + layer.get_delta_weight("default").detach()).to(weight.dtype)
            if ".lora_" not in name:
                yield name.replace(".base_layer", ""), weight

    def save(self, path: Path) -> None:
        """What has been trained: the adapter, or else the model."""
        if self._peft is None:
            self.model.save_pretrained(path)
        else:
            self._peft.save_pretrained(path, save_embedding_layers=False)

    def save_merged(self, path: Path) -> None:
        """A plain model. This removes LoRA, so training cannot go on."""
        (self.model if self._peft is None else self._peft.merge_and_unload()).save_pretrained(path)


def _with_lora(model: Any, config: Config, checkpoint: Path | None) -> Any:
    import peft

    with loading(str(checkpoint or config.model), " with LoRA"):
        if checkpoint:
            return peft.PeftModel.from_pretrained(model, str(checkpoint), is_trainable=True).eval()
        torch.manual_seed(config.seed)  # Every process must start from the same adapter.
        # Not peft's "all-linear", which also wraps the fused weights of a mixture of experts.
        linear, head = (torch.nn.Linear, transformers.pytorch_utils.Conv1D), model.get_output_embeddings()
        names = [name for name, part in model.named_modules() if type(part) in linear and part is not head]
        lora = peft.LoraConfig(
            r=config.lora_rank, lora_alpha=config.lora_alpha, target_modules=names, task_type="CAUSAL_LM"
        )
        return peft.get_peft_model(model, lora).eval()
