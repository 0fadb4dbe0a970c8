"""The page of audit results. An audit takes minutes, so the page itself keeps each env's lines."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from rlvr_envs.auditing.findings import FULL_DRAWS
from scripts.update_tasks import COMMAND, ROOT, short_name

PAGE = ROOT / "docs" / "reference" / "audit-results.md"
Lines = dict[str, list[str]]
"""One env's lines, by the title of their section."""

STRATEGIES, MISSES, EXEMPTIONS, CHECKS = "Cheap strategies", "Limits that are missed", "Exemptions", "Other checks"
_LINE = re.compile(r"^(?:\| ([A-Z]\w+) \|.*|- ([A-Z]\w+), level .*)$", re.MULTILINE)
_INTRODUCTION = f"""\
# Audit results

This page has what [the audit](audit.md) finds in each built-in env. A full audit draws {FULL_DRAWS:,} train
problems at each of levels 0 to 9, and the column "problems" says how many these figures are from. On 60 problems, a
rate near 10% is good to about 8 points, and one near 25% to about 11. A dash is a figure that was not recorded.
`{COMMAND}` writes this page.
"""
_HEADS = {
    STRATEGIES: """\
The best strategy is the declared one that wins most, with the higher levels counting for more. Up to level 4, a simple
method may be the skill itself. The last two columns take the best of all rules and guesses at the worst level from 5
up, where the limits are 25% and 0.25. An env that declares no strategy is unprobed, and has not passed.

| env | problems | best cheap strategy | level 2 % | level 5 % | level 9 % | any rule % | dense reward |
| --- | ---: | --- | ---: | ---: | ---: | ---: | ---: |
""",
    MISSES: """\
Every figure that is over its limit is listed here, even where the sample is too small for the check to fail.

""",
    EXEMPTIONS: """\
The nature of these tasks forbids a limit.

""",
    CHECKS: """\
Each figure is from the env's worst level.

| column | meaning |
| --- | --- |
| levels | The levels at which no check fails, of those that were audited. |
| constant, copy, surface | From level 2, what the best constant reply wins, the best copy from a fixed place in the \
prompt, and the learned model. They are measured on half of the problems. |
| swap | From level 2, what another problem's answer wins. |
| repeats | From level 3, the ids that repeat. |
| measure | The median of the env's [measure of difficulty](../gallery.md), at the lowest and the highest of them. |
| ms | The time to make one problem, at the 99th percentile, which in a small sample is the slowest problem. \
It is from two cores that were shared with other work. The limit is 1 second, unless the row gives another. |

| env | levels | constant % | copy % | surface % | swap % | repeats % | measure | ms |
| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
""",
}


def stored_lines() -> dict[str, Lines]:
    """By the env's short name."""
    stored: dict[str, Lines] = {}
    for section in PAGE.read_text(encoding="utf-8").split("\n## ")[1:]:
        for found in _LINE.finditer(section):
            stored.setdefault(found[1] or found[2], defaultdict(list))[section.partition("\n")[0]].append(found[0])
    return stored


def page(env_ids: Collection[str], lines: dict[str, Lines]) -> dict[Path, str]:
    text = _INTRODUCTION
    for title, head in _HEADS.items():
        own = [line for name in sorted(map(short_name, env_ids)) for line in lines.get(name, {}).get(title, [])]
        text += f"\n## {title}\n\n" + (head + "".join(f"{line}\n" for line in own) if own else "There are none.\n")
    return {PAGE: text}
