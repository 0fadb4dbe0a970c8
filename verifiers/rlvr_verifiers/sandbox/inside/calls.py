"""The two sides of a Python test: one job holds the candidate's functions, and another the tests."""

import builtins
import re
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any

from . import plain, python, wire

_MAX_RESULT, _MAX_ARGUMENTS = 16 << 20, 1 << 30
_ENDS_LOOPS = (StopIteration, StopAsyncIteration)
"""Raised in a test, they could end its loop early, as if every case had passed."""


def answer_calls(code: str, starter: str, functions: list[str], prelude: str = "") -> None:
    """The candidate's side. Nothing that it sends is trusted."""
    python.discard_output()
    try:
        programs = _programs(code, starter, functions)
    except python.UNCOMPILABLE as error:
        plain.report("compile", python.describe_syntax_error(error))
        return
    namespace = python.new_module("solution")
    sys.path.append("")
    try:
        if prelude:
            namespace["__builtins__"] = _builtins_with(prelude)
        for program in programs[:-1]:
            with suppress(NameError):  # A whole solution does not pay for an unknown name in the starter's header.
                python.execute(program, namespace)
        stub = namespace.get("Solution")
        python.execute(programs[-1], namespace)
        found = {name: _function(namespace, name, stub) for name in functions}
        classes = _node_classes(namespace["__builtins__"] | namespace)
    except Exception as error:
        plain.report("import", python.builtin_name(error))
        return
    missing = [name for name in functions if not callable(found[name])]
    plain.report("missing" if missing else "ready", ", ".join(missing))
    while True:
        request = wire.receive(wire.CHANNEL, _MAX_ARGUMENTS)
        try:
            if b'["array", ' in request:
                import numpy  # noqa: F401  # With it at hand, the arrays that a test passes arrive as arrays.
            name, arguments, keywords, in_place = plain.loads(request, classes)
            answer = plain.dumps(("value", (found[name](*arguments, **keywords), arguments if in_place else ())))
            wire.send(wire.CHANNEL, answer if len(answer) <= _MAX_RESULT else plain.dumps(("large", "")))
        except plain.NotPlain:
            plain.report("object", "")
        except Exception as error:
            plain.report("exception", python.builtin_name(error))


def run_tests(setup: str, tests: list[str], functions: list[str], in_place: bool, seed: str) -> None:
    """The tests' side. It reports on the candidate's start, and then on each test."""
    python.discard_output()
    with socket.socket(fileno=wire.CHANNEL) as channel:
        candidate = _Candidate(socket.recv_fds(channel, 1, 1)[1][0], in_place)
        channel.detach()
    namespace = python.new_module("tests")
    try:
        programs = [python.compiled(test) for test in tests]
        _seed(setup, seed)
        python.execute(setup, namespace)
    except Exception as error:
        plain.report("broken", f"{type(error).__name__}: {error}")
        return
    candidate.classes = _node_classes(namespace)
    namespace |= {name: candidate.proxy(name) for name in functions}
    plain.report(*candidate.greeting())
    for test, program in zip(tests, programs, strict=True):
        wire.receive(wire.CHANNEL)  # The scorer has restarted the clocks.
        _seed(setup + test, seed + test)
        plain.report(*candidate.run(program, namespace))


def apply(programs: list[str], function: str, inputs: list[Any]) -> None:
    """For a spec's own programs: what each returns for each input, or None where it raises."""
    python.discard_output()
    results: list[list[object]] = []
    for program in programs:
        python.execute(program, namespace := python.new_module("program"))
        results.append([])
        for arguments in plain.loads(plain.dumps(inputs)):
            try:
                results[-1].append(namespace[function](*arguments))
            except Exception:
                results[-1].append(None)
    plain.report("results", results)


