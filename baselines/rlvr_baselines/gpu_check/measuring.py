"""The time and the memory that some work takes, on a GPU or a CPU."""

import os
import time
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import torch

Work = Callable[[], object]
os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # The profiler would announce each start and stop.


def seconds(device: Any, work: Work) -> float:
    """Of its second run, since the first loads kernels and reserves memory."""
    for _ in range(2):
        start = time.perf_counter()
        work()
        if device.type == "cuda":
            torch.cuda.synchronize(device)
    return time.perf_counter() - start


def added_bytes(device: Any, work: Work) -> int:
    """The most that its tensors take at any moment, beyond those that there were before."""
    if device.type == "cuda":
        torch.cuda.reset_peak_memory_stats(device)
        before = torch.cuda.memory_allocated(device)
        work()
        return int(torch.cuda.max_memory_allocated(device) - before)
    with torch.autograd.profiler.profile(profile_memory=True, use_kineto=True) as profile:
        work()
    changes = [event for event in profile.kineto_results.events() if event.name() == "[memory]"]
    return int(max(accumulate(event.nbytes() for event in sorted(changes, key=lambda event: event.start_ns()))))


def operators(work: Work) -> set[str]:
    with torch.autograd.profiler.profile(use_kineto=True) as profile:
        work()
    return {event.name() for event in profile.kineto_results.events()}
