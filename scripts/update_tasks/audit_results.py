"""The page of audit results. An audit takes minutes, so the page itself keeps each env's row."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import rlvr_envs
from rlvr_envs.auditing.findings import FULL_DRAWS, QUICK_DRAWS
from rlvr_envs.auditing.result import AuditResult, failure_lines
from scripts.update_tasks import COMMAND, ROOT, Refusal, short_name

PAGE = ROOT / "docs" / "reference" / "audit-results.md"
_ROW = re.compile(r"^\| (\w+) \| \d+/\d+ .*", re.MULTILINE)
_HEAD = f"""\
# Audit results

`rlvr audit ID` draws {FULL_DRAWS:,} train problems at each of levels 0 to 9, and runs [its checks](audit.md) on them.
Each figure here is from the env's worst level. A row marked "quick" is from {QUICK_DRAWS} problems at each level, and a
dash is a figure that was not recorded. `{COMMAND}` writes this page.

| column | meaning |
| --- | --- |
| constant, copy | From level 2, what the best constant reply wins, and the best copy from a fixed place in the \
prompt. They are measured on half of the problems, so a figure near 10 is good to about 3 points. |
| swap | From level 2, what another problem's answer wins. |
| repeats | From level 3, the ids that repeat. |
| measure | The median of the env's [measure of difficulty](../gallery.md), at levels 0 and 9. |
| ms | The time to make one problem, at the 99th percentile, on two cores that were shared with other work. The \
limit is 1 second, unless the row gives another. |

| env | levels passed | constant % | copy % | swap % | repeats % | measure | ms |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
"""


def stored_rows() -> dict[str, str]:
    """By the env's short name."""
    return {found[1]: found[0] for found in _ROW.finditer(PAGE.read_text(encoding="utf-8"))}


def page(env_ids: Collection[str], rows: dict[str, str]) -> dict[Path, str]:
    return {PAGE: _HEAD + "".join(f"{rows[name]}\n" for name in sorted(map(short_name, env_ids)) if name in rows)}


def audited_row(env_id: str, **settings: Any) -> str:
    print(f"Auditing {env_id}.", flush=True)
    result = rlvr_envs.audit(env_id, **settings)
    if not result.passed:
        raise Refusal("\n".join([f"{env_id} fails its audit.", *failure_lines(result)]))
    return _row(env_id, result)


def _row(env_id: str, result: AuditResult) -> str:
    def values(check: str, lowest: int = 0) -> list[float]:
        return [each["value"] for each in result.findings if each["check"] == check and each["difficulty"] >= lowest]

    passed = f"{len(result.levels)}/{len(result.levels)}"
    if result.settings.draws < FULL_DRAWS:
        passed += " (quick)"
    rates = [max(values(*check)) for check in (("constant", 2), ("copy", 2), ("swap", 2), ("variety", 3))]
    first, *_, last = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values("measure"))
    time = f"{1000 * max(values('speed')):.0f}"
    if result.settings.max_seconds != 1:
        time += f" (limit {result.settings.max_seconds:g} s)"
    cells = [short_name(env_id), passed, *(f"{100 * rate:.1f}" for rate in rates), f"{first} to {last}", time]
    return f"| {' | '.join(cells)} |"
