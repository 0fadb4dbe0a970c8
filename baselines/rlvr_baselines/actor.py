"""The model being trained, with or without LoRA, and the model that it started from."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers

from rlvr_baselines import sharding
from rlvr_baselines.batch import Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.lora import Lora
from rlvr_baselines.network import Network
from rlvr_baselines.ranks import Ranks
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import load_model
from rlvr_envs.rollout.vision import Vision


def compute_dtype(config: Config) -> Any:
    return torch.bfloat16 if config.precision == "bf16" else torch.float32


class Actor:
    """Trained weights stay in fp32, since bf16 would round small updates away. Dropout stays off."""

    def __init__(
        self,
        config: Config,
        sampling: Sampling,
        ranks: Ranks,
        checkpoint: Path | None = None,
        vision: Vision | None = None,
    ) -> None:
        """`config` has been through the memory plan, so nothing in it is left to choose."""
        self.config, self.ranks, self._sampling, self._vision = config, ranks, sampling, vision
        self.is_sharded, self.dtype = config.sharding == "fsdp" and ranks.count > 1, compute_dtype(config)
        self.lora: Lora | None = None
        if config.lora_rank:
            self.model = self._load(config.model, self.dtype)
            self.lora = Lora(self.model, config, checkpoint)
        else:
            self.model = self._load(str(checkpoint or config.model), torch.float32)
        may_outgrow_the_plan = not config.max_context and self.model.supports_gradient_checkpointing
        may_recompute = config.gradient_checkpointing or may_outgrow_the_plan
        self._recomputed = _recomputed_parts(self.model, config.model) if may_recompute else []
        self._reference = self.network = self._network(self.model, self.dtype)
        if config.kl_coef and not config.lora_rank:
            frozen = self._load(config.model, torch.float32).requires_grad_(False)
            self._reference = self._network(frozen, torch.float32)

    def _load(self, name: str, dtype: Any) -> Any:
        if self.is_sharded:  # Each process loads it, so it takes no more of the host's memory than its files do.
            return load_model(name, "cpu", "auto", self._vision is not None)
        return load_model(name, self.ranks.device, dtype, self._vision is not None)

    def _network(self, model: Any, frozen_dtype: Any) -> Network:
        network = Network(model, self._sampling, self.dtype, self.config.logit_chunk_tokens, self._vision)
        if self.is_sharded:
            self.ranks.wait()
            sharding.shard(network, self.ranks, frozen_dtype)
        with torch.no_grad():
            network.check()
        sharding.release(network)
        return network

    def parameters(self) -> list[Tensor]:
        return [parameter for parameter in self.model.parameters() if parameter.requires_grad]

    @contextmanager
    def learning(self, tokens: int) -> Iterator[Network]:
        """For one forward and backward pass. One that is longer than was planned for recomputes its activations."""
        config = self.config
        recompute = config.gradient_checkpointing or tokens > max(config.micro_batch_tokens, config.planned_context)
        # Layers recompute only in training mode. `model.train()` would turn dropout on as well.
        for part in self._recomputed:
            part.training = recompute
        yield self.network
        for part in self._recomputed:
            part.training = False
        sharding.release(self.network)

    @contextmanager
    def scoring(self, reference: bool = False) -> Iterator[Network]:
        """With no gradient. The `reference` is the model that the run started from."""
        network = self._reference if reference else self.network
        with torch.no_grad(), self.lora.switched_off() if self.lora and reference else nullcontext():
            yield network
        sharding.release(network)

    def weights(self, dtype: Any) -> Iterator[tuple[str, Tensor]]:
        """Those of a plain model, one at a time, with its matrices in `dtype`. Every process must take them all."""
        own = dict(self.model.named_parameters()) | dict(self.model.named_buffers())
        # The state leaves out buffers that are not saved, and `own` leaves out a tied weight's second name.
        for name in (name for name in self.model.state_dict() if name in own and ".lora_" not in name):
            weight = own[name].detach()
            if self.lora and name.endswith(".base_layer.weight"):
                weight = self.lora.merged(name.removesuffix(".base_layer.weight"), dtype)
            elif weight.is_floating_point() and weight.ndim > 1:
                weight = weight.to(dtype)
            yield name.replace(".base_layer", ""), sharding.whole(weight)

    def checkpoint_weights(self, dtype: Any) -> Iterator[tuple[str, Tensor]]:
        """Named and shaped as in a saved model, which is not always as in memory. One layer is converted at a time."""
        # Before transformers 5, there was nothing to convert.
        as_saved = getattr(transformers.modeling_utils, "revert_weight_conversion", lambda _, weights: weights)
        for _, layer in groupby(self.weights(dtype), lambda named: re.findall(r"\d+", named[0])[:1]):
            yield from as_saved(self.model, dict(layer)).items()


def _recomputed_parts(model: Any, name: str) -> list[Any]:
    with loading(name, " with gradient checkpointing"):
        # The method is being renamed.
        enable = getattr(model, "activation_checkpointing_enable", None)
        (enable or model.gradient_checkpointing_enable)({"use_reentrant": False})
    parts = [part for part in model.modules() if getattr(part, "gradient_checkpointing", False)]
    for part in parts:
        if isinstance(getattr(part, "dropout", None), float):
            part.dropout = 0.0
    return parts
