"""A summary's figures as they are shown, in a terminal and in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rlvr_envs.evaluation.summary import OUTCOMES
from rlvr_envs.util.display import Table


def table_of(summary: Mapping[str, Any]) -> Table:
    k = summary["overall"]["pass_at_k"][-1]["k"]
    rows = [labels | _figures(group, k) for labels, group in labelled_groups(summary, by_level=True)]
    return Table(list(rows[0]), [list(row.values()) for row in rows], left=len({"file", "env"} & rows[0].keys()))


def iqm_line(summary: Mapping[str, Any]) -> str:
    """Empty for a single env."""
    if not (iqm := summary["iqm"]):
        return ""
    envs = len(summary["by_env"])
    return f"Interquartile mean across {envs} envs: {iqm['value']:.1%} (95% interval {shown_range(iqm['interval'])})"


def labelled_groups(summary: Mapping[str, Any], by_level: bool) -> Iterator[tuple[dict[str, object], Any]]:
    """The rows of a table: the first cells of each, and its figures. Several data files each get their own rows."""

    def labels(group: Mapping[str, Any]) -> dict[str, object]:
        return {"env": group.get("env_id", "all")} | ({"level": group.get("difficulty", "")} if by_level else {})

    if len(files := summary["by_file"]) < 2:
        groups = (*summary["by_level" if by_level else "by_env"], summary["overall"])
        yield from ((labels(group), group) for group in groups)
        return
    for file in (*files, {"file": "all", "by_level": [], **summary["overall"]}):
        levels = file["by_level"]
        groups = (file,) if not by_level else levels if len(levels) == 1 else (*levels, file)
        yield from (({"file": file["file"]} | (labels(group) if by_level else {}), group) for group in groups)


def _figures(group: Mapping[str, Any], k: int) -> dict[str, object]:
    def shown(value: float | None, form: str = ".1%") -> str:
        return "-" if value is None else format(value, form)

    of_samples = {
        f"pass@{k}": shown(next((each["value"] for each in group["pass_at_k"] if each["k"] == k), None)),
        "vote": shown(group["majority_vote"] and group["majority_vote"]["value"]),
        "entropy": shown(group["answer_entropy"], ".2f"),
    }
    return {
        "episodes": group["episodes"],
        "accuracy": shown(group["accuracy"]),
        "95% interval": shown_range(group["interval"]),
        "guessing": shown(group["guessing"]),
        **(of_samples if k > 1 else {}),
        "reward": shown(group["reward"], ".3f"),
        **{name.replace("_", " "): group[name] for name in OUTCOMES[1:]},
    }


def shown_range(interval: Sequence[float]) -> str:
    return "-".join(f"{100 * value:.1f}" for value in interval)
