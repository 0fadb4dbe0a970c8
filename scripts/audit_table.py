"""Print the table of docs/reference/audit.md, from files that `rlvr audit --json` wrote."""

import json
import sys
from collections import defaultdict
from pathlib import Path


def row(env_id: str, levels: list[dict]) -> str:
    def values(check: str, lowest: int = 0) -> list[float]:
        found = (finding for level in levels if level["difficulty"] >= lowest for finding in level["findings"])
        return [finding["value"] for finding in found if finding["check"] == check]

    passed = sum(not any(finding["failure"] for finding in level["findings"]) for level in levels)
    rates = [
        max(values(check, lowest)) for check, lowest in (("constant", 2), ("copy", 2), ("swap", 2), ("variety", 3))
    ]
    first, *_, last = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values("measure"))
    cells = [env_id.removeprefix("rlvr/").rpartition("-v")[0], f"{passed}/{len(levels)}"]
    cells += [*(f"{100 * rate:.1f}" for rate in rates), f"{first} to {last}", f"{1000 * max(values('speed')):.0f}"]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    by_env = defaultdict(list)
    for path in sys.argv[1:]:
        for level in json.loads(Path(path).read_text())["levels"]:
            by_env[level["env_id"]].append(level)
    print("| env | levels passed | constant % | copy % | swap % | repeats % | measure | ms |")
    print("| --- |" + " ---: |" * 7)
    print("\n".join(row(env_id, levels) for env_id, levels in sorted(by_env.items())))
