"""HumanEval+ and MBPP+: many inputs, whose results come from the reference, in the tests' process."""

import ast
import math
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.code import functions, in_tests, trials
from rlvr_envs.data.code.examples import Examples, weights_for
from rlvr_envs.data.code.lost_types import ArgumentTypes
from rlvr_envs.data.code.python_source import function_named, parsed
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.python_tests import PythonTests

_ABSOLUTE, _RELATIVE = 1e-6, 1e-7
"""EvalPlus's own, where a row has no `atol`."""
_VIEWS = ("set", "frozenset", "sorted", "tuple", "list")
_LONG_LITERAL = 2_000


def evalplus(row: Row, question: str, reading: Reading) -> Exercise:
    prompt, name = text_of(row, "prompt"), text_of(row, "entry_point").strip()
    solution = text_of(row, "canonical_solution")
    own_tests = parsed(text_of(row, "test", "assertion", required=False), "the test")
    given = parsed(prompt, "prompt", unfinished=True)
    if function_named(name, given):
        if _checks_a_property(own_tests, name, given):
            return functions.humaneval(row, question, reading)
        asked, whole = functions.completion_task(question, prompt, name, solution)
        starter, reference = prompt, whole if whole.startswith(prompt.strip()) else f"{ast.unparse(given)}\n{whole}"
    else:
        asked, starter = _described(question, name, solution)
        whole = reference = solution.strip()
    if not (header := function_named(name, parsed(reference, "canonical_solution"))):
        raise DataError(f"canonical_solution does not define {name}")
    types = ArgumentTypes(list(_calls(own_tests, name)))
    listed = [*_inputs(row, "base_input"), *_inputs(row, "plus_input")]
    if not (inputs := list(dict.fromkeys(map(types.source_of, listed)))):
        raise Unjudgeable("there are no tests")
    examples = Examples(asked)
    weights = weights_for([examples.holds(f"{name}({arguments[1:-1]})") for arguments in inputs])
    setup = in_tests.comparison(_atol(row) or _ABSOLUTE, _RELATIVE, loose=False, whole_too=True)
    setup += in_tests.reference(f"{reference}\n{_contract(row, header)}", name, _view(own_tests, name))
    tests = [f"_reference.check({name}, {_compact(arguments)})" for arguments in inputs]
    args = {"functions": [name], "tests": tests, "setup": setup, "starter": starter, "seconds": functions.SECONDS}
    return Exercise(asked, whole, PythonTests, args | weights, trial=trials.reference_varies)


def _described(prompt: str, name: str, solution: str) -> tuple[str, str]:
    """MBPP+'s prompt is a docstring, with the task and one test."""
    task, shown, test = prompt.strip().strip('"').strip().partition("\nassert ")
    if not (header := function_named(name, parsed(solution, "canonical_solution"))):
        raise DataError(f"canonical_solution does not define {name}")
    signature = f"def {name}({ast.unparse(header.args)}):"
    return functions.with_signatures(task, [signature], (shown + test).strip()), functions.bare_header(header)


def _inputs(row: Row, column: str) -> list[Any]:
    # A row with no further inputs has {} for them.
    listed = [] if is_empty(row.get(column)) else as_nested(row[column]) or []
    if not (isinstance(listed, list) and all(isinstance(arguments, list | tuple) for arguments in listed)):
        raise DataError(f"{column} must hold a list of arguments for each test")
    return listed


def _compact(arguments: str) -> str:
    """A long literal takes much memory to compile, so that waits until its test runs."""
    return f"eval({arguments!r})" if len(arguments) > _LONG_LITERAL else arguments


def _atol(row: Row) -> float:
    with suppress(TypeError, ValueError):
        if 0 <= (atol := 0.0 if is_empty(row.get("atol")) else float(row["atol"])) < math.inf:
            return atol
    raise DataError(f"atol must be a number from 0 up, not {row['atol']!r:.40}")


def _contract(row: Row, header: ast.FunctionDef) -> str:
    """Source of a function that raises for an input which the task rules out."""
    body = textwrap.indent(textwrap.dedent(text_of(row, "contract", required=False)), "    ")
    source = f"def _contract({ast.unparse(header.args)}):\n{body}\n    pass"
    parsed(source, "contract")
    return source


def _calls(tests: ast.AST, name: str) -> Iterator[ast.Call]:
    check = function_named("check", tests)
    callers = (name, *(parameter.arg for parameter in check.args.args)) if check else (name,)
    for node in ast.walk(tests):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in callers:
            yield node


def _checks_a_property(tests: ast.Module, name: str, prompt: ast.Module) -> bool:
    """Whether a helper of the prompt judges the result, as when any root will do. The reference's is then only one."""
    helpers = {node.name for node in prompt.body if isinstance(node, ast.FunctionDef)} - {name}
    calls = list(_calls(tests, name))
    assignments = (node for node in ast.walk(tests) if isinstance(node, ast.Assign) and node.value in calls)
    results = {ast.unparse(node.targets[0]) for node in assignments}
    return any(
        argument in calls or (isinstance(argument, ast.Name) and argument.id in results)
        for node in ast.walk(tests)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in helpers
        for argument in node.args
    )


def _view(tests: ast.Module, name: str) -> str:
    """Source of a function that gives what the row's own tests look at in a result."""
    parents = {child: node for node in ast.walk(tests) for child in ast.iter_child_nodes(node)}
    views = set()
    for call in _calls(tests, name):
        match parents[call]:
            case ast.Assert() | ast.UnaryOp(ast.Not()):
                views.add("bool")
            case ast.Call(ast.Name(wrapper), [_], []) if wrapper in _VIEWS:
                views.add(wrapper)
            case _:
                views.add("")
    return (views.pop() if len(views) == 1 else "") or "lambda result: result"
