"""Run every check. One that breaks is reported, and the others still run."""

import gc
import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from rlvr_baselines.errors import TrainingError
from rlvr_baselines.gpu_check import runs, updates
from rlvr_baselines.gpu_check.bench import REAL, SMALL, Bench, Finding

CHECKS = {
    "gradients": updates.gradients,
    "attention": updates.attention_kernel,
    "memory": updates.memory_plan,
    "lora": runs.lora_sync,
    "speed": updates.speed,
    "learning": runs.rising_reward,
    "vllm": runs.vllm,  # Last, since it keeps some of the GPU until the process ends.
}


def device_name(small: bool) -> str:
    if torch.cuda.is_available():
        return str(torch.cuda.get_device_name())
    if not small:
        raise TrainingError("torch finds no GPU; `rlvr gpu-check --small` runs on a CPU")
    return "CPU"


def findings(small: bool) -> Iterator[tuple[str, Finding]]:
    """The progress bars and logs of the runs inside are not shown."""
    with TemporaryDirectory(prefix="rlvr-gpu-check-") as folder, redirect_stderr(io.StringIO()):
        bench = Bench(Path(folder), SMALL if small else REAL)
        for name, check in CHECKS.items():
            try:
                for finding in check(bench):
                    yield name, finding
                    _free_memory()
            except Exception as error:
                yield name, Finding(False, f"{type(error).__name__}: {error}")
            _free_memory()


def _free_memory() -> None:
    gc.collect()
    torch.cuda.empty_cache()
