"""LeetCode's problems with a `check(candidate)`: LeetCodeDataset, and rllm's and Skywork's copies of it."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rlvr_envs.data.cells import as_nested
from rlvr_envs.data.code import in_tests, trials
from rlvr_envs.data.code.assertions import judged
from rlvr_envs.data.code.functions import SECONDS, split_check
from rlvr_envs.data.code.python_source import function_named, outside_names, parsed
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.reading.fences import code_blocks, fenced

_ENTRY = re.compile(r"(?P<method>Solution\(\)\.)?(?P<name>[^\W\d]\w*)")
_FINAL_CALL = re.compile(r"^check\((.*)\)\s*\Z", re.MULTILINE)
_HELPERS = """
from math import inf, nan
_lists, _trees = Nodes(ListNode, "next"), Nodes(TreeNode, "left", "right")
list_node, tree_node = _lists.built, _trees.built
is_same_list, is_same_tree = _lists.are_equal, _trees.are_equal
"""
"""LeetCodeDataset's tests use these, and its copies have lost them."""


def leetcode_dataset(row: Row, question: str, _: Reading) -> Exercise:
    """Its `prompt` holds only imports and helpers."""
    meta = as_nested(row.get("meta"))
    starter = text_of(row, "starter_code", required=False) or text_of(_mapping(meta), "lang_code", required=False)
    solution, imports = (text_of(row, column, required=False) for column in ("completion", "prompt"))
    return checked(question, text_of(row, "test"), text_of(row, "entry_point"), solution, starter, imports)


def checked(question: str, test: str, entry: str, solution: str, starter: str = "", imports: str = "") -> Exercise:
    """Without an `entry`, the test's last line names it."""
    if final_call := _FINAL_CALL.search(test):
        test, entry = test[: final_call.start()], entry or final_call[1]
    if not (found := _ENTRY.fullmatch(entry.strip())):
        raise Unjudgeable("the tests do not name one function, or one method of Solution, to call")
    name, question = found["name"], question.strip()
    starter = starter.rstrip() or starter_in(question, name) or _starter_of(solution, name, bool(found["method"]))
    if not re.search(rf"\bdef {name}\b", question):
        unknown = f"class Solution:\n    def {name}(self, ...):" if found["method"] else f"def {name}(...):"
        question += f"\n\nWrite it in Python, starting like this:\n\n{fenced(starter or unknown, 'python')}"
    try:
        uses_helpers = bool(outside_names(test, "the test") - {name})
    except DataError as reason:
        raise Unjudgeable(str(reason)) from None  # Some hold what Python prints of an object.
    check = split_check(test, name)
    tests = judged(check.statements, question, [name], check.parameter, is_loose=True)
    ours = in_tests.NODE_CLASSES + in_tests.source_of(in_tests.Nodes) + _HELPERS
    helpers = f"{ours}{imports}\nfrom builtins import *" if uses_helpers else ""
    return Exercise(
        question,
        solution.strip(),
        PythonTests,
        {"functions": [name], "starter": starter, "seconds": SECONDS}
        | {"prelude": in_tests.prelude(imports)}
        | check.args(tests, helpers),
        # Nodes cross as copies, which will not do for every test.
        trial=trials.no_constant_passes if uses_helpers else tests.trial,
        runs_reference=uses_helpers,
    )


def starter_in(question: str, name: str) -> str:
    """The question's last block of code that defines the function."""
    blocks = (block.code.rstrip() for block in reversed(code_blocks(question)) if f"def {name}(" in block.code)
    return next((code for code in blocks if header_in(code, name)), "")


def header_in(starter: str, name: str) -> ast.FunctionDef | None:
    with suppress(DataError):
        return function_named(name, parsed(starter, "the starter", unfinished=True))
    return None


def _starter_of(solution: str, name: str, is_method: bool) -> str:
    if not (header := header_in(solution, name)):
        return ""
    result = f" -> {ast.unparse(header.returns)}" if header.returns else ""
    line = f"def {name}({ast.unparse(header.args)}){result}:"
    return f"class Solution:\n    {line}" if is_method else line


def _mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
