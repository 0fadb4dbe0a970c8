"""`rlvr generate` and `rlvr score`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.data.loading import load_some
from rlvr_envs.evaluation.summary import summarize
from rlvr_envs.files import DataError, check_writable, json_line, write_records
from rlvr_envs.generation import distinct_problems, sources_for
from rlvr_envs.problem import save_problems, with_scoring
from rlvr_envs.replies import FORMAT_VERSION, score_replies
from rlvr_envs.selection import parse_levels, select_envs
from rlvr_envs.version import __version__
from rlvr_verifiers.errors import UsageError


def generate_command(
    envs: options.EnvNames = None,
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, help="Problems in all, spread evenly over envs and levels.")
    ] = 100,
    difficulty: Annotated[str, typer.Option("--difficulty", "-d", help=options.LEVELS_HELP)] = "2",
    split: options.Split = "train",
    seed: options.Seed = 0,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="A .jsonl or .jsonl.gz file. Default: stdout.")
    ] = None,
    knob: options.Knobs = None,
    answer_format: options.AnswerFormat = None,
    reward: Annotated[str, typer.Option(help="binary, or dense for partial credit.")] = "binary",
    thinking: Annotated[bool, typer.Option("--thinking", help="A reply without </think> is no answer.")] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Write distinct problems as JSON Lines."""
    if not envs:
        raise UsageError("name at least one env, or 'all'; `rlvr list` shows them")
    sources = sources_for(
        select_envs(envs),
        parse_levels(difficulty),
        options.parse_knobs(knob),
        split=split,
        answer_format=answer_format,
        reward=reward,
        thinking=thinking,
    )
    problems = distinct_problems(sources, count, seed)
    if out is None or str(out) == "-":
        sys.stdout.writelines(json_line(problem.to_row()) for problem in problems)
    else:
        save_problems(output.with_progress(problems, count, "Generating"), out, overwrite=overwrite)
        output.note(f"Wrote {count:,} {split} problems to {out}")
    if count < len(sources):
        output.note(f"Note: {count} problems cannot cover all {len(sources)} pairs of env and level.")


def score_command(
    problems: Annotated[
        Path, typer.Argument(metavar="PROBLEMS", help="A file from `rlvr generate`, or your own dataset.")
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
    loaded = load_some(problems, reading)
    stored = [with_scoring(problem, thinking=thinking or None) for problem in loaded]
    if not (records := list(score_replies(stored, replies, may_go_by_order=not loaded.skipped))):
        raise DataError(f"{replies} holds no replies")
    if out:
        write_records(out, records, overwrite)
    summary = summarize(records)
    if unanswered := len({problem.id for problem in stored} - {record["id"] for record in records}):
        output.note(f"Note: {unanswered:,} of the problems have no reply, and are left out.")
    if as_json:
        versions = {"format_version": FORMAT_VERSION, "rlvr_version": __version__}
        output.print_json(
            versions | {"problems_without_reply": unanswered, "rows_skipped": len(loaded.skipped)} | summary
        )
    else:
        output.print_summary(summary)
