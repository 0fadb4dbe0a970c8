"""`load_problems`."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from msgspec.structs import replace

from rlvr_envs.core.options import build
from rlvr_envs.core.problem import Problem, compacted, packed_in, runs_code, spec_of
from rlvr_envs.data.code.layout import find_code_layout, holds_code
from rlvr_envs.data.folders import split_folder
from rlvr_envs.data.layout import by_column_key, find_layout, is_ours, may_be_packed
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.data.report import LoadReport
from rlvr_envs.data.tables import DataSource, read_rows, source_name
from rlvr_envs.util.files import DataError
from rlvr_envs.util.records import Records
from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.spec import AnswerFormat

HEAD_ROWS = 1000
"""This many rows tell whether a file holds our own rows, code or questions."""


class LoadedProblems(list[Problem]):
    layout: str
    """The name of the layout that was recognised."""
    verifier: str
    """What judges the problems, with counts if there are several kinds."""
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
    """Read problems from a data file, a generated folder, a Hugging Face Dataset or rows in memory.

    Our own rows and the layouts of common math, short-answer, multiple-choice, instruction and code datasets are
    recognised. The choice is told on stderr, and kept in the result's `layout` and `verifier`. Otherwise name the
    columns, and a `verifier`: math, short_answer, number, text, choice, list or set. `split` keeps one part of an
    80/10/10 split. With `check_references`, a row of code is bad unless its reference passes.
    A row that cannot give a sound reward is left out, and listed in the result's `skipped`. One that cannot be read is
    an error that names its line, unless `skip_bad_rows` is set.
    """
    options = {
        "question_column": question_column,
        "answer_column": answer_column,
        "choices_column": choices_column,
        "verifier": verifier,
        "verifier_options": verifier_options,
        "answer_format": answer_format,
        "split": split,
        "skip_bad_rows": skip_bad_rows,
        "check_references": check_references,
    }
    return load(path, build(DataOptions, options))


def load(source: DataSource, options: DataOptions) -> LoadedProblems:
    if options.split and (part := split_folder(source, options.split)):
        source, options = part, replace(options, split=None)
    if options.split == "held_out":
        raise UsageError("only a folder from `rlvr generate` has a held_out split")
    report, problems, records = LoadReport(source_name(source), options), LoadedProblems(), Records()
    for problem in _problems(source, options, report):
        if options.split and problem.split == WHOLE:
            raise UsageError(f"{source_name(source)} was saved whole; split the file that it came from instead")
        report.count(problem)
        if options.split in (None, problem.split):
            # Tests and databases are too large to expand at each reading, and rows may share them.
            problems.append(problem if runs_code(problem) else compacted(problem, records))
    report.finish(len(problems))
    problems.layout, problems.verifier, problems.skipped = report.layout, report.verifier, report.skipped
    return problems


def _problems(source: DataSource, options: DataOptions, report: LoadReport) -> Iterable[Problem]:
    def is_header(columns: Collection[str]) -> bool:
        return (
            is_ours(columns)
            or may_be_packed(columns)
            or bool(find_code_layout(columns, options) or find_layout(columns, options))
        )

    rest = report.readable(read_rows(source, is_header, has_lists=options.verifier in ("list", "set")))
    if not (head := list(islice(rest, HEAD_ROWS))):
        return ()
    first_rows = [row for _, row in head]
    rows: Iterable[tuple[str, dict[str, Any]]] = chain(head, rest)
    columns = dict.fromkeys(name for row in first_rows for name in row)
    is_stored = is_ours(columns) or (may_be_packed(columns) and any(map(packed_in, map(unflattened, first_rows))))
    if is_stored and not (options.question_column or options.answer_column):
        if replace(options, split=None, skip_bad_rows=False) != DataOptions():
            raise UsageError(f"{source_name(source)} holds finished problems, whose verifier and answer format are set")
        return _stored(rows, report)
    from rlvr_envs.data import cells, foreign  # Scoring our own rows needs none of the readers of other layouts.

    if hasattr(source, "iterrows"):
        rows = ((place, cells.without_arrays(row)) for place, row in rows)
    code_layout = find_code_layout(columns, options)
    if code_layout and (not find_layout(columns, options) or holds_code(code_layout, first_rows)):
        return foreign.code_file(rows, code_layout, source, options, report)
    where = head[0][0] if len(head) == 1 else source_name(source)
    report.layout = foreign.require_layout(columns, first_rows, options, where).name
    return foreign.question_file(rows, columns, source, options, report)


def load_some(source: DataSource, options: DataOptions) -> LoadedProblems:
    if not (problems := load(source, options)):
        part = f" in the {options.split} split" if options.split else ""
        reason = f"; the first row that was left out: {problems.skipped[0]}" if problems.skipped else ""
        raise DataError(f"{source_name(source)} holds no problems{part}{reason}")
    return problems


def _stored(rows: Iterable[tuple[str, dict[str, Any]]], report: LoadReport) -> Iterator[Problem]:
    for place, row in rows:
        try:
            spec_of(problem := Problem.from_row(unflattened(row)))
        except (DataError, SpecError) as error:
            report.refuse(f"{place}: {error}")
        else:
            yield problem


def unflattened(row: dict[str, Any]) -> dict[str, Any]:
    """One of our rows as it was before a table turned its lists and objects into text."""
    values = by_column_key(row) | row
    for column in ("worked_steps", "reward_model", "reward_spec"):
        if isinstance(values.get(column), str):
            from rlvr_envs.data.cells import as_nested  # Only tables need it, and it loads the math verifier.

            values[column] = as_nested(values[column])
    return values
