"""Audit one env, and write its lines for the page of audit results."""

from collections.abc import Iterator
from typing import Any

import rlvr_envs
from rlvr_envs.auditing.findings import CHECKS as ALL_CHECKS
from rlvr_envs.auditing.findings import SHORTCUT_CHECKS, LevelReport
from rlvr_envs.auditing.guessing import MAX_WIN_RATE
from rlvr_envs.auditing.result import AuditResult, failure_lines, ranked_rules
from rlvr_envs.auditing.strategies import DEEP_LEVEL, LIMIT, TOP_LEVEL, win_limit
from rlvr_envs.sources.selection import DEFAULT_LEVEL
from scripts.update_tasks import Refusal, short_name
from scripts.update_tasks.audit_results import CHECKS, EXEMPTIONS, MISSES, STRATEGIES, Lines

_MAY_BE_MISSED = (*SHORTCUT_CHECKS, "variety")
_OF_TRIALS = ("constant", "copy", "surface", "strategies", "dense")
_GUESSES = ("constant", "copy", "hedge")


def audited_lines(env_id: str, allow_misses: bool = False, **settings: Any) -> Lines:
    print(f"Auditing {env_id}.", flush=True)
    result = rlvr_envs.audit(env_id, **settings)
    if any(not (allow_misses and failure["check"] in _MAY_BE_MISSED) for failure in result.failures):
        raise Refusal("\n".join([f"{env_id} fails its audit.", *failure_lines(result)]))
    return lines_of(short_name(env_id), result)


def lines_of(name: str, result: AuditResult) -> Lines:
    return {
        STRATEGIES: [_row(name, f"{result.settings.draws:,}", *_strategy_cells(result))],
        MISSES: [
            f"- {name}, level {level.difficulty}: {miss}."
            for level in result.levels
            for miss in _misses(level, result.settings.max_seconds)
        ],
        EXEMPTIONS: [
            f"- {name}, level {finding['difficulty']}, {finding['check']}: {finding['exemption']}"
            for finding in result.findings
            if finding["exemption"]
        ],
        CHECKS: [_row(name, *_check_cells(result))],
    }


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _strategy_cells(result: AuditResult) -> list[str]:
    deep = [trial for level in result.levels if level.difficulty >= DEEP_LEVEL for trial in level.trials]
    worst = ["-", "-"]
    if deep:
        worst = [f"{100 * max(each.win_rate for each in deep):.0f}", f"{max(each.dense_reward for each in deep):.2f}"]
    if not (ranked := ranked_rules(result.levels)):
        return ["unprobed", "-", "-", "-", *worst]
    rule, trials = ranked[0]
    shown = (DEFAULT_LEVEL, DEEP_LEVEL, TOP_LEVEL)
    return [rule, *(f"{100 * trials[level].win_rate:.0f}" if level in trials else "-" for level in shown), *worst]


def _misses(report: LevelReport, max_seconds: float) -> Iterator[str]:
    level, exempt = report.difficulty, {finding.check for finding in report.findings if finding.exemption}
    over = []
    for trial in report.trials:
        is_limited_guess = trial.family in _GUESSES and level >= DEFAULT_LEVEL
        limit = MAX_WIN_RATE if is_limited_guess else win_limit(trial.family, level)
        if trial.win_rate > limit and ("surface" if trial.family == "learned" else "strategies") not in exempt:
            over.append((trial.win_rate, limit, trial.rule, trial.problems))
    if over:
        rate, limit, rule, problems = max(over)
        yield f'"{rule}" wins {rate:.1%} of {problems:,} problems, against a limit of {limit:.0%}'
    elif report.trials and level >= DEEP_LEVEL and "dense" not in exempt:
        richest = max(report.trials, key=lambda trial: trial.dense_reward)
        if richest.dense_reward > LIMIT:
            yield f'"{richest.rule}" averages {richest.dense_reward:.3f} of dense reward, against a limit of {LIMIT}'
    yield from (str(finding.failure) for finding in report.failures if finding.check not in _OF_TRIALS)
    for finding in report.findings:
        if finding.check == "speed" and not finding.failure and (finding.value or 0) > max_seconds:
            yield f"the slowest problems take {finding.value:.2f} s, against a limit of {max_seconds:g} s"


def _check_cells(result: AuditResult) -> list[str]:
    def values(check: str, lowest: int = 0) -> list[float]:
        return [each["value"] for each in result.findings if each["check"] == check and each["difficulty"] >= lowest]

    passed = f"{sum(not level.failures for level in result.levels)}/{len(result.levels)}"
    if skipped := [check for check in ALL_CHECKS if check not in result.settings.checks]:
        passed += f" (not run: {', '.join(skipped)})"
    checks = (("constant", 2), ("copy", 2), ("surface", 2), ("swap", 2), ("variety", 3))
    rates = [f"{100 * max(values(*check)):.1f}" if values(*check) else "-" for check in checks]
    first, *_, last = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values("measure"))
    time = f"{1000 * max(values('speed')):.0f}"
    if result.settings.max_seconds != 1:
        time += f" (limit {result.settings.max_seconds:g} s)"
    return [passed, *rates, f"{first} to {last}", time]
