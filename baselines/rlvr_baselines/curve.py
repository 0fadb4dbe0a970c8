"""The picture of a run's learning curve."""

from pathlib import Path
from textwrap import shorten
from typing import Any

from matplotlib.figure import Figure


def draw_curve(rows: list[dict[str, Any]], title: str, path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    figure.suptitle(shorten(title, 100), parse_math=False)
    scores, lengths = figure.subplots(1, 2)

    def plot(axes: Any, name: str, style: str, label: str) -> None:
        if points := [(row["step"], row[name]) for row in rows if name in row]:
            axes.plot(*zip(*points, strict=True), style, label=label, markersize=4)

    plot(scores, "accuracy", "C0-", "train accuracy")
    if any(row.get("reward") != row.get("accuracy") for row in rows):
        plot(scores, "reward", "C2:", "train reward")
    plot(scores, "eval_accuracy", "C1o-", "validation accuracy")
    plot(lengths, "sampled_tokens", "C0-", "sampled tokens in an episode")
    scores.set_ylim(-0.03, 1.03)
    lengths.set_ylim(bottom=0)
    for axes in (scores, lengths):
        axes.set_xlabel("step")
        axes.xaxis.get_major_locator().set_params(integer=True)
        axes.grid(alpha=0.3)
        axes.legend()
    scratch = path.with_name(f".{path.name}")
    figure.savefig(scratch, dpi=110)
    scratch.replace(path)
