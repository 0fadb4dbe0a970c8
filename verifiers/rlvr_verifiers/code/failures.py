"""Say how tests failed, without saying what is in them, and weigh those that passed."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

from rlvr_verifiers.sandbox.job import Limits, Outcome
from rlvr_verifiers.verdict import Exhausted, Wrong

MAX_TIME_OUTS = 3
"""After so many, the remaining tests count as failed."""
MAX_SECONDS = 600
MAX_MEMORY_MB = 1 << 20


class Failure(NamedTuple):
    reason: str
    is_limit: bool = False

    @property
    def is_time_out(self) -> bool:
        return self.reason.startswith("time-out")

    def raised(self, before: str = "", after: str = "", credit: float = 0.0) -> Wrong:
        sentence = f"{before}{self.reason}"
        return (Exhausted if self.is_limit else Wrong)(f"{sentence[0].upper()}{sentence[1:]}.{after}", credit)


WRONG_VALUE = Failure("wrong value")


def exception(name: str, limits: Limits) -> Failure:
    """Only the name: a message could quote the test."""
    return over_limit("memory", limits) if name == "MemoryError" else Failure(f"exception ({name})")


def over_limit(ending: str, limits: Limits) -> Failure:
    reasons = {
        "time": f"time-out after {limits.seconds:g} s",
        "memory": f"over the limit of {limits.memory >> 20:,} MB of memory",
        "processes": f"over the limit of {limits.processes} processes and threads",
        "files": f"over the limit of {limits.file_bytes >> 20:,} MB or 2,000 files",
        "output": f"over the limit of {limits.output_bytes >> 20:,} MB of output",
    }
    return Failure(reasons[ending], is_limit=True)


def limit_of(outcome: Outcome, limits: Limits) -> Failure | None:
    return None if outcome.ending in ("exit", "stopped") else over_limit(outcome.ending, limits)


def compile_error(message: str) -> Wrong:
    return Wrong(f"Compile error: {''.join(filter(str.isprintable, ' '.join(message.split())[:200]))}")


def tally(results: Iterable[Failure | None], count: int, weights: Sequence[float], dense: bool) -> None:
    """Raises `Wrong` unless all `count` tests pass. Takes only as many results as it needs."""
    weights = weights or [1.0] * count
    first: tuple[int, Failure] | None = None
    passed, time_outs = [], 0
    for index, failure in enumerate(results):
        if failure is None:
            passed.append(weights[index])
            continue
        first, time_outs = first or (index, failure), time_outs + failure.is_time_out
        if not dense or time_outs == MAX_TIME_OUTS:
            break
    if first:
        after = f" {len(passed)} passed." * dense
        raise first[1].raised(f"test {first[0] + 1} of {count}: ", after, sum(passed) / sum(weights))
    assert len(passed) == count


def check_weights(weights: Sequence[float], count: int) -> None:
    if not count:
        raise ValueError("there are no tests")
    if weights and (len(weights) != count or min(weights) < 0 or not 0 < sum(weights) < inf):
        raise ValueError(f"weights must be {count} numbers, none below 0 and not all 0")


def checked_limits(seconds: float, memory_mb: int) -> Limits:
    if not 0 < seconds <= MAX_SECONDS:
        raise ValueError(f"seconds must be above 0 and at most {MAX_SECONDS}")
    if not 64 <= memory_mb <= MAX_MEMORY_MB:
        raise ValueError(f"memory_mb must be from 64 to {MAX_MEMORY_MB:,}")
    return Limits(seconds, memory_mb << 20)
