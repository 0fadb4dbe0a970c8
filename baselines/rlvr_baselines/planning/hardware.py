"""Apply the plan to the GPUs that a run has, or that it will have."""

from typing import Any

import torch
from msgspec.structs import replace

from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.planning import report
from rlvr_baselines.planning.memory import GB
from rlvr_baselines.planning.plan import Hardware, make_plan, without_a_gpu
from rlvr_baselines.planning.shape import Shape, read_shape
from rlvr_baselines.ranks import Ranks

_USUAL_GPU_GB = 80


def planned(config: Config, shape: Shape, engine: str, ranks: Ranks) -> tuple[Config, str]:
    """Settings with nothing left to choose, and the choices in words. Refuses a run that cannot fit."""
    if ranks.device.type == "cuda":
        hardware = gpus_of(ranks, config.gpu_gb)
        has_bf16 = all(ranks.gather([torch.cuda.is_bf16_supported(including_emulation=False)]))
    elif config.gpu_gb:
        hardware, has_bf16 = Hardware(ranks.count, int(config.gpu_gb * GB), int(config.gpu_gb * GB)), False
    else:
        return without_a_gpu(config, engine), ""
    if config.precision == "auto" and not has_bf16:
        plan = make_plan(shape, replace(config, precision="fp32"), hardware, engine)
    else:
        plan = make_plan(shape, config, hardware, engine)
    record = report.as_record(plan, config)
    if not plan.fits:
        raise TrainingError(report.verdict(record))
    # On a CPU, vLLM would take its share of the host's memory.
    chosen = plan.config if ranks.device.type == "cuda" else replace(plan.config, engine_args=config.engine_args)
    return chosen, report.choices(record)


def plan_ahead(config: Config, gpus: int | None) -> dict[str, Any]:
    """What is not given is as on this machine. The run may be elsewhere, so `auto` is taken to find vLLM there."""
    card_bytes = torch.cuda.mem_get_info()[1] if torch.cuda.is_available() else _USUAL_GPU_GB * GB
    gpu_bytes = int(config.gpu_gb * GB) or card_bytes
    hardware = Hardware(gpus or torch.cuda.device_count() or 1, gpu_bytes, gpu_bytes)
    engine = "vllm" if config.engine == "auto" else config.engine
    return report.as_record(make_plan(read_shape(config.model, images=True), config, hardware, engine), config)


def gpus_of(ranks: Ranks, gpu_gb: float = 0) -> Hardware:
    """Every process must make the same plan, so it is made for the GPU with the least that is free."""
    torch.cuda.empty_cache()
    free, total = zip(*ranks.gather([torch.cuda.mem_get_info(ranks.device)]), strict=True)
    return Hardware(ranks.count, int(gpu_gb * GB) or min(free), max(total))
