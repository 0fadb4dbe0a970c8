"""Cases that call a function or a method by its name: LiveCodeBench's, APPS's and TACO's."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rlvr_envs.data.code import in_tests
from rlvr_envs.data.code.cases import Case
from rlvr_envs.data.code.examples import Examples, require_varied, weights_for
from rlvr_envs.data.code.leetcode import header_in, starter_in
from rlvr_envs.data.code.rows import Exercise, Row, text_of
from rlvr_envs.data.code.statements import allowances_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.reading.fences import fenced

_TOLERANCE = 1e-6
_NODES = {"ListNode": "Nodes(ListNode, 'next')", "TreeNode": "Nodes(TreeNode, 'left', 'right')"}
_NODE_TYPE = re.compile(r"(?P<list>[Ll]ist\[)?(?:Optional\[)?'?(?P<kind>ListNode|TreeNode)'?(?: \| None)?\]*")


def called(row: Row, question: str, name: str, cases: Sequence[Case], solution: str) -> Exercise:
    if not name.isidentifier():
        raise DataError(f"the function's name {name[:60]!r} is not a Python name")
    starter = text_of(row, "starter_code", required=False).rstrip()
    asked = f"{question.strip()}\n\nWrite it in Python, starting like this:\n\n"
    asked += fenced(starter or f"def {name}(...):", "python")
    if "starter_code" not in row and (starter := starter_in(question, name)):
        asked = question.strip()
    cases = _as_values(cases, is_method="class Solution" in starter)
    texts = [([_json(each) for each in arguments], _json(wanted)) for arguments, wanted in cases]
    has_lists = any(isinstance(wanted, list) and len(wanted) > 1 for _, wanted in cases)
    stated = allowances_of(question, has_lists).tolerance
    examples = Examples(question)
    outputs = [wanted for _, wanted in texts]
    weights = weights_for([examples.shows(arguments, wanted) for arguments, wanted in texts], outputs)
    require_varied([", ".join(arguments) for arguments, _ in texts], outputs)
    header = header_in(starter, name)
    types = _types(header) if header else None
    tests = [_test(name, case, text, types) for case, text in zip(cases, texts, strict=True)]
    tolerance = stated or _TOLERANCE
    setup = in_tests.comparison(tolerance, tolerance, loose=True, whole_too=bool(stated))
    setup += "from json import loads as _loads\n"
    if types:
        setup += in_tests.NODE_CLASSES + in_tests.source_of(in_tests.Nodes)
    return Exercise(
        asked,
        solution,
        PythonTests,
        {"functions": [name], "starter": starter, "prelude": in_tests.prelude()}
        | {"setup": setup, "tests": tests, **weights},
    )


def _as_values(cases: Sequence[Case], is_method: bool) -> list[Case]:
    """Each with a list of arguments, and the result."""
    if all(isinstance(given, str) for given, _ in cases):
        # A line of JSON for each argument.
        return [
            ([_value(line) for line in given.split("\n") if line.strip()], _value(wanted)) for given, wanted in cases
        ]
    if not all(isinstance(given, list) for given, _ in cases):
        raise DataError("with fn_name, each input must be a list of arguments, or a line of JSON for each")
    if is_method:
        # APPS keeps the quotes of LeetCode's strings.
        texts = _texts_in([given for given, _ in cases]) or _texts_in([wanted for _, wanted in cases])
        is_quoted = texts and all(len(text) > 1 and text[0] == text[-1] == '"' for text in texts)
        return [(_unquoted(given), _unquoted(wanted)) if is_quoted else (given, wanted) for given, wanted in cases]
    # APPS wraps the results of plain functions in a list of one.
    is_wrapped = all(isinstance(wanted, list) and len(wanted) == 1 for _, wanted in cases)
    return [(given, wanted[0] if is_wrapped else wanted) for given, wanted in cases]


def _value(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Unjudgeable(f"a test of a function holds {text[:40]!r}, which is not JSON") from None


def _json(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise DataError(f"a test of a function is not JSON data: {error}") from None


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def _unquoted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unquoted, value))
    return value[1:-1] if isinstance(value, str) and len(value) > 1 and value[0] == value[-1] == '"' else value


def _types(header: ast.FunctionDef) -> list[str] | None:
    """Of the arguments and then of the result, if they take more than plain data."""
    annotations = [*(each.annotation for each in header.args.args if each.arg != "self"), header.returns]
    types = [ast.unparse(annotation) if annotation else "" for annotation in annotations]
    if types[-1] == "None":
        raise Unjudgeable(
            "the function changes its arguments and returns nothing, and the tests do not say which to compare"
        )
    for written in types:
        if not _NODE_TYPE.fullmatch(written) and re.search(r"Node|Nested|Reader|Master|Robot|Employee", written):
            raise Unjudgeable(f"the function takes or gives a {written}, which the tests do not say how to build")
    return types if any(map(_NODE_TYPE.fullmatch, types)) else None


def _test(name: str, case: Case, texts: tuple[list[str], str], types: list[str] | None) -> str:
    """Values stay JSON, which is read far faster than Python's literals."""
    arguments = [_loaded(value, text) for value, text in zip(case[0], texts[0], strict=True)]
    wanted = f"_loads({texts[1]!r})"
    if not types:
        return f"assert _agree({name}({', '.join(arguments)}), {wanted})"
    values = [*case[0], case[1]]
    nodes = [_NODE_TYPE.fullmatch(written) for written in types]
    if len(values) != len(types) or not all(_fits(*pair) for pair in zip(nodes, values, strict=True)):
        raise Unjudgeable("the tests do not give each of the function's linked lists and trees as a list of values")
    for place, node in enumerate(nodes[:-1]):
        if node:
            build = f"{_NODES[node['kind']]}.built"
            arguments[place] = (
                f"list(map({build}, {arguments[place]}))" if node["list"] else f"{build}({arguments[place]})"
            )
    if (result := nodes[-1]) and result["list"]:
        raise Unjudgeable("the function gives a list of linked lists or trees, whose order the tests may not mean")
    agree = f"{_NODES[result['kind']]}.agree" if result else "_agree"
    return f"assert {agree}({name}({', '.join(arguments)}), {wanted})"


def _fits(node: re.Match[str] | None, value: object) -> bool:
    if not node:
        return True
    each = value if node["list"] else [value]
    return isinstance(each, list) and all(isinstance(item, list | None) for item in each)


def _loaded(value: object, text: str) -> str:
    """JSON has made text of keys that were whole numbers. The datasets' own judges undo that too."""
    if isinstance(value, dict) and value:
        with suppress(ValueError):
            if all(str(int(key)) == str(key) for key in value):
                return f"{{int(key): value for key, value in _loads({text!r}).items()}}"
    return f"_loads({text!r})"
