"""`rlvr swe-build`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_envs.cli import output
from rlvr_envs.cli.flags import with_flags
from rlvr_envs.core.options import build
from rlvr_envs.data.swe.options import SweOptions


@with_flags(SweOptions)
def swe_build_command(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The folder of a Python project with a pytest suite.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="A .jsonl or .jsonl.gz file, outside the project.")],
    **settings: Any,
) -> None:
    """Make BugFix problems from a real project, by putting bugs into copies of it."""
    from rlvr_envs.data.swe.build import build_problems

    with output.progress("Mutating") as on_progress:
        build_problems(path, out, build(SweOptions, settings), on_progress, output.note)
