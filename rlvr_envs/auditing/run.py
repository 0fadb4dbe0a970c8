"""`audit`: run every check on every level of some envs."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import msgspec

from rlvr_envs.auditing.checks import audit_env
from rlvr_envs.auditing.findings import CHECKS, FULL_DRAWS, QUICK_DRAWS, AuditSettings, Finding, LevelReport
from rlvr_envs.auditing.processes import CannotSend, FreshProcesses, ProcessError
from rlvr_envs.auditing.result import AuditResult
from rlvr_envs.auditing.watchdog import hang_in, patience
from rlvr_envs.core.needs import require, runnable
from rlvr_envs.core.options import build, section
from rlvr_envs.core.registry import list_envs
from rlvr_envs.sources.generation import sources_for
from rlvr_envs.sources.selection import Envs, select_envs, warn_of_unused_difficulty
from rlvr_verifiers.errors import UsageError, require_choice

_setting = section("Audit")
_TRY_RULES = ("hedge", "constant", "copy", "surface", "strategies")


class AuditOptions(msgspec.Struct, frozen=True, kw_only=True):
    difficulty: Annotated[str, _setting("Levels, such as 3, 0-4 or 1,5,9.")] = "0-9"
    quick: Annotated[bool, _setting(f"Draw {QUICK_DRAWS} problems at each level, not {FULL_DRAWS:,}.")] = False
    draws: Annotated[int | None, _setting("Draw this many problems at each level.", ge=4, le=100_000)] = None
    checks: Annotated[list[str], _setting("Run only these checks, such as strategies,dense.")] = []
    max_seconds: Annotated[float, _setting("Time allowed a problem, at the 99th percentile.", ge=0)] = 1.0
    seed: Annotated[int, _setting("Fixes the problems.", ge=0, le=2**63 - 1)] = 0
    knobs: Annotated[dict[str, Any], _setting("Overrides of the levels' knobs.")] = {}
    workers: Annotated[int, _setting("Envs audited at once.", ge=1, le=256)] = 1


def audit(
    envs: Envs | None = None, *, on_progress: Callable[[int, int], None] = lambda done, total: None, **settings: Any
) -> AuditResult:
    """Check that only the skill earns the reward, as `rlvr audit` does. This needs no model.

    Args:
        envs: An id, a short name, a family or "all", or a list of these. A name may carry levels, as in
            "sudoku:2-4". A task that you have registered works too, even from a notebook. The default is every
            env that this machine can score.
        on_progress: Is called with the number of envs that are done, and the number in all.
        **settings: The flags of `rlvr audit`: `difficulty` (by default "0-9"), `quick`, `draws`, `checks`,
            `knobs`, `seed`, `max_seconds` and `workers`.

    Returns:
        The findings. A failed check raises nothing, so look at `passed`, `failures` and `unprobed`.
    """
    options = build(AuditOptions, settings)
    names = runnable(list_envs()) if envs is None else select_envs(envs, to_score=True)
    if settings.get("difficulty") is not None:
        warn_of_unused_difficulty(names)
    # Built here, since a level or knob out of range is the user's mistake and not a finding.
    sources = sources_for(names, options.difficulty, options.knobs)
    require(source.task for source in sources)
    levels = tuple(dict.fromkeys(source.difficulty for source in sources))
    if options.quick and options.draws:
        raise UsageError("give either quick or draws, since both set the number of problems")
    draws = options.draws or (QUICK_DRAWS if options.quick else FULL_DRAWS)
    checks = tuple(check.strip() for listed in options.checks for check in listed.split(","))
    for check in checks:
        require_choice("check", check, CHECKS)
        if check in ("dense", "trend") and not set(checks).intersection(_TRY_RULES):
            raise UsageError(f"{check} judges the rules that other checks try, so add one of {', '.join(_TRY_RULES)}")
    shared = AuditSettings(levels, draws, options.max_seconds, options.seed, options.knobs, checks or CHECKS)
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
    # The processes are ended first, so that after Ctrl-C the pool has nothing to wait for.
    with ThreadPoolExecutor(workers) as pool, closing(FreshProcesses()) as processes:
        yield from pool.map(partial(_watched_audit, processes), jobs, jobs.values())


def _watched_audit(processes: FreshProcesses, env_id: str, settings: AuditSettings) -> list[LevelReport]:
    """In a process of its own, since nothing else can stop a generator that never returns."""
    seconds = patience(settings.max_seconds)
    try:
        return processes.call(env_id, partial(audit_env, env_id, settings, seconds))
    except CannotSend:
        return audit_env(env_id, settings)
    except ProcessError as error:
        hang = hang_in(error.errors)
        if hang is None:
            return [LevelReport(env_id, level, [Finding("returns", failure=str(error))]) for level in settings.levels]
    below = tuple(level for level in settings.levels if level < hang.level)
    reports = _watched_audit(processes, env_id, replace(settings, levels=below)) if below else []
    failure = f"{hang.culprit} did not return in {seconds:g} s, and was stopped at {hang.place}"
    for level in sorted(set(settings.levels).difference(below)):
        reports.append(LevelReport(env_id, level, [Finding("returns", failure=failure)]))
        failure = f"this level was not audited, since {hang.culprit} did not return at level {hang.level}"
    return reports
