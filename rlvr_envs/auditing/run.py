"""Run every check on every level of an env."""

from collections.abc import Callable
from functools import partial

from rlvr_envs.auditing import guessing, instances, rewards, stability
from rlvr_envs.auditing.findings import Finding, LevelReport, Settings
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.registry import find
from rlvr_envs.sources.source import Source


def audit(env_id: str, settings: Settings) -> list[LevelReport]:
    entry = find(env_id)
    findings: dict[int, list[Finding]] = {}
    seen: dict[bytes, tuple[str, str]] = {}
    measure_below = None
    generated = []
    for level in sorted(settings.levels):
        try:
            sample = Sample(Source(entry, level, knobs=settings.knobs), settings)
            sample.draw()
            census = instances.census(sample)
        except Exception as error:
            findings[level] = [_crash("oracle", error)]
            continue
        generated.append(level)
        measure = instances.measure(sample, measure_below)
        measure_below = measure.value
        findings[level] = [
            _guarded("oracle", partial(rewards.oracle, sample)),
            _guarded("junk", partial(rewards.junk, sample)),
            _guarded("swap", partial(rewards.swap, sample)),
            _guarded("constant", partial(guessing.constant, sample)),
            _guarded("copy", partial(guessing.copy, sample)),
            instances.variety(sample, census),
            instances.splits(sample, census, seen),
            measure,
            instances.speed(sample),
        ]
    for level, finding in stability.stable(entry.env_id, generated, settings).items():
        findings[level].append(finding)
    return [LevelReport(entry.env_id, level, found) for level, found in findings.items()]


def _guarded(check: str, run: Callable[[], Finding]) -> Finding:
    try:
        return run()
    except Exception as error:
        return _crash(check, error)


def _crash(check: str, error: Exception) -> Finding:
    return Finding(check, failure=f"raised {type(error).__name__}: {str(error)[:200]}")
