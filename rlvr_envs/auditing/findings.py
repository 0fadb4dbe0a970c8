"""An audit's settings and results."""

from dataclasses import dataclass, field
from typing import Any, Literal

from rlvr_envs.util.rates import wilson_interval

REWARD_CHECKS = ("oracle", "junk", "hedge", "swap")
SHORTCUT_CHECKS = ("constant", "copy", "surface", "strategies", "dense", "trend")
PROBLEM_CHECKS = ("variety", "splits", "symmetry", "stable", "measure", "speed", "returns")
CHECKS = REWARD_CHECKS + SHORTCUT_CHECKS + PROBLEM_CHECKS
FULL_DRAWS = 1_000
QUICK_DRAWS = 60
SURE = 3.0902
"""The standard errors in a one-sided bound of 99.9%."""

Status = Literal["passed", "failed", "unprobed"]


@dataclass(frozen=True)
class AuditSettings:
    levels: tuple[int, ...] = tuple(range(10))
    draws: int = FULL_DRAWS
    max_seconds: float = 1.0
    seed: int = 0
    knobs: dict[str, Any] = field(default_factory=dict)
    checks: tuple[str, ...] = CHECKS


@dataclass(frozen=True)
class Finding:
    check: str
    value: float | None = None
    failure: str | None = None
    rule: str | None = None
    """The reply or strategy that reached the value."""
    exemption: str | None = None
    """Why the task cannot meet this limit, if it misses it and has said so."""
    unprobed: bool = False


@dataclass(frozen=True)
class Trial:
    """How one way of answering without the skill did on some problems."""

    rule: str
    family: str
    problems: int
    wins: int
    dense_reward: float
    """The mean, in which a win counts as 1."""

    @property
    def win_rate(self) -> float:
        return self.wins / max(1, self.problems)


@dataclass(frozen=True)
class LevelReport:
    env_id: str
    difficulty: int
    findings: list[Finding]
    trials: list[Trial] = field(default_factory=list)

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.failure]

    @property
    def status(self) -> Status:
        if self.failures:
            return "failed"
        return "unprobed" if any(finding.unprobed for finding in self.findings) else "passed"


def lower_bound(hits: float, trials: int) -> float:
    """Wilson's one-sided 99.9% lower bound on a rate."""
    return wilson_interval(hits / trials, trials, z=SURE)[0] if trials else 0.0


def upper_bound(hits: float, trials: int) -> float:
    return 1 - lower_bound(trials - hits, trials)


def is_over(limit: float, hits: float, trials: int) -> bool:
    """A full sample is taken at its word. A small one must be sure."""
    return hits > limit * trials if trials >= FULL_DRAWS else lower_bound(hits, trials) > limit


def over_one_percent(hits: int, trials: int) -> bool:
    """A full sample is taken at its word. A small one must be sure."""
    return hits >= trials / 100 if trials >= FULL_DRAWS else hits > 1 and lower_bound(hits, trials) > 0.01
