"""HumanEval and MBPP."""

import ast
import builtins
import warnings
from collections.abc import Iterable

from rlvr_envs.data.code.rows import Exercise, Row, text_of, texts_of
from rlvr_envs.files import DataError
from rlvr_verifiers.code.python_tests import PythonTests
from rlvr_verifiers.reading.fences import fenced

_SECONDS = 15.0
"""Some published solutions need 5 for one test."""


def humaneval(row: Row, question: str) -> Exercise:
    starter, name, test = text_of(row, "prompt"), text_of(row, "entry_point").strip(), text_of(row, "test")
    helpers = _parsed(starter, "prompt", unfinished=True)
    module = _parsed(test, "test").body
    checks = [node for node in module if isinstance(node, ast.FunctionDef) and node.name == "check"]
    if not checks or len(checks[-1].args.args) != 1:
        raise DataError("the test does not define check(candidate)")
    rest = [node for node in module if not (isinstance(node, ast.Expr) and "check" in _used([node]))]
    parameter, tests = checks[-1].args.args[0].arg, [f"check({name})"]
    # Statements that share no variables are tests of their own, so that dense reward can count them.
    statements = [node for node in checks[-1].body if _used([node]) & {parameter, name}]
    others = (node for node in checks[-1].body if node not in statements)
    if all(isinstance(node, ast.Assert | ast.For) for node in statements) and not any(map(_bound, others)):
        tests = [f"{parameter} = {name}\n{ast.unparse(node)}" for node in statements]
        rest.remove(checks[-1])
    solution = text_of(row, "canonical_solution", "solution", required=False)
    whole = solution if not solution or f"\ndef {name}(" in f"\n{solution}" else _continued(starter, solution)
    asked = f"Complete this Python function.\n\n{fenced(starter.strip(), 'python')}"
    return Exercise(
        asked if question == starter else f"{question.strip()}\n\n{asked}",
        whole.strip(),
        PythonTests,
        {
            "functions": [name],
            "tests": tests,
            "setup": "\n".join(map(ast.unparse, [*helpers.body, *rest])),
            "starter": starter,
            "seconds": _SECONDS,
        },
        f"def {name}(*arguments, **keywords): pass",
    )


def mbpp(row: Row, question: str) -> Exercise:
    code, tests = text_of(row, "code", "solution", required=False), texts_of(row, "test_list")
    if not tests:
        raise DataError("test_list is empty")
    tests += texts_of(row, "challenge_test_list")
    setup = "\n".join([*texts_of(row, "test_imports"), text_of(row, "test_setup_code", required=False)]).strip()
    reference, prepared = _parsed(code, "code").body, _parsed(setup, "test_setup_code").body
    asserted = [_parsed(test, "a test") for test in tests]
    used = _used([*asserted, *prepared]) - {name for node in (*asserted, *prepared) for name in _bound(node)}
    defined = {node.name: node for node in reference if isinstance(node, ast.FunctionDef) and node.name in used}
    imports = [node for node in reference if isinstance(node, ast.Import | ast.ImportFrom) and _bound(node) & used]
    unknown = sorted(used - {*defined, *dir(builtins)} - {name for node in imports for name in _bound(node)})
    if classes := [node.name for node in reference if isinstance(node, ast.ClassDef) and node.name in used]:
        raise DataError(f"the tests use objects of the solution's class {classes[0]}, and only plain data can cross")
    if not (functions := list(defined) or unknown):
        raise DataError("the tests call no function of the solution")
    if early := _used(prepared) & {*functions}:
        raise DataError(f"test_setup_code calls {min(early)}, which only the tests can")
    headers = [f"def {name}({ast.unparse(defined[name].args) if defined else '...'}):" for name in functions]
    return Exercise(
        f"{question.strip()}\n\nUse {'this signature' if len(headers) == 1 else 'these signatures'}:\n\n"
        f"{fenced(chr(10).join(headers), 'python')}\n\nOne of the tests is:\n\n{fenced(tests[0], 'python')}",
        code.strip(),
        PythonTests,
        {
            "functions": functions,
            "tests": tests,
            "setup": "\n".join([*map(ast.unparse, imports), setup]).strip(),
            "starter": _bare_header(*defined.values()) if len(defined) == 1 else "",
            # The test that the prompt shows earns nothing by itself.
            "weights": [0.0] + [1.0] * (len(tests) - 1) if len(tests) > 1 else [],
            "seconds": _SECONDS,
        },
        "\n".join(f"def {name}(*arguments, **keywords): pass" for name in functions),
    )


def _bare_header(function: ast.FunctionDef) -> str:
    """It runs before the reply's imports, so it may name nothing."""
    for parameter in ast.walk(function.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    return "" if _used([function.args]) else f"def {function.name}({ast.unparse(function.args)}):\n"


def _continued(starter: str, body: str) -> str:
    """A table may have lost the spaces at the ends of its cells."""
    return starter.rstrip() + "\n" + "    " * (not body.lstrip("\n")[:1].isspace()) + body.lstrip("\n")


def _parsed(source: str, what: str, unfinished: bool = False) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if unfinished:
            return _parsed(source.rstrip() + " pass", what)
        raise DataError(f"{what} is not valid Python: {error}") from None


def _used(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}


def _bound(node: ast.AST) -> set[str]:
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
    return names
