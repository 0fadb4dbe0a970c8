"""Send the rows of other people's layouts to the readers of code or of questions."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.data.code.layout import VERL_CODE, CodeLayout, is_verl_code_row
from rlvr_envs.data.code.problems import code_problems
from rlvr_envs.data.layout import Layout, column_key, find_layout, why_no_layout
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.questions import Rows, problems_from
from rlvr_envs.data.report import LoadReport, places_in
from rlvr_envs.data.tables import DataSource, is_delimited
from rlvr_envs.data.unjudgeable import NEEDS_OWN_SCORERS, is_reasoning_gym, why_unjudgeable
from rlvr_envs.util.files import DataError


def require_layout(
    columns: Collection[str], first_rows: Sequence[Mapping[str, Any]], options: DataOptions, where: str
) -> Layout:
    found = find_layout(columns, options)
    if not found and not options.answer_column and (reason := why_unjudgeable(columns)):
        advice = "If a column does hold a plain answer, name it with --answer-column"
        raise DataError(f"{where}: these rows cannot be judged, since {reason}. {advice}")
    if not found:
        raise DataError(f"{where}: {why_no_layout(columns, options)}")
    if not options.verifier and any(map(is_reasoning_gym, first_rows)):
        raise DataError(f"{where}: these are the items of reasoning-gym, {NEEDS_OWN_SCORERS}")
    return found.layout


def code_file(
    rows: Rows, layout: CodeLayout, source: DataSource, options: DataOptions, report: LoadReport
) -> Iterator[Problem]:
    report.layout, report.code_verifier = layout.name, layout.verifier
    return code_problems(list(rows), layout, source, options, report.refuse, report.leave_out)


def question_file(
    rows: Rows, columns: Collection[str], source: DataSource, options: DataOptions, report: LoadReport
) -> Iterator[Problem]:
    """verl's files may have rows of code among the others. All keep their order."""
    may_hold_code = "reward_model" in map(column_key, columns) and not (options.verifier or options.answer_column)
    code_rows: list[tuple[str, dict[str, Any]]] = []
    is_code = bytearray()

    def without_code() -> Rows:
        for place, row in rows:
            is_code.append(may_hold_code and is_verl_code_row(row))
            if is_code[-1]:
                code_rows.append((place, row))
            else:
                yield place, row

    made = problems_from(without_code(), columns, options, report, is_delimited(source))
    others = chain(list(islice(made, 1)), made)  # All rows are read, and so sorted, before the first is made.
    code = _verl_code(code_rows, source, options, report)
    return filter(None, (next(code if flag else others) for flag in is_code))


def _verl_code(
    rows: Sequence[tuple[str, dict[str, Any]]], source: DataSource, options: DataOptions, report: LoadReport
) -> Iterator[Problem | None]:
    """One for each row, and None for a bad row. They are read in one call, which checks them in parallel."""
    bad_places: set[str] = set()

    def noting(tell: Callable[[str], None]) -> Callable[[str], None]:
        def note(message: str) -> None:
            bad_places.update(places_in(message))
            tell(message)

        return note

    good = iter(list(code_problems(rows, VERL_CODE, source, options, noting(report.refuse), noting(report.leave_out))))
    for place, _ in rows:
        yield None if place in bad_places else next(good)
