"""Results go to stdout; progress and notes go to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from rlvr_envs.evaluation.summary import OUTCOMES
from rlvr_envs.util.terminal import printable

T = TypeVar("T")


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns hold text, and the rest numbers."""
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        table.add_column(header, justify="left" if index < left else "right", no_wrap=index == 0, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))  # As Text, so brackets are not markup.
    # Only prose is wrapped to the terminal. A number split over two lines would mislead.
    Console(width=None if sys.stdout.isatty() and left == len(headers) else 1000).print(table)


def print_summary(summary: Mapping[str, Any]) -> None:
    k = summary["overall"]["pass_at_k"][-1]["k"]
    rows = [labels | _figures(group, k) for labels, group in labelled_groups(summary, by_level=True)]
    print_table(list(rows[0]), [list(row.values()) for row in rows], left=len({"file", "env"} & rows[0].keys()))
    if iqm := summary["iqm"]:
        envs = len(summary["by_env"])
        say(f"\nInterquartile mean across {envs} envs: {iqm['value']:.1%} (95% interval {_range(iqm['interval'])})")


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
        "95% interval": _range(group["interval"]),
        "guessing": shown(group["guessing"]),
        **(of_samples if k > 1 else {}),
        "reward": shown(group["reward"], ".3f"),
        **{name.replace("_", " "): group[name] for name in OUTCOMES[1:]},
    }


def _range(interval: Sequence[float]) -> str:
    return "-".join(f"{100 * value:.1f}" for value in interval)


@contextmanager
def progress(description: str, is_shown: bool = True) -> Iterator[Callable[[int, int | None], None]]:
    """Gives a function to call with how much is done, and of how much."""
    console = Console(stderr=True)
    if not (is_shown and console.is_terminal):
        yield lambda done, total: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    with progress(description) as on_progress:
        on_progress(0, total)
        for done, item in enumerate(items, 1):
            yield item
            on_progress(done, total)
