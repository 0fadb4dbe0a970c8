"""Run the checks on the levels of one env."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from rlvr_envs.auditing import guessing, hedging, instances, rewards, stability, strategies, surface, symmetry
from rlvr_envs.auditing.findings import AuditSettings, Finding, LevelReport, Trial
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.auditing.watchdog import Watchdog
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source
from rlvr_generators.task import ExemptCheck, Exemption

_NEED_A_CENSUS = {"variety", "splits", "symmetry"}


def audit_env(env_id: str, settings: AuditSettings, patience: float | None = None) -> list[LevelReport]:
    """With `patience`, this process is ended if the task's code takes that many seconds over one problem."""
    entry = find(env_id)
    findings: dict[int, list[Finding]] = {}
    trials: dict[int, list[Trial]] = {}
    seen: dict[bytes, tuple[str, str]] = {}
    measure_below = None
    for level in sorted(settings.levels):
        try:
            sample = Sample(Source(entry, level, knobs=settings.knobs), settings, Watchdog(level, patience))
            sample.draw()
            census = instances.census(sample) if _NEED_A_CENSUS.intersection(settings.checks) else []
        except Exception as error:
            findings[level] = [_crash("oracle", error)]
            continue
        checks: dict[str, Callable[[Sample], Finding]] = {
            "oracle": rewards.oracle,
            "junk": rewards.junk,
            "hedge": hedging.hedge,
            "swap": rewards.swap,
            "constant": guessing.constant,
            "copy": guessing.copy,
            "surface": surface.surface,
            "strategies": strategies.strategies,
            "dense": strategies.dense,
            "trend": partial(strategies.trend, below=trials),
            "variety": partial(instances.variety, drawn=census),
            "splits": partial(instances.splits, drawn=census, seen=seen),
            "symmetry": partial(symmetry.symmetry, census=census),
            "measure": partial(instances.measure, level_below=measure_below),
            "speed": instances.speed,
        }
        found = {name: _guarded(name, check, sample) for name, check in checks.items() if name in settings.checks}
        if patience and "returns" in settings.checks:
            found["returns"] = Finding("returns")
        findings[level], trials[level] = list(found.values()), sample.trials
        measure_below = found["measure"].value if "measure" in found else None
    if "stable" in settings.checks:
        for level, finding in stability.stable(entry.env_id, list(trials), settings).items():
            findings[level].append(finding)
    return [LevelReport(entry.env_id, level, found, trials.get(level, [])) for level, found in findings.items()]


def _guarded(name: str, check: Callable[[Sample], Finding], sample: Sample) -> Finding:
    try:
        return _excused(check(sample), sample.source.difficulty, sample.source.task.exemptions)
    except Exception as error:
        return _crash(name, error)


def _excused(finding: Finding, level: int, exemptions: Sequence[Exemption]) -> Finding:
    for check, levels, reason in exemptions:
        if finding.failure and check == finding.check and check in get_args(ExemptCheck) and level in levels:
            return replace(finding, failure=None, exemption=f"{finding.failure}. {reason}")
    return finding


def _crash(check: str, error: Exception) -> Finding:
    return Finding(check, failure=f"raised {type(error).__name__}: {str(error)[:200]}")
