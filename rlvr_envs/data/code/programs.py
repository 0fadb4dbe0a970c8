"""Problems that come with their tests: APPS, TACO, CodeContests, LiveCodeBench, and the files of RL libraries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.code.calls import called
from rlvr_envs.data.code.cases import Case, cases_in, function_in, table_in
from rlvr_envs.data.code.examples import Examples, require_varied, weights_for
from rlvr_envs.data.code.layout import CASE_COLUMNS, ground_truth
from rlvr_envs.data.code.leetcode import checked
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.code.statements import allowances_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.languages import language_named, languages
from rlvr_verifiers.code.stdio import Stdio

_SECTIONS = {"input_format": "Input", "output_format": "Output", "note": "Note"}
_CODE_CONTESTS_LANGUAGES = {"cpp": 2, "python": 3}
_TOLERANCE = 1e-6
_LIVECODEBENCH_SECONDS = 6.0


def tested(row: Row, question: str, reading: Reading) -> Exercise:
    cells = [row[column] for column in CASE_COLUMNS if not is_empty(row.get(column))]
    if not cells and "inputs" in row:
        cells = [{key: as_nested(row.get(key)) for key in ("inputs", "outputs")} | {"fn_name": row.get("fn_name")}]
    return _exercise(row, question, cells, reading)


def livecodebench(row: Row, question: str, reading: Reading) -> Exercise:
    exercise = tested(row, question, reading)
    return replace(exercise, args=exercise.args | {"seconds": _LIVECODEBENCH_SECONDS})


def verl(row: Row, question: str, reading: Reading) -> Exercise:
    return _exercise(row, question, [ground_truth(row)], reading)


def nemo_gym(row: Row, question: str, reading: Reading) -> Exercise:
    metadata = as_nested(row.get("verifier_metadata"))
    if not (isinstance(metadata, Mapping) and metadata.get("unit_tests")):
        raise DataError("verifier_metadata has no unit_tests; this NeMo Gym environment needs its own verifier")
    return _exercise(row, question, [metadata["unit_tests"]], reading)


def _exercise(row: Row, question: str, cells: Sequence[Any], reading: Reading) -> Exercise:
    tables = [table_in(cell, reading.unpacker) for cell in cells]
    for table in tables:
        code = table if isinstance(table, Mapping) else {"functional": table} if _is_check(table) else {}
        if test := text_of(code, "functional", "test_code", required=False):
            entry = text_of({**row, **code}, "entry_point", required=False)
            imports = text_of(code, "import_prefix", required=False)
            return checked(question, test, entry, _solution(row, "python", "python"), imports=imports)
        if code.get("assert_case"):
            raise Unjudgeable("the tests are programs of their own (assert_case), and do not name the function to call")
    if not (cases := [case for table in tables for case in cases_in(table)]):
        raise Unjudgeable("there are no tests")
    for column, title in _SECTIONS.items():
        question += f"\n\n{title}\n{text}" if (text := text_of(row, column, required=False).strip()) else ""
    if name := function_in(tables, row.get("metadata")):
        return called(row, question, name, cases, _solution(row, "python", "python"))
    if not is_empty(row.get("interaction_format")) or not is_empty(row.get("generated_checker")):
        raise Unjudgeable("the problem needs its own judge, for a dialogue or for several right outputs")
    return _program(row, question, cases, reading.settings.get("language"))


def _is_check(table: Any) -> bool:
    return isinstance(table, str) and bool(re.search(r"^def check\(", table, re.MULTILINE))


def _program(row: Row, question: str, cases: Sequence[Case], language: str | None) -> Exercise:
    own = _own_language(row)
    language = language or own
    inputs, outputs = ([_text(case[side]) for case in cases] for side in (0, 1))
    if not any(map(str.strip, outputs)):
        raise Unjudgeable("every output is empty, so an empty program would pass")
    allowed = allowances_of(question, has_lists=any(len(output.split(None, 1)) > 1 for output in outputs))
    examples = Examples(question)
    shown = [examples.shows([given], wanted) for given, wanted in zip(inputs, outputs, strict=True)]
    weights = weights_for(shown, outputs)
    require_varied(inputs, [output.lower() for output in outputs] if allowed.any_case else outputs)
    _require_consistent(inputs, outputs)
    return Exercise(
        f"{question.strip()}\n\nWrite a program in {language_named(language).title or language} that reads standard "
        "input and prints the answer.",
        _solution(row, language, own),
        Stdio,
        {"inputs": inputs, "outputs": outputs, "language": language, "tolerance": allowed.tolerance or _TOLERANCE}
        | weights
        | ({"any_case": True} if allowed.any_case else {})
        | ({"any_decimals": True} if allowed.tolerance else {}),
    )


def _require_consistent(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    first: dict[str, str] = {}
    for given, wanted in zip(inputs, outputs, strict=True):
        other = first.setdefault(given.strip(), wanted)
        if other != wanted and "." not in other + wanted and other.lower().split() != wanted.lower().split():
            raise Unjudgeable("two tests give one input different outputs, so no program passes")


def _text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if not isinstance(value, str | int | float):
        raise DataError(f"an input or output must be text, not {type(value).__name__}")
    return str(value)


def _own_language(row: Row) -> str:
    named = str(row.get("language")).strip().casefold()
    return next((name for name, entry in languages().items() if named in (name, *entry.tags)), "python")


def _solution(row: Row, language: str, own: str) -> str:
    listed = as_nested(row.get("solutions"))
    if isinstance(listed, Mapping):
        pairs = zip(listed.get("language", ()), listed.get("solution", ()), strict=False)
        return next((str(code) for kind, code in pairs if kind == _CODE_CONTESTS_LANGUAGES.get(language)), "")
    if language != own:
        return ""
    if isinstance(listed, list) and listed:
        return str(listed[0])
    if isinstance(listed, str) and listed.strip() and not listed.lstrip().startswith("["):
        return listed
    return text_of(row, "solution", "canonical_solution", "code", "reference", required=False)
