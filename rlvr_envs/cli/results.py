"""`rlvr compare` and `rlvr report`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.evaluation.comparison import compare
from rlvr_envs.evaluation.report.page import write_report
from rlvr_envs.evaluation.stored import Evaluation
from rlvr_envs.evaluation.tables import labelled_groups
from rlvr_envs.util.files import expanded


def compare_command(
    a: Annotated[Path, typer.Argument(metavar="A", help="A folder from `rlvr eval`.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another, on the same problems.")],
    by_level: Annotated[bool, typer.Option("--by-level", help="A row for each level, not each env or file.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Compare two evaluations problem by problem. Differences are B minus A."""
    found = compare(Evaluation.read(expanded(a)), Evaluation.read(expanded(b)))
    if as_json:
        output.print_json(found)
    else:
        output.say(f"A: {a} ({found['models'][0]})\nB: {b} ({found['models'][1]})\n")
        groups = list(labelled_groups(found, by_level))
        names = list(groups[0][0])
        if found["iqm"]:
            groups.append((dict.fromkeys(names, "") | {names[0]: "IQM across envs"}, found["iqm"]))
        output.print_table(
            [*names, "problems", "A", "B", "B - A", "95% interval", "better", "worse"],
            [[*labels.values(), *_cells(group)] for labels, group in groups],
            left=len({"file", "env"}.intersection(names)),
        )
    for warning in found["warnings"]:
        output.note(f"Warning: {warning}")


def report_command(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Folders from `rlvr eval` or `rlvr train`.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The page to write.")] = Path("report.html"),
    max_transcripts: Annotated[int, typer.Option(min=0, help="The most to include from each run.")] = 2000,
    overwrite: options.Overwrite = False,
) -> None:
    """Write one self-contained HTML page of figures, curves and transcripts."""
    write_report(runs, out, max_transcripts, overwrite)
    output.note(f"Wrote {out}")


def _cells(group: Mapping[str, Any]) -> list[object]:
    low, high = group["interval"]
    return [
        group.get("problems", ""),
        *(f"{group[side]:.1%}" for side in "ab"),
        f"{100 * group['difference']:+z.1f}",
        f"{100 * low:+z.1f} to {100 * high:+z.1f}",
        *(group.get(name, "") for name in ("better", "worse")),
    ]
