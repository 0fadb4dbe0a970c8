"""`rlvr score`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.cli.flags import with_flags
from rlvr_envs.core.options import build
from rlvr_envs.evaluation.replies.scoring import ScoreOptions, score_file
from rlvr_envs.util.files import DataError


@with_flags(ScoreOptions)
def score_command(
    problems: Annotated[
        Path, typer.Argument(metavar="PROBLEMS", help="A file or folder from `rlvr generate`, or your own dataset.")
    ],
    replies: Annotated[
        Path, typer.Argument(metavar="REPLIES", help='Rows of {"id": ..., "reply": ...}, or a batch\'s output.')
    ],
    as_json: options.AsJson = False,
    **settings: Any,
) -> None:
    """Score replies against stored problems, matched by their key, or by order if they have none."""
    scored = score_file(problems, replies, build(ScoreOptions, settings))
    if scored.replies_skipped:
        output.note(f"Note: {scored.replies_skipped:,} replies are to rows that were left out, and are not scored.")
    (output.print_json if as_json else output.print_summary)(scored.report)
    if scored.gap:
        (output.note if as_json else output.say)(scored.gap)
    if scored.failed:
        raise DataError(f"the figures are incomplete: {scored.failures}")
