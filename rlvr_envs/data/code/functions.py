"""HumanEval and MBPP."""

import ast
import builtins
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rlvr_envs.data.code import in_tests, trials
from rlvr_envs.data.code.assertions import Judged, judged
from rlvr_envs.data.code.python_source import bound, outside_names, parsed, used
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of, texts_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.reading.fences import fenced

SECONDS = 15.0
"""Some published solutions need 5 for one test."""
_CHECK = re.compile(r"def check\((\w+)\):")
_LONGEST_SPLIT = 50_000


class Check(NamedTuple):
    """A module that defines `check(candidate)`."""

    name: str
    parameter: str
    statements: list[str]
    """Those of `check` that call the candidate."""
    setup: str
    is_split: bool
    """Statements that share no variables are tests of their own, so that dense reward can count them."""

    def args(self, tests: Judged, helpers: str) -> dict[str, Any]:
        if not self.is_split:
            return {"tests": [f"check({self.name})"], "setup": f"{helpers}\n{self.setup}".strip()}
        return {
            "tests": [f"{self.parameter} = {self.name}\n{test}" for test in tests.tests],
            "setup": f"{tests.setup}{helpers}\n{self.setup}".strip(),
            **tests.weights,
        }


def split_check(test: str, name: str) -> Check:
    # Tests can be megabytes long, which is slow to parse. Two common shapes need no parsing.
    head, *lines = [line for line in test.split("\n") if line.strip()] or [""]
    found = None if re.search(r"'''|\"\"\"", test) else _CHECK.fullmatch(head.strip())
    if found and lines and all(line.startswith("    assert ") and f"{found[1]}(" in line for line in lines):
        return Check(name, found[1], [line.strip() for line in lines], "", is_split=True)
    if len(test) > _LONGEST_SPLIT and (found := _CHECK.search(test)) and not re.search(r"(?m)^check\(", test):
        return Check(name, found[1], [], test, is_split=False)
    module = parsed(test, "test").body
    checks = [node for node in module if isinstance(node, ast.FunctionDef) and node.name == "check"]
    if not checks or len(checks[-1].args.args) != 1:
        raise DataError("the test does not define check(candidate)")
    rest = [node for node in module if not (isinstance(node, ast.Expr) and "check" in used([node]))]
    parameter = checks[-1].args.args[0].arg
    statements = [node for node in checks[-1].body if used([node]) & {parameter, name}]
    others = (node for node in checks[-1].body if node not in statements)
    is_split = bool(statements) and all(isinstance(node, ast.Assert | ast.For) for node in statements)
    if is_split := is_split and not any(map(bound, others)):
        rest.remove(checks[-1])
    return Check(name, parameter, list(map(ast.unparse, statements)), "\n".join(map(ast.unparse, rest)), is_split)


def humaneval(row: Row, question: str, _: Reading) -> Exercise:
    starter, name, test = text_of(row, "prompt"), text_of(row, "entry_point").strip(), text_of(row, "test")
    helpers = ast.unparse(parsed(starter, "prompt", unfinished=True))
    solution = text_of(row, "canonical_solution", "solution", required=False)
    asked, whole = completion_task(question, starter, name, solution)
    has_unknown_names = outside_names(f"{helpers}\n{test}", "test")
    check = split_check(test, name)
    helpers = in_tests.without_empty_closeness(test) + helpers
    tests = judged(check.statements, asked, [name], check.parameter)
    args = {"functions": [name], "starter": starter, "seconds": SECONDS, **check.args(tests, helpers)}
    return Exercise(asked, whole, PythonTests, args, trials.no_constant_passes if has_unknown_names else tests.trial)


def completion_task(question: str, starter: str, name: str, solution: str) -> tuple[str, str]:
    """The question, and the whole solution."""
    whole = solution if not solution or f"\ndef {name}(" in f"\n{solution}" else _continued(starter, solution)
    asked = f"Complete this Python function.\n\n{fenced(starter.strip(), 'python')}"
    return asked if question == starter else f"{question.strip()}\n\n{asked}", whole.strip()


def mbpp(row: Row, question: str, _: Reading) -> Exercise:
    code, tests = text_of(row, "code", "solution", required=False), texts_of(row, "test_list")
    if not tests:
        raise Unjudgeable("test_list is empty")
    tests += texts_of(row, "challenge_test_list")
    setup = "\n".join([*texts_of(row, "test_imports"), text_of(row, "test_setup_code", required=False)]).strip()
    reference, prepared = parsed(code, "code").body, parsed(setup, "test_setup_code").body
    asserted = [parsed(test, "a test") for test in tests]
    needed = used([*asserted, *prepared]) - {name for node in (*asserted, *prepared) for name in bound(node)}
    defined = {node.name: node for node in reference if isinstance(node, ast.FunctionDef) and node.name in needed}
    imports = [node for node in reference if isinstance(node, ast.Import | ast.ImportFrom) and bound(node) & needed]
    unknown = sorted(needed - {*defined, *dir(builtins)} - {name for node in imports for name in bound(node)})
    if classes := [node.name for node in reference if isinstance(node, ast.ClassDef) and node.name in needed]:
        raise Unjudgeable(f"the tests use objects of the solution's class {classes[0]}, and only plain data can cross")
    if not (functions := list(defined) or unknown):
        raise Unjudgeable("the tests call no function of the solution")
    if early := used(prepared) & {*functions}:
        raise Unjudgeable(f"test_setup_code calls {min(early)}, which only the tests can")
    headers = [f"def {name}({ast.unparse(defined[name].args) if defined else '...'}):" for name in functions]
    asked = with_signatures(question, headers, tests[0])
    # MBPP+ in this layout has its further inputs in a script, which comes last.
    script = text_of(row, "test", required=False)
    if script and not outside_names(script, "test").isdisjoint(functions):
        tests.append(script)
        setup = in_tests.without_empty_closeness(script) + setup
    checked = judged(tests, asked, functions)
    args = {
        "functions": functions,
        "tests": checked.tests,
        "setup": "\n".join([checked.setup, *map(ast.unparse, imports), setup]).strip(),
        "starter": bare_header(*defined.values()) if len(defined) == 1 else "",
        "seconds": SECONDS,
    }
    # A name that is neither a function nor an import may be a variable of the solution, which no reply can know.
    trial = trials.no_constant_passes if defined and unknown else checked.trial
    return Exercise(asked, code.strip(), PythonTests, args | checked.weights, trial)


def with_signatures(question: str, headers: Sequence[str], test: str) -> str:
    signatures = fenced("\n".join(headers), "python")
    asked = (
        f"{question.strip()}\n\nUse {'this signature' if len(headers) == 1 else 'these signatures'}:\n\n{signatures}"
    )
    return f"{asked}\n\nOne of the tests is:\n\n{fenced(test, 'python')}" if test else asked


def bare_header(function: ast.FunctionDef) -> str:
    """It runs before the reply's imports, so it may name nothing."""
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return "" if used([function.args]) else f"def {function.name}({ast.unparse(function.args)}):\n"


def _continued(starter: str, body: str) -> str:
    """A table may have lost the spaces at the ends of its cells."""
    return starter.rstrip() + "\n" + "    " * (not body.lstrip("\n")[:1].isspace()) + body.lstrip("\n")
