"""`load_problems`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rlvr_envs.data.code.layout import find_code_layout, holds_code
from rlvr_envs.data.folders import split_folder
from rlvr_envs.data.layout import by_column_key, find_layout, has_instructions, is_ours, may_be_packed, why_no_layout
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.data.tables import DataSource, read_rows, source_name
from rlvr_envs.files import DataError, PathLike
from rlvr_envs.problem import Problem, packed_in, spec_of
from rlvr_envs.registry import DATASET, find
from rlvr_envs.terminal import warn
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.spec import AnswerFormat


class LoadedProblems(list[Problem]):
    skipped: list[str]
    """For each row that was left out, its place and what is wrong with it."""


def load_problems(
    path: DataSource,
    *,
    question_column: str | None = None,
    answer_column: str | None = None,
    choices_column: str | None = None,
    verifier: str | None = None,
    verifier_options: Mapping[str, Any] | None = None,
    answer_format: AnswerFormat | None = None,
    split: str | None = None,
    skip_bad_rows: bool = False,
    check_references: bool = False,
) -> LoadedProblems:
    """The problems of a JSON Lines, JSON, CSV, TSV or Parquet file, a generated folder or a Hugging Face Dataset.

    Our own rows and the layouts of GSM8K, MATH, multiple choice, verl, IFEval, HumanEval, MBPP, stdin/stdout tests,
    Spider and VerilogEval are recognised. Otherwise name the columns, and a `verifier`: math, number, text, choice,
    list or set. `split` keeps one part of an 80/10/10 split. With `check_references`, a row of code is bad unless its
    reference passes and a reply that does nothing fails.
    A bad row is an error that names its line. With `skip_bad_rows`, it is listed in the result's `skipped` instead.
    """
    options = DataOptions(
        question_column, answer_column, choices_column, verifier, verifier_options, answer_format, split, skip_bad_rows
    )
    return load(path, replace(options, check_references=check_references))


def load(source: DataSource, options: DataOptions) -> LoadedProblems:
    problems = LoadedProblems()
    problems.skipped = []

    def refuse(message: str) -> None:
        if not options.skip_bad_rows:
            raise DataError(message) from None
        problems.skipped.append(message)

    def is_header(columns: Collection[str]) -> bool:
        return (
            is_ours(columns)
            or may_be_packed(columns)
            or has_instructions(columns, options)
            or bool(find_code_layout(columns, options) or find_layout(columns, options))
        )

    if options.split and (part := split_folder(source, options.split)):
        source, options = part, replace(options, split=None)
    if options.split == "held_out":
        raise UsageError("only a folder from `rlvr generate` has a held_out split")
    found = list(read_rows(source, is_header, has_lists=options.verifier in ("list", "set")))
    rows = [(place, row) for place, row in found if not isinstance(row, DataError)]
    columns = dict.fromkeys(name for _, row in rows for name in row)
    if rows and not is_header(columns):
        raise DataError(f"{rows[0][0] if len(rows) == 1 else source_name(source)}: {why_no_layout(columns, options)}")
    for _, row in found:
        if isinstance(row, DataError):
            refuse(str(row))
    is_stored = is_ours(columns) or (may_be_packed(columns) and any(packed_in(unflattened(row)) for _, row in rows))
    if is_stored and not (options.question_column or options.answer_column):
        if replace(options, split=None, skip_bad_rows=False) != DataOptions():
            raise UsageError(f"{source_name(source)} holds finished problems, whose verifier and answer format are set")
        problems += _stored(rows, refuse)
    elif has_instructions(columns, options):
        from rlvr_envs.data.instructions import instruction_problems

        problems += instruction_problems(rows, options, refuse)
    elif (code_layout := find_code_layout(columns, options)) and (
        not find_layout(columns, options) or holds_code(code_layout, (row for _, row in rows))
    ):
        from rlvr_envs.data.code.problems import code_problems

        problems += code_problems(rows, code_layout, source, options, refuse)
    elif layout := find_layout(columns, options):
        from rlvr_envs.data.questions import problems_from

        problems += problems_from(rows, layout, options, refuse)
    elif rows:
        raise DataError(f"{source_name(source)}: {why_no_layout(columns, options)}")
    if problems.skipped:
        warn(f"Skipped {len(problems.skipped):,} of {len(found):,} rows. The first: {problems.skipped[0]}")
    if options.split:
        if any(problem.split == WHOLE for problem in problems):
            raise UsageError(f"{source_name(source)} was saved whole; split the file that it came from instead")
        problems[:] = [problem for problem in problems if problem.split == options.split]
    return problems


def load_some(source: DataSource, options: DataOptions) -> LoadedProblems:
    if not (problems := load(source, options)):
        raise DataError(
            f"{source_name(source)} holds no problems" + f" in the {options.split} split" * bool(options.split)
        )
    return problems


def stored_problems(
    path: PathLike, options: DataOptions, env_ids: Sequence[str], levels: Sequence[int] | None
) -> LoadedProblems:
    """Those of the envs and levels, if any are named. All can be played."""
    problems, wanted = load_some(path, options), set(env_ids) - {DATASET}
    present = sorted({(problem.env_id, problem.difficulty) for problem in problems})
    kept = {
        (env_id, level) for env_id, level in present if env_id in (wanted or [env_id]) and level in (levels or [level])
    }
    if not kept:
        listed = ", ".join(f"{env_id} at level {level}" for env_id, level in present[:6])
        raise DataError(f"{path} holds no problems that match; it has {listed}")
    for env_id, _ in kept:
        find(env_id)  # Fails now, not after a model has loaded.
    problems[:] = [problem for problem in problems if (problem.env_id, problem.difficulty) in kept]
    return problems


def _stored(rows: Sequence[tuple[str, dict[str, Any]]], refuse: Callable[[str], None]) -> Iterator[Problem]:
    for place, row in rows:
        try:
            spec_of(problem := Problem.from_row(unflattened(row)))
            yield problem
        except (DataError, SpecError) as error:
            refuse(f"{place}: {error}")


def unflattened(row: dict[str, Any]) -> dict[str, Any]:
    """One of our rows as it was before a table turned its lists and objects into text."""
    values = by_column_key(row) | row
    for column in ("worked_steps", "reward_model", "reward_spec"):
        if isinstance(values.get(column), str):
            from rlvr_envs.data.cells import as_nested  # Only tables need it, and it loads the math verifier.

            values[column] = as_nested(values[column])
    return values
