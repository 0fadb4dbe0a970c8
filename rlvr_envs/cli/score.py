"""`rlvr score`."""

from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.data.folders import split_folders
from rlvr_envs.data.loading import load_some
from rlvr_envs.evaluation.guessing import guessing_baselines
from rlvr_envs.evaluation.summary import by_problem, summarize
from rlvr_envs.files import DataError, check_writable, write_records
from rlvr_envs.problem import with_scoring
from rlvr_envs.replies import FORMAT_VERSION, score_replies
from rlvr_envs.version import __version__


def score_command(
    problems: Annotated[
        Path, typer.Argument(metavar="PROBLEMS", help="A file or folder from `rlvr generate`, or your own dataset.")
    ],
    replies: Annotated[Path, typer.Argument(metavar="REPLIES", help='JSON Lines of {"id": ..., "reply": ...}.')],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write each reply's verdict here.")] = None,
    thinking: Annotated[bool, typer.Option("--thinking", help="A reply without </think> is no answer.")] = False,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    question_column: options.QuestionColumn = None,
    answer_column: options.AnswerColumn = None,
    choices_column: options.ChoicesColumn = None,
    verifier: options.VerifierKind = None,
    verifier_options: options.VerifierOptions = None,
    skip_bad_rows: options.SkipBadRows = False,
) -> None:
    """Score replies against stored problems, matched by id, or by order if they have none."""
    if out:
        check_writable(out, overwrite, inputs=(problems, replies))
    reading = options.data_options(
        question_column, answer_column, choices_column, verifier, verifier_options, skip_bad_rows
    )
    parts = [load_some(part, reading) for part in split_folders(problems) or [problems]]
    stored = [with_scoring(problem, thinking=thinking or None) for part in parts for problem in part]
    skipped = sum(len(part.skipped) for part in parts)
    if not (records := list(score_replies(stored, replies, may_go_by_order=not skipped))):
        raise DataError(f"{replies} holds no replies")
    if out:
        write_records(out, records, overwrite)
    answered = {record["id"] for record in records}
    summary = summarize(by_problem(records, stored, guessing_baselines(p for p in stored if p.id in answered)))
    if unanswered := len({problem.id for problem in stored} - answered):
        output.note(f"Note: {unanswered:,} of the problems have no reply, and are left out.")
    if as_json:
        versions = {"format_version": FORMAT_VERSION, "rlvr_version": __version__}
        output.print_json(versions | {"problems_without_reply": unanswered, "rows_skipped": skipped} | summary)
    else:
        output.print_summary(summary)
