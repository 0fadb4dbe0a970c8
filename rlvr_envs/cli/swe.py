"""`rlvr swe-build`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.core.problem import save_problems
from rlvr_envs.util.files import DataError, check_writable, expanded
from rlvr_verifiers.errors import UsageError


def swe_build_command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The folder of a Python project with a pytest suite.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="A .jsonl or .jsonl.gz file, outside the project.")],
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="The most problems to make.")] = 100,
    requires: Annotated[
        list[str] | None, typer.Option("--with", metavar="PACKAGE", help="An installed package that the tests need.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=1, max=120, help="CPU time for one run of the tests.")] = 30,
    min_failing: Annotated[int, typer.Option(min=1, help="Tests that a bug must break. The issue shows one.")] = 2,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
) -> None:
    """Make BugFix problems from a real project, by putting bugs into copies of it."""
    from rlvr_envs.data.swe.build import Builder

    if expanded(out).resolve().is_relative_to((root := expanded(path)).resolve()):
        raise UsageError("--out must lie outside the project, or a later build would copy the fixes into workspaces")
    check_writable(out, overwrite)
    builder = Builder(root, requires or (), seconds, min_failing)
    output.note(f"{len(builder.stable):,} tests always pass. {builder.dropped:,} fail, are skipped or are flaky.")
    problems = list(output.with_progress(islice(builder.problems(seed), count), count, "Mutating"))
    rejected = ", ".join(f"{reason}: {number}" for reason, number in builder.rejected.most_common()) or "none"
    if not problems:
        raise DataError(f"no mutant of {path} makes a problem. Rejected: {rejected}")
    save_problems(problems, out, overwrite=overwrite)
    shortfall = f", all that there are of the {count:,} asked for" * (len(problems) < count)
    output.note(f"Wrote {len(problems):,} problems to {out}{shortfall}. Mutants rejected: {rejected}.")
