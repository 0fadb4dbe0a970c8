"""`audit`: run every check on every level of some envs."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import msgspec

from rlvr_envs.auditing import guessing, instances, rewards, stability
from rlvr_envs.auditing.findings import FULL_DRAWS, QUICK_DRAWS, AuditSettings, Finding, LevelReport
from rlvr_envs.auditing.processes import FreshProcesses
from rlvr_envs.auditing.result import AuditResult
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.needs import require, runnable
from rlvr_envs.core.options import build, section
from rlvr_envs.core.registry import find, list_envs
from rlvr_envs.sources.generation import sources_for
from rlvr_envs.sources.selection import Envs, select_envs, warn_of_unused_difficulty
from rlvr_envs.sources.source import Source

_setting = section("Audit")


class AuditOptions(msgspec.Struct, frozen=True, kw_only=True):
    difficulty: Annotated[str, _setting("Levels, such as 3, 0-4 or 1,5,9.")] = "0-9"
    quick: Annotated[bool, _setting(f"Draw {QUICK_DRAWS} problems at each level, not {FULL_DRAWS:,}.")] = False
    max_seconds: Annotated[float, _setting("Time allowed a problem, at the 99th percentile.", ge=0)] = 1.0
    seed: Annotated[int, _setting("Fixes the problems.", ge=0, le=2**63 - 1)] = 0
    knobs: Annotated[dict[str, Any], _setting("Overrides of the levels' knobs.")] = {}
    workers: Annotated[int, _setting("Envs audited at once.", ge=1, le=256)] = 1


def audit(
    envs: Envs | None = None, *, on_progress: Callable[[int, int], None] = lambda done, total: None, **settings: Any
) -> AuditResult:
    """Check that envs pay for right answers only, as `rlvr audit` does. This needs no model.

    Args:
        envs: An id, a short name, a family or "all", or a list of these. A name may carry levels, as in
            "sudoku:2-4". A task that you have registered works too, even from a notebook. The default is every
            env that this machine can score.
        on_progress: Is called with the number of envs that are done, and the number in all.
        **settings: The flags of `rlvr audit`: `difficulty` (by default "0-9"), `quick`, `knobs`, `seed`,
            `max_seconds` and `workers`.

    Returns:
        The findings. A failed check raises nothing, so look at `passed` and `failures`.
    """
    options = build(AuditOptions, settings)
    names = runnable(list_envs()) if envs is None else select_envs(envs, to_score=True)
    if settings.get("difficulty") is not None:
        warn_of_unused_difficulty(names)
    # Built here, since a level or knob out of range is the user's mistake and not a finding.
    sources = sources_for(names, options.difficulty, options.knobs)
    require(source.task for source in sources)
    levels = tuple(dict.fromkeys(source.difficulty for source in sources))
    draws = QUICK_DRAWS if options.quick else FULL_DRAWS
    shared = AuditSettings(levels, draws, options.max_seconds, options.seed, options.knobs)
    jobs: dict[str, AuditSettings] = {}
    for source in sources:
        earlier = jobs[source.entry.env_id].levels if source.entry.env_id in jobs else ()
        jobs[source.entry.env_id] = replace(shared, levels=(*earlier, source.difficulty), knobs=dict(source.knobs))
    reports: list[LevelReport] = []
    on_progress(0, len(jobs))
    with closing(_audits(jobs, options.workers)) as audits:
        for done, env_reports in enumerate(audits, 1):
            reports += env_reports
            on_progress(done, len(jobs))
    return AuditResult(shared, reports)


def _audits(jobs: dict[str, AuditSettings], workers: int) -> Generator[list[LevelReport], None, None]:
    if workers == 1:
        yield from map(audit_env, jobs, jobs.values())
        return
    # The processes are ended first, so that after Ctrl-C the pool has nothing to wait for.
    with ThreadPoolExecutor(workers) as pool, closing(FreshProcesses()) as processes:
        yield from pool.map(lambda env_id: processes.call(env_id, partial(audit_env, env_id, jobs[env_id])), jobs)


def audit_env(env_id: str, settings: AuditSettings) -> list[LevelReport]:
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
