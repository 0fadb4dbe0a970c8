"""What `audit` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, get_args

from rlvr_envs.auditing.findings import CHECKS, AuditSettings, Finding, LevelReport, Trial
from rlvr_envs.util.display import Table, as_html
from rlvr_envs.util.formats import header
from rlvr_envs.util.grouping import grouped
from rlvr_envs.util.terminal import printable
from rlvr_generators.strategies.base import Family

FORMAT_VERSION = 1
_VALUE_FORMATS = {"dense": "{:.2f}", "measure": "{:.4g}", "speed": "{:.3f}s"}
_FAILURES_IN_REPR = 3


@dataclass(frozen=True, repr=False)
class AuditResult:
    """The findings of an audit. It is true if the audit passed, and a notebook shows it as a table."""

    settings: AuditSettings
    levels: list[LevelReport]

    @property
    def passed(self) -> bool:
        """Whether every check passed at every level. An env that is `unprobed` has not passed."""
        return not (self.failures or self.unprobed)

    @property
    def unprobed(self) -> list[str]:
        """The envs that declare no cheap strategy at some level, so that the audit could not try any."""
        return list(dict.fromkeys(finding["env_id"] for finding in self.findings if finding["unprobed"]))

    @property
    def trials(self) -> list[dict[str, Any]]:
        """For each level and cheap rule, a record with its `rule`, `family`, `problems`, `wins` and `dense_reward`."""
        return [
            {"env_id": level.env_id, "difficulty": level.difficulty, **asdict(trial)}
            for level in self.levels
            for trial in level.trials
        ]

    @property
    def findings(self) -> list[dict[str, Any]]:
        """A record for each check of each level, with its `env_id`, `difficulty`, `check`, `value` and `failure`."""
        return [
            {"env_id": level.env_id, "difficulty": level.difficulty, **asdict(finding)}
            for level in self.levels
            for finding in level.findings
        ]

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The records of the checks that failed. In each, `failure` says why."""
        return [finding for finding in self.findings if finding["failure"]]

    def to_dict(self) -> dict[str, Any]:
        """What `rlvr audit --json` prints."""
        return {
            **header(FORMAT_VERSION),
            "settings": asdict(self.settings),
            "passed": self.passed,
            "unprobed": self.unprobed,
            "levels": [asdict(level) | {"status": level.status} for level in self.levels],
        }

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        failures = failure_lines(self)
        more = [f"There are {len(failures)} failures in all."] if len(failures) > _FAILURES_IN_REPR else []
        lines = [headline(self), *failures[:_FAILURES_IN_REPR], *more]
        return "<AuditResult: " + printable("\n  ".join(lines)) + ">"

    def _repr_html_(self) -> str:
        return as_html(headline(self), table_of(self), failure_lines(self) + exemption_lines(self))


def headline(result: AuditResult) -> str:
    statuses = [level.status for level in result.levels]
    passing = f"{statuses.count('passed')} of {len(statuses)} levels pass."
    if "unprobed" not in statuses:
        return passing
    unprobed = statuses.count("unprobed")
    verb = "is" if unprobed == 1 else "are"
    return f"{passing} {unprobed} {verb} unprobed: no check fails, but the task declares no cheap strategy."


def failure_lines(result: AuditResult) -> list[str]:
    return ["FAIL {env_id} level {difficulty}, {check}: {failure}".format_map(each) for each in result.failures]


def exemption_lines(result: AuditResult) -> list[str]:
    exempt = (finding for finding in result.findings if finding["exemption"])
    return ["EXEMPT {env_id} level {difficulty}, {check}: {exemption}".format_map(finding) for finding in exempt]


def table_of(result: AuditResult, checks: Sequence[str] = CHECKS) -> Table:
    shown = [check for check in checks if check in result.settings.checks]
    rows: list[list[object]] = []
    for level in result.levels:
        cells = {finding.check: _cell(finding) for finding in level.findings}
        rows.append([level.env_id, level.difficulty, *(cells.get(check, "-") for check in shown)])
    return Table(["env", "level", *shown], rows)


def strategy_table(result: AuditResult, every_rule: bool = False) -> Table:
    """What each env's best declared strategy wins at each level, or what every rule wins and earns."""
    levels = sorted(result.settings.levels)
    rows: list[list[object]] = []
    for env_id, reports in grouped(result.levels, lambda level: level.env_id).items():
        ranked = ranked_rules(reports, with_guesses=every_rule)
        for rule, trials in ranked if every_rule else ranked[:1]:
            rows.append([env_id, rule, *(_trial_cell(trials.get(level), every_rule) for level in levels)])
    return Table(["env", "rule" if every_rule else "best cheap strategy", *(f"level {each}" for each in levels)], rows)


def ranked_rules(reports: Sequence[LevelReport], with_guesses: bool = False) -> list[tuple[str, dict[int, Trial]]]:
    """One env's declared strategies from the best down, each with its trial at each level."""
    by_rule: dict[str, dict[int, Trial]] = {}
    for report in reports:
        for trial in report.trials:
            if trial.family in get_args(Family) or (with_guesses and trial.dense_reward):
                by_rule.setdefault(trial.rule, {})[report.difficulty] = trial
    return sorted(by_rule.items(), key=lambda item: _strength(item[1]), reverse=True)


def _strength(trials: Mapping[int, Trial]) -> tuple[float, float]:
    """Wins count for more at higher levels, where the limits are."""
    wins = sum(level**4 * trial.win_rate for level, trial in trials.items())
    return wins, sum(trial.dense_reward for trial in trials.values())


def _trial_cell(trial: Trial | None, with_dense: bool) -> str:
    if trial is None:
        return "-"
    has_partial_credit = trial.dense_reward > trial.win_rate + 0.005
    return f"{trial.win_rate:.0%}" + (f" ({trial.dense_reward:.2f})" if with_dense and has_partial_credit else "")


def _cell(finding: Finding) -> str:
    if finding.failure:
        return "FAIL"
    if finding.unprobed:
        return "unprobed"
    if finding.exemption:
        return "exempt"
    return "ok" if finding.value is None else _VALUE_FORMATS.get(finding.check, "{:.1%}").format(finding.value)
