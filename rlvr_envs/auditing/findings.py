"""An audit's settings and results."""

from dataclasses import dataclass, field
from typing import Any

from rlvr_envs.util.rates import wilson_interval

CHECKS = ("oracle", "junk", "swap", "constant", "copy", "variety", "splits", "stable", "measure", "speed")
FULL_DRAWS = 1_000
QUICK_DRAWS = 60


@dataclass(frozen=True)
class AuditSettings:
    levels: tuple[int, ...] = tuple(range(10))
    draws: int = FULL_DRAWS
    max_seconds: float = 1.0
    seed: int = 0
    knobs: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Finding:
    check: str
    value: float | None = None
    failure: str | None = None


@dataclass(frozen=True)
class LevelReport:
    env_id: str
    difficulty: int
    findings: list[Finding]

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.failure]


def lower_bound(hits: int, trials: int) -> float:
    """Wilson's one-sided 99.9% lower bound on a rate."""
    return wilson_interval(hits / trials, trials, z=3.0902)[0] if trials else 0.0


def over_one_percent(hits: int, trials: int) -> bool:
    """A full sample is taken at its word. A small one must be sure."""
    return hits >= trials / 100 if trials >= FULL_DRAWS else hits > 1 and lower_bound(hits, trials) > 0.01