class _Candidate:
    def __init__(self, descriptor: int, in_place: bool) -> None:
        self._descriptor, self._in_place = descriptor, in_place
        self.classes: dict[str, type] = {}
        self._raised: BaseException | None = None
        self._fault: str | None = None
        """Fails the test, even one that catches every exception."""

    def greeting(self) -> tuple[str, str]:
        with suppress(EOFError, plain.NotPlain):
            match plain.loads(wire.receive(self._descriptor, _MAX_RESULT)):
                case ("ready" | "missing" | "compile" as kind, str(detail)):
                    return kind, detail[:200]
                case ("import", str(name)):
                    return "import", _exception_class(name).__name__
        return "died", ""

    def proxy(self, name: str) -> Callable[..., object]:
        return lambda *arguments, **keywords: self._call(name, arguments, keywords)

    def run(self, test: CodeType, namespace: dict[str, Any]) -> tuple[str, str]:
        self._fault = self._raised = None
        try:
            python.execute(test, namespace)
            outcome = "passed", ""
        except BaseException as error:
            if error is self._raised:
                outcome = "exception", type(error).__name__
            else:
                outcome = ("broken", str(error)) if isinstance(error, ImportError) else ("wrong", "")
        return (self._fault, "") if self._fault else outcome

    def _call(self, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> object:
        try:
            request = plain.dumps((name, arguments, keywords, self._in_place))
        except plain.NotPlain:
            self._fault = "argument"
            raise
        try:
            wire.send(self._descriptor, request)
            answer = plain.loads(wire.receive(self._descriptor, _MAX_RESULT), self.classes)
        except (EOFError, OSError):
            answer = None
        except plain.NotPlain:
            answer = "object", ""
        match answer:
            case ("value", (value, tuple(after))):
                for mine, theirs in zip(arguments if self._in_place else (), after, strict=False):
                    _copy_back(mine, theirs)
                return value
            case ("exception", str(name)):
                self._raised = (kind := _exception_class(name)).__new__(kind)
                raise self._raised
        self._fault = answer[0] if answer in (("object", ""), ("large", "")) else "died"
        raise RuntimeError


def _copy_back(mine: object, theirs: object) -> None:
    if isinstance(mine, list) and isinstance(theirs, list):
        mine[:] = theirs
    elif isinstance(mine, dict | set) and type(mine) is type(theirs):
        mine.clear()
        mine.update(theirs)


def _exception_class(name: str) -> type[Exception]:
    kind = getattr(builtins, name, None)
    is_simple = isinstance(kind, type) and not issubclass(kind, (*_ENDS_LOOPS, BaseExceptionGroup))
    return kind if is_simple and issubclass(kind, Exception) else RuntimeError  # type: ignore[arg-type, return-value]


def _builtins_with(prelude: str) -> dict[str, Any]:
    """As built-ins, its names are never taken for the reply's functions. And math's `pow` does not hide Python's."""
    python.execute(prelude, names := python.new_module("prelude"))
    return names | vars(builtins)


def _node_classes(names: dict[str, Any]) -> dict[str, type]:
    return {name: names[name] for name in plain.NODE_LINKS if isinstance(names.get(name), type)}


def _function(namespace: dict[str, Any], name: str, stub: object) -> Any:
    """`stub` is the starter's class. The reply's own goes before a function of that name, which may be an import."""
    solution = namespace.get("Solution")
    if solution and hasattr(solution, name) and (solution is not stub or name not in namespace):
        # A new object for each call, as on LeetCode.
        return lambda *arguments, **keywords: getattr(solution(), name)(*arguments, **keywords)
    return namespace.get(name)


def _programs(code: str, starter: str, functions: list[str]) -> list[CodeType]:
    """The code may be whole, or go on from the starter, with or without its indentation."""
    if re.match(rf"(?: +(?:import|from) .*\n\n*)* +def +(?:{'|'.join(functions)})\b", code[:2_000]):
        # A whole function, but indented; or a method without its class.
        margin = len(code) - len(code.lstrip(" "))
        code = f"class Solution:\n{code}" if "(self" in code else re.sub(rf"(?m)^ {{0,{margin}}}", "", code)
    readings = [[code]]
    if starter:
        head = starter.rstrip() + "\n"
        indent = " " * (4 + len(re.findall(r"^( *)(?:async )?def ", "def \n" + head, re.MULTILINE)[-1]))
        readings = [[head + code], [head + indent + code], [head + re.sub(r"(?m)^", indent, code)]]
        if re.search(rf"^(?:(?:def|class) +(?:Solution|{'|'.join(functions)})\b|{functions[0]} *=)", code, re.M):
            readings = [[head, code], [f"{head}{indent}pass", code], [code], readings[0]]
        elif not next((line for line in code.splitlines() if line.strip()[:1] not in "#"), "").startswith((" ", "\t")):
            readings = readings[:0:-1]
    errors = []
    for reading in readings:
        try:
            return [python.compiled(source) for source in reading]
        except SyntaxError as error:
            errors.append(error)
    raise errors[0]


def _seed(source: str, seed: str) -> None:
    """So that one reply always gets one verdict."""
    if "random" in source:
        import random

        random.seed(seed)
