"""Turn rows of code into problems."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from rlvr_envs.core.needs import require_imports
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.prompts import CODE_INSTRUCTION, INSTRUCTIONS
from rlvr_envs.core.registry import DATASET
from rlvr_envs.data.cells import as_nested, is_empty, question_text
from rlvr_envs.data.code.databases import Databases
from rlvr_envs.data.code.layout import CodeLayout
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.layout import ID_COLUMNS, by_column_key
from rlvr_envs.data.options import DataOptions
from rlvr_envs.data.questions import split_for, stored_spec
from rlvr_envs.data.tables import DataSource, is_path
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import expanded
from rlvr_generators.identity import digest
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import SpecError, require_choice
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.loading import load
from rlvr_verifiers.reading.fences import fenced
from rlvr_verifiers.sandbox.settings import in_parallel
from rlvr_verifiers.scoring import judge_answer
from rlvr_verifiers.spec import Spec

Reader = Callable[[Row, str, Reading], Exercise]


class _Draft(NamedTuple):
    exercise: Exercise
    spec: Spec
    problem: Problem


def code_problems(
    rows: Sequence[tuple[str, dict[str, Any]]],
    layout: CodeLayout,
    source: DataSource,
    options: DataOptions,
    refuse: Callable[[str], None],
    leave_out: Callable[[str], None],
) -> Iterator[Problem]:
    """`refuse` is told of each row that cannot be read, and `leave_out` of each that is unsound. Either may raise."""
    settings = dict(options.verifier_options or {})
    for name in settings:
        require_choice(f"a verifier option of the {layout.name} layout", name, layout.options)
    path = expanded(source) if is_path(source) else None
    read: Reader = load(f"{__package__}.{layout.reader}")
    reading = Reading(settings, Databases.beside(path, settings.get("databases")))
    keyed = [by_column_key(row) for _, row in rows]
    ids = list(map(_own_id, keyed))
    keeps_ids = len(set(ids) - {""}) == len(ids)

    # All are read before any is run, so that a broken file fails at once and a database knows all its queries.
    drafts: list[tuple[str, _Draft | Unjudgeable]] = []
    for (place, _), row, own_id in zip(rows, keyed, ids, strict=True):
        try:
            exercise = read(row, _question(row, layout.question), reading)
            drafts.append((place, _draft(exercise, own_id if keeps_ids else "", settings, options)))
        except Unjudgeable as reason:
            drafts.append((place, reason.with_traceback(None)))
        except ValueError as error:
            refuse(f"{place}: {error}")
    require_imports(draft.spec.verifier for _, draft in drafts if isinstance(draft, _Draft))

    def fault_of(draft: _Draft | Unjudgeable) -> str | None:
        return str(draft) if isinstance(draft, Unjudgeable) else _fault_when_run(draft, options.check_references)

    for (place, draft), fault in zip(drafts, in_parallel(fault_of, [draft for _, draft in drafts]), strict=True):
        if fault:
            leave_out(f"{place}: {fault}")
        elif isinstance(draft, _Draft):
            yield draft.problem


def _question(row: Row, column: str) -> str:
    given = row.get(column)
    if column == "responses_create_params" and isinstance(request := as_nested(given), Mapping):
        return question_text(request.get("input"))
    is_chat = isinstance(given, str) and given.lstrip().startswith(("[{", "[\n")) and "role" in given[:200]
    return text_of(row, column) if isinstance(given, str) and not is_chat else question_text(given)


def _own_id(row: Row) -> str:
    values = (row.get(column) for column in ("task_id", *ID_COLUMNS))
    return next((str(value).strip().removesuffix(".0") for value in values if not is_empty(value)), "")


def _draft(exercise: Exercise, own_id: str, settings: Mapping[str, Any], options: DataOptions) -> _Draft:
    kind = exercise.verifier
    args = exercise.args | {field.name: settings[field.name] for field in fields(kind) if field.name in settings}
    stored = stored_spec(kind, args, options)
    spec = Spec.read(stored)
    if isinstance(spec.verifier, CodeVerifier):
        instruction = f"{CODE_INSTRUCTION}\n{fenced('...', spec.verifier.fence_tags[0])}"
    else:
        asked = options.answer_format or "tags"  # A value's own braces need not pair up, as a box needs.
        instruction = f"{INSTRUCTIONS[asked].format('final answer')} {marked('...', asked)}"
    problem = Problem(
        id=own_id or "p" + digest(DATASET, exercise.question, exercise.answer).hex()[:23],
        env_id=DATASET,
        difficulty=0,
        split=split_for(exercise.question, options),
        prompt=f"{exercise.question}\n\n{instruction}",
        answer=exercise.answer,
        verifier=stored,
    )
    return _Draft(exercise, spec, problem)


def _fault_when_run(draft: _Draft, is_thorough: bool) -> str | None:
    exercise, spec, _ = draft
    try:
        if exercise.trial:
            exercise.trial(spec.verifier)
        if exercise.answer and (is_thorough or exercise.runs_reference):
            verdict = judge_answer(spec, exercise.answer)
            return None if verdict else f"the reference fails. {verdict.feedback}"
    except (Unjudgeable, SpecError) as reason:
        return str(reason)
    return None
