"""Turn rows of code into problems."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import partial
from typing import Any

from rlvr_envs.data.cells import is_empty, question_text
from rlvr_envs.data.code import circuits, functions, programs, queries
from rlvr_envs.data.code.layout import CodeLayout
from rlvr_envs.data.code.rows import Exercise, Row, text_of
from rlvr_envs.data.layout import ID_COLUMNS, by_column_key, question_key
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.data.tables import DataSource
from rlvr_envs.files import DataError, expanded
from rlvr_envs.problem import Problem
from rlvr_envs.prompts import CODE_INSTRUCTION
from rlvr_envs.registry import DATASET
from rlvr_generators.identity import digest, split_of
from rlvr_verifiers.code.sql import SQL
from rlvr_verifiers.errors import require_choice
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox.settings import in_parallel
from rlvr_verifiers.scoring import judge_answer
from rlvr_verifiers.spec import Spec

_OPTIONS = {
    "humaneval": ("seconds", "memory_mb", "in_place"),
    "mbpp": ("seconds", "memory_mb", "in_place"),
    "stdio": ("language", "tolerance", "seconds", "memory_mb"),
    "sql": ("databases", "ordered", "any_column_order", "max_steps"),
    "verilog": ("cycles", "soak", "seconds"),
}


def code_problems(
    rows: Sequence[tuple[str, dict[str, Any]]],
    layout: CodeLayout,
    source: DataSource,
    options: DataOptions,
    refuse: Callable[[str], None],
    leave_out: Callable[[str], None] | None = None,
) -> Iterator[Problem]:
    """`refuse` is told of each bad row, and may raise."""
    settings = dict(options.verifier_options or {})
    for name in settings:
        require_choice(f"a verifier option of the {layout.name} layout", name, _OPTIONS[layout.name])
    read = _reader(layout.name, source, settings)
    keyed = [by_column_key(row) for _, row in rows]
    ids = list(map(_own_id, keyed))
    keeps_ids = len(set(ids) - {""}) == len(ids)

    def convert(index: int) -> Problem | str:
        try:
            given = keyed[index].get(layout.question)
            question = text_of(keyed[index], layout.question) if isinstance(given, str) else question_text(given)
            return _problem(read(keyed[index], question), ids[index] * keeps_ids, settings, options)
        except ValueError as error:
            return f"{rows[index][0]}: {error}"

    for result in (in_parallel if options.check_references else map)(convert, range(len(rows))):
        if isinstance(result, str):
            refuse(result)
        else:
            yield result


def _reader(layout: str, source: DataSource, settings: Mapping[str, Any]) -> Callable[[Row, str], Exercise]:
    if layout == "sql":
        path = expanded(source) if isinstance(source, str | os.PathLike) else None
        return partial(queries.sql, databases=queries.Databases.beside(path, settings.get("databases")))
    if layout == "stdio":
        return partial(programs.stdio, language=settings.get("language"))
    return {"humaneval": functions.humaneval, "mbpp": functions.mbpp, "verilog": circuits.verilog}[layout]


def _own_id(row: Row) -> str:
    values = (row.get(column) for column in ("task_id", *ID_COLUMNS))
    return next((str(value).strip().removesuffix(".0") for value in values if not is_empty(value)), "")


def _problem(exercise: Exercise, own_id: str, settings: Mapping[str, Any], options: DataOptions) -> Problem:
    kind = exercise.verifier
    args = exercise.args | {field.name: settings[field.name] for field in fields(kind) if field.name in settings}
    # Not through `Spec.to_dict`, which would give each row a copy of its database.
    stored = {"kind": kind.kind, "version": kind.version, "args": args}
    stored |= {"answer_format": options.answer_format or "plain", "thinking": False, "reward": "binary"}
    spec = Spec.read(stored)
    assert isinstance(spec.verifier, kind)
    if options.check_references:
        _check(spec, exercise)
    return Problem(
        id=own_id or "p" + digest(DATASET, exercise.question, exercise.answer).hex()[:23],
        env_id=DATASET,
        difficulty=0,
        split=split_of(digest(DATASET, question_key(exercise.question))) if options.split else WHOLE,
        prompt=f"{exercise.question}\n\n{CODE_INSTRUCTION}\n{fenced('...', spec.verifier.fence_tags[0])}",
        answer=exercise.answer,
        verifier=stored,
    )


def _check(spec: Spec, exercise: Exercise) -> None:
    if exercise.shows_every_test:
        raise DataError("the question shows every test, so a reply that copies them passes")
    if exercise.answer and not (verdict := judge_answer(spec, exercise.answer)):
        raise DataError(f"the reference fails. {verdict.feedback}")
    if exercise.idle_reply and judge_answer(spec, exercise.idle_reply):
        reason = "the reference gives no rows" if isinstance(spec.verifier, SQL) else "the tests demand nothing"
        raise DataError(f"{reason}, so a reply that does nothing passes")
