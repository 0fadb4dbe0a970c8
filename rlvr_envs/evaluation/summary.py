"""Count scored episodes by env and level."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

OUTCOMES = ("correct", "wrong", "no_answer", "cut_off", "limit")
Record = Mapping[str, Any]


def summarize(records: Sequence[Record]) -> dict[str, Any]:
    groups: dict[tuple[str, int], list[Record]] = defaultdict(list)
    for record in records:
        groups[record["env_id"], record["difficulty"]].append(record)
    return {
        "overall": _counts(records),
        "by_level": [
            {"env_id": env_id, "difficulty": level, **_counts(group)}
            for (env_id, level), group in sorted(groups.items())
        ],
    }


def _counts(records: Sequence[Record]) -> dict[str, Any]:
    """Each episode has one outcome. One that was cut off and not correct counts as cut off."""
    outcomes = Counter(
        "cut_off" if record.get("cut_off") and not record["correct"] else record["status"] for record in records
    )
    return {
        "episodes": len(records),
        "accuracy": outcomes["correct"] / len(records),
        "reward": fmean(record["reward"] for record in records),
        **{outcome: outcomes[outcome] for outcome in OUTCOMES},
    }
