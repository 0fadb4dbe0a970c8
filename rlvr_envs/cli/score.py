"""`rlvr score`."""

from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.data.folders import every_file
from rlvr_envs.evaluation.replies.scoring import FORMAT_VERSION, Scored, score_replies
from rlvr_envs.evaluation.summary import played_in, summarize
from rlvr_envs.util.files import DataError, check_writable, write_records
from rlvr_envs.util.version import __version__


def score_command(
    problems: Annotated[
        Path, typer.Argument(metavar="PROBLEMS", help="A file or folder from `rlvr generate`, or your own dataset.")
    ],
    replies: Annotated[
        Path, typer.Argument(metavar="REPLIES", help='Rows of {"id": ..., "reply": ...}, or a batch\'s output.')
    ],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write each reply's verdict here.")] = None,
    thinking: Annotated[bool, typer.Option("--thinking", help="A reply must close its reasoning.")] = False,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    question_column: options.QuestionColumn = None,
    answer_column: options.AnswerColumn = None,
    choices_column: options.ChoicesColumn = None,
    verifier: options.VerifierKind = None,
    verifier_options: options.VerifierOptions = None,
    skip_bad_rows: options.SkipBadRows = False,
) -> None:
    """Score replies against stored problems, matched by their key, or by order if they have none."""
    if out:
        check_writable(out, overwrite, inputs=(*every_file(problems), replies))
    reading = options.data_options(
        question_column, answer_column, choices_column, verifier, verifier_options, skip_bad_rows
    )
    scored = score_replies(problems, replies, reading, thinking)
    if not scored.verdicts:
        raise DataError(f"nothing can be scored: {_failures(scored) or 'every reply is to a row that was left out'}")
    if out:
        write_records(out, scored.verdicts, overwrite)
    answered = {verdict["id"] for verdict in scored.verdicts}
    summary = summarize(played_in(scored.verdicts, scored.problems))
    total = len({problem.id for problem in scored.problems})
    lowest = summary["overall"]["accuracy"] * len(answered) / total
    gap = (
        f"Incomplete: {total - len(answered):,} of the {total:,} problems have no reply, and are left out. "
        f"Over all of them, the accuracy is between {lowest:.1%} and {lowest + 1 - len(answered) / total:.1%}."
    )
    if scored.replies_skipped:
        output.note(f"Note: {scored.replies_skipped:,} replies are to rows that were left out, and are not scored.")
    if as_json:
        counts = {
            "complete": len(answered) == total and not scored.failed,
            "problems_without_reply": total - len(answered),
            "rows_skipped": scored.rows_skipped,
            "failed": scored.failed,
        }
        output.print_json({"format_version": FORMAT_VERSION, "rlvr_version": __version__} | counts | summary)
    else:
        output.print_summary(summary)
    if len(answered) < total:
        (output.note if as_json else output.say)(gap)
    if scored.failed:
        raise DataError(f"the figures are incomplete: {_failures(scored)}")


def _failures(scored: Scored) -> str:
    if not scored.failed:
        return ""
    first = scored.failed[0]
    return f"{len(scored.failed):,} requests failed, and are left out. The first is {first['place']}: {first['reason']}"
