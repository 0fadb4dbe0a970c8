"""Problems with inputs and outputs: APPS, TACO, CodeContests and the like."""

from collections.abc import Mapping
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.code.layout import CASE_COLUMNS
from rlvr_envs.data.code.rows import Exercise, Row, text_of
from rlvr_envs.files import DataError
from rlvr_verifiers.code.languages import language_named, languages
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.code.stdio import Stdio
from rlvr_verifiers.reading.fences import fenced

_INPUTS, _OUTPUTS = ("inputs", "input", "stdin"), ("outputs", "output", "expected_output", "stdout", "expected")
_SECTIONS = {"input_format": "Input", "output_format": "Output", "note": "Note"}
_CODE_CONTESTS_LANGUAGES = {"cpp": 2, "python": 3}
_USUAL_IMPORTS = "import bisect, collections, functools, heapq, itertools, math, re, string\nfrom typing import *\n"
_COMPARISON = """from math import inf, isclose, nan
def agree(given, wanted):
    if isinstance(wanted, list):
        return isinstance(given, (list, tuple)) and len(given) == len(wanted) and all(map(agree, given, wanted))
    if isinstance(wanted, dict) and isinstance(given, dict):
        return agree(*(sorted([str(key), value] for key, value in each.items()) for each in (given, wanted)))
    return given == wanted or isinstance(wanted, float) and isclose(given, wanted, rel_tol=1e-6, abs_tol=1e-6)"""


def stdio(row: Row, question: str, language: str | None) -> Exercise:
    tables = [as_nested(row[column]) for column in CASE_COLUMNS if not is_empty(row.get(column))]
    if not tables and "inputs" in row:
        tables = [{key: as_nested(row.get(key)) for key in ("inputs", "outputs")}]
    if not (cases := [case for table in tables for case in _cases(table)]):
        raise DataError("there are no tests")
    for column, title in _SECTIONS.items():
        question += f"\n\n{title}\n{text}" if (text := text_of(row, column, required=False).strip()) else ""
    if name := next((table.get("fn_name") for table in tables if isinstance(table, Mapping)), None):
        return _called(row, question, str(name), cases)
    own = _own_language(row)
    language = language or own
    inputs, outputs = ([_text(case[side]) for case in cases] for side in (0, 1))
    # An example that the question shows earns nothing by itself.
    shown = f" {' '.join(question.split())} "
    weights = [
        float(any(f" {' '.join(text.split())} " not in shown for text in case))
        for case in zip(inputs, outputs, strict=True)
    ]
    return Exercise(
        f"{question.strip()}\n\nWrite a program in {language_named(language).title or language} that reads standard "
        "input and prints the answer.",
        _solution(row, language, own),
        Stdio,
        {"inputs": inputs, "outputs": outputs, "language": language, "tolerance": 1e-6}
        | ({"weights": weights} if 0 < sum(weights) < len(weights) else {}),
        "",
        shows_every_test=not any(weights),
    )


def _called(row: Row, question: str, name: str, cases: list[tuple[Any, Any]]) -> Exercise:
    starter = text_of(row, "starter_code", required=False).rstrip()
    # APPS wraps the results of plain functions in a list of one.
    if "class Solution" not in starter and all(isinstance(wanted, list) and len(wanted) == 1 for _, wanted in cases):
        cases = [(given, wanted[0]) for given, wanted in cases]
    if not all(isinstance(given, list) for given, _ in cases):
        raise DataError("with fn_name, each input must be a list of arguments")
    return Exercise(
        f"{question.strip()}\n\nWrite it in Python, starting like this:\n\n"
        + fenced(starter or f"def {name}(...):", "python"),
        _solution(row, "python", "python"),
        PythonTests,
        {
            "functions": [name],
            "starter": _USUAL_IMPORTS + starter,
            "setup": _COMPARISON,
            "tests": [f"assert agree({name}(*{given!r}), {wanted!r})" for given, wanted in cases],
        },
        f"def {name}(*arguments): pass",
    )


def _cases(table: Any) -> list[tuple[Any, Any]]:
    if isinstance(table, list | tuple):
        pairs = [
            (_first(case, _INPUTS), _first(case, _OUTPUTS)) if isinstance(case, Mapping) else case for case in table
        ]
        if all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            return [(given, wanted) for given, wanted in pairs]
    elif isinstance(table, Mapping):
        inputs, outputs = _first(table, _INPUTS), _first(table, _OUTPUTS)
        if isinstance(inputs, list | tuple) and isinstance(outputs, list | tuple):
            if len(inputs) != len(outputs):
                raise DataError(f"there are {len(inputs)} inputs but {len(outputs)} outputs")
            return list(zip(inputs, outputs, strict=True))
    elif isinstance(table, str):
        raise DataError("the tests are not valid JSON, or hold a number of over 4,300 digits")
    raise DataError("the tests must be lists of inputs and outputs, or a list of cases with an input and an output")


def _first(case: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    for key in keys:
        if key in case:
            return case[key]
    raise DataError(f"the tests have no {keys[1]!r}")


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
    return text_of(row, "solution", "canonical_solution", "code", "reference", required=False)
