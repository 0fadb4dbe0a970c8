"""What `audit` returns."""

from dataclasses import asdict, dataclass
from typing import Any

from rlvr_envs.auditing.findings import CHECKS, AuditSettings, LevelReport
from rlvr_envs.util.display import Table, as_html
from rlvr_envs.util.formats import header
from rlvr_envs.util.terminal import printable

FORMAT_VERSION = 1
_VALUE_FORMATS = {"measure": "{:.4g}", "speed": "{:.3f}s"}
_FAILURES_IN_REPR = 3


@dataclass(frozen=True, repr=False)
class AuditResult:
    """The findings of an audit. It is true if the audit passed, and a notebook shows it as a table."""

    settings: AuditSettings
    levels: list[LevelReport]

    @property
    def passed(self) -> bool:
        """Whether every check passed at every level."""
        return not self.failures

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
            "levels": [asdict(level) for level in self.levels],
        }

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        failures = failure_lines(self)
        more = [f"There are {len(failures)} failures in all."] if len(failures) > _FAILURES_IN_REPR else []
        lines = [headline(self), *failures[:_FAILURES_IN_REPR], *more]
        return "<AuditResult: " + printable("\n  ".join(lines)) + ">"

    def _repr_html_(self) -> str:
        return as_html(headline(self), table_of(self), failure_lines(self))


def headline(result: AuditResult) -> str:
    return f"{sum(not level.failures for level in result.levels)} of {len(result.levels)} levels pass."


def failure_lines(result: AuditResult) -> list[str]:
    return ["FAIL {env_id} level {difficulty}, {check}: {failure}".format_map(each) for each in result.failures]


def table_of(result: AuditResult) -> Table:
    return Table(["env", "level", *CHECKS], [_row(level) for level in result.levels])


def _row(level: LevelReport) -> list[object]:
    cells = {}
    for finding in level.findings:
        value = "ok" if finding.value is None else _VALUE_FORMATS.get(finding.check, "{:.1%}").format(finding.value)
        cells[finding.check] = "FAIL" if finding.failure else value
    return [level.env_id, level.difficulty, *(cells.get(check, "-") for check in CHECKS)]
