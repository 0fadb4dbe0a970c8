"""Results go to stdout; progress and notes go to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from rlvr_envs.evaluation.tables import iqm_line, table_of
from rlvr_envs.util.terminal import printable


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
    print_table(*table_of(summary))
    if line := iqm_line(summary):
        say(f"\n{line}")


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
