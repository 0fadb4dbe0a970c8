"""FSDP2: each process keeps a slice of every weight, of its gradient and of its optimiser state."""

from math import ceil
from typing import Any

import torch
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import FSDPModule, MixedPrecisionPolicy, fully_shard, register_fsdp_forward_method
from torch.distributed.tensor import DTensor

from rlvr_baselines.architecture import decoder_layers
from rlvr_baselines.batch import Tensor
from rlvr_baselines.network import Network
from rlvr_baselines.ranks import Ranks


def is_supported() -> bool:
    """From torch 2.13, the processes may use different weights in one pass, as with images or experts."""
    return hasattr(FSDPModule, "set_reduce_scatter_unused_params")


def shard(network: Network, ranks: Ranks, dtype: Any) -> None:
    """Move a network from the host to the devices a layer at a time, so that none ever holds the whole of it.

    Its frozen weights are kept in `dtype`, and those that are trained in fp32.
    """
    mesh = init_device_mesh(ranks.device.type, (ranks.count,))
    precision = MixedPrecisionPolicy(network.dtype, reduce_dtype=torch.float32, cast_forward_inputs=False)
    # The vision tower stays with the embeddings, since one process may meet an image while another does not.
    for unit in (*decoder_layers(network.model), network):
        for weight in unit.parameters():
            if not isinstance(weight, DTensor):
                weight.data = weight.data.to(ranks.device).to(torch.float32 if weight.requires_grad else dtype)
        fully_shard(unit, mesh=mesh, mp_policy=precision)
        # A token's weight in the loss is fixed beforehand, so gradients are summed and not averaged.
        unit.set_gradient_divide_factor(1.0)
        unit.set_force_sum_reduction_for_comms(True)
        unit.set_reduce_scatter_unused_params(True, recurse=False)
    for method in ("score", "check"):
        register_fsdp_forward_method(network, method)


def release(network: Network) -> None:
    """After a forward pass with no backward pass, the embeddings are still whole."""
    if isinstance(network, FSDPModule):
        network.reshard()


def whole(tensor: Tensor) -> Tensor:
    """If the tensor is sharded, every process must call this."""
    tensor = tensor.detach()
    return tensor.full_tensor() if isinstance(tensor, DTensor) else tensor


def fill(tensor: Tensor, values: Tensor) -> None:
    """Copy whole `values` into a tensor that may be sharded. Only this process's rows are read."""
    if isinstance(tensor, DTensor):
        mesh, tensor = tensor.device_mesh, tensor.to_local()
        first = ceil(len(values) / mesh.size()) * mesh.get_local_rank()
        values = values[first : first + len(tensor)]
    tensor.copy_(values)
