"""Apply the plan to the GPUs that a run has, or that it will have."""

from typing import Any

import torch
from msgspec.structs import replace

from rlvr_baselines import sharding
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
    is_on_gpus, hint = ranks.device.type == "cuda", ""
    if ranks.count > 1 and not sharding.is_supported():
        hint = f". Sharding needs torch 2.13, and this is {torch.__version__}"
        if config.sharding == "fsdp":
            raise TrainingError(f"cannot shard the weights{hint}")
        config = replace(config, sharding="none")
    if not (is_on_gpus or config.gpu_gb):
        return without_a_gpu(config, engine), ""
    claimed = int(config.gpu_gb * GB)
    free, card, has_bf16 = _gpus_of(ranks) if is_on_gpus else (claimed, claimed, False)
    settings = replace(config, precision="fp32") if config.precision == "auto" and not has_bf16 else config
    plan = make_plan(shape, settings, Hardware(ranks.count, min(claimed or free, free), card), engine)
    # A claim of more than there is lifts a refusal, but the choices are still made for the real GPU.
    judged = make_plan(shape, settings, Hardware(ranks.count, claimed, card), engine) if claimed > free else plan
    if not judged.fits:
        raise TrainingError(report.verdict(report.as_record(judged, settings)) + hint)
    # On a CPU, vLLM would take its share of the host's memory.
    chosen = plan.config if is_on_gpus else replace(plan.config, engine_args=config.engine_args)
    return chosen, report.choices(report.as_record(plan, settings))


def plan_ahead(config: Config, gpus: int | None) -> dict[str, Any]:
    """What is not given is as on this machine. The run may be elsewhere, so `auto` is taken to find vLLM there."""
    card_bytes = torch.cuda.mem_get_info()[1] if torch.cuda.is_available() else _USUAL_GPU_GB * GB
    gpu_bytes = int(config.gpu_gb * GB) or card_bytes
    hardware = Hardware(gpus or torch.cuda.device_count() or 1, gpu_bytes, gpu_bytes)
    engine = "vllm" if config.engine == "auto" else config.engine
    return report.as_record(make_plan(read_shape(config.model, images=True), config, hardware, engine), config)


def _gpus_of(ranks: Ranks) -> tuple[int, int, bool]:
    """Free bytes, all bytes, and whether there is bf16. Every process must make one plan, so the worst GPU counts."""
    torch.cuda.empty_cache()
    own = *torch.cuda.mem_get_info(ranks.device), torch.cuda.is_bf16_supported(including_emulation=False)
    free, total, has_bf16 = zip(*ranks.gather([own]), strict=True)
    return min(free), max(total), all(has_bf16)
