"""Write and read a run's tensors. The processes share the writing, and the files do not depend on their number.

Each file holds whole tensors, and the model's files are in the layout of transformers, so a checkpoint is a model too.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import count
from math import ceil
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import save_file

from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Tensor
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.learner import MOMENTS, Learner
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.sharding import fill, whole

Key = TypeVar("Key")
_FILE_BYTES = 2 << 30
"""About the most that a process holds on the host while it saves."""


def save_model(actor: Actor, path: Path) -> None:
    """A plain model with LoRA merged in. It is in fp32, since bf16 could not hold a small update."""

    def name(number: int) -> str:
        return f"model-{number + 1:05}.safetensors"

    def write(number: int, weights: dict[str, Tensor]) -> None:
        save_file(weights, path / name(number), {"format": "pt"})

    size = 4 * sum(weight.numel() for weight in actor.model.parameters())
    numbers = _write_in_turns(actor.checkpoint_weights(torch.float32), size, actor.ranks, write)
    if not actor.ranks.is_first:
        return
    if any(numbers.values()):
        index = {"metadata": {"total_size": size}, "weight_map": {key: name(at) for key, at in numbers.items()}}
        (path / "model.safetensors.index.json").write_text(json.dumps(index, indent=2))
    else:
        (path / name(0)).rename(path / "model.safetensors")
    _save_configs(actor.model, path)


def save_trained(actor: Actor, path: Path) -> None:
    """The adapter, or else the model."""
    if actor.lora:
        actor.lora.save(path, actor.ranks.is_first)
    else:
        save_model(actor, path)


def save_optimizer(learner: Learner, path: Path) -> int:
    """With the value head. Returns the number of files."""

    def entries() -> Iterator[tuple[tuple[int, str], Tensor]]:
        for index, state in sorted(learner.optimizer.state_dict()["state"].items()):
            for name in ("step", *MOMENTS):
                # Offloaded shards go back to the device, since NCCL gathers nothing else.
                yield (index, name), whole(state[name].to(learner.ranks.device))

    def write(number: int, tensors: dict[tuple[int, str], Tensor]) -> None:
        state: dict[int, dict[str, Tensor]] = {}
        for (index, name), tensor in tensors.items():
            state.setdefault(index, {})[name] = tensor
        contents = {"optimizer": {"state": state}, "value_head": learner.value_head.state_dict()}
        torch.save(contents, _optimizer_file(path, number))

    size = 8 * sum(weight.numel() for weight in learner.actor.parameters())
    return 1 + max(_write_in_turns(entries(), size, learner.ranks, write).values())


def restore_optimizer(learner: Learner, path: Path, files: int) -> None:
    weights = [weight for group in learner.optimizer.param_groups for weight in group["params"]]
    for file in (_optimizer_file(path, number) for number in range(files)):
        try:
            contents = torch.load(file, map_location="cpu", weights_only=True, mmap=True)
            learner.value_head.load_state_dict(contents["value_head"])
            for index, state in contents["optimizer"]["state"].items():
                for name, values in state.items():
                    fill(learner.optimizer.state[weights[index]][name], values)
        except Exception as error:
            raise TrainingError(f"cannot read {file}: {str(error)[:200]}") from error


def _optimizer_file(path: Path, number: int) -> Path:
    return path / (f"optimizer-{number + 1}.pt" if number else "optimizer.pt")


def _write_in_turns(
    tensors: Iterable[tuple[Key, Tensor]], size: int, ranks: Ranks, write: Callable[[int, dict[Key, Tensor]], None]
) -> dict[Key, int]:
    """Every process sees every tensor. Each keeps one file's worth, then all write at once. Returns each key's file."""
    file_bytes = min(_FILE_BYTES, ceil(size / ranks.count)) if ranks.count > 1 else _FILE_BYTES
    remaining = iter(tensors)
    numbers: dict[Key, int] = {}
    upcoming = next(remaining, None)
    for first in count(0, ranks.count):
        own: dict[Key, Tensor] = {}
        for number in range(first, first + ranks.count):
            filled = 0
            while upcoming and filled < file_bytes:
                key, tensor = upcoming
                numbers[key], filled = number, filled + tensor.nbytes
                if number == first + ranks.index:
                    own[key] = tensor.cpu().contiguous()
                upcoming = next(remaining, None)
        if own:
            write(first + ranks.index, own)
        ranks.wait()
        if not upcoming:
            break
    return numbers


def _save_configs(model: Any, path: Path) -> None:
    config = deepcopy(model.config)
    for part in (config, *(getattr(config, name, None) for name in config.sub_configs)):
        if part is not None:
            part.dtype = torch.float32
    config.architectures = [type(model).__name__]
    config.save_pretrained(path)
    model.generation_config.save_pretrained(path)
