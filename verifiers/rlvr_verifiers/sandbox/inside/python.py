"""Run Python source in this process, as a new interpreter would."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_FILES = (io.TextIOWrapper, io.BufferedWriter)


def compiled(source: str) -> CodeType:
    return compile(source, "main.py", "exec", dont_inherit=True)


def new_module(name: str) -> dict[str, Any]:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = "main.py"
    return vars(module)


def execute(code: CodeType | str, namespace: dict[str, Any]) -> None:
    exec(compiled(code) if isinstance(code, str) else code, namespace)  # noqa: S102


class PackageFinder:
    """Finds packages in a site-packages folder that the job may not list."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, f"{self._folders[name]}/__init__.py") if name in self._folders else None


def describe_syntax_error(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}"
    return str(error) or type(error).__name__


def builtin_name(error: BaseException) -> str:
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")


def discard_output() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def run_script(source: str) -> int:
    """Returns the exit code."""
    sys.argv[:] = ["main.py"]
    status = 0
    try:
        code = compiled(source)
    except UNCOMPILABLE as error:
        print(f"SyntaxError: {describe_syntax_error(error)}", file=sys.stderr, flush=True)
        return 1
    namespace = new_module("__main__")
    try:
        execute(code, namespace)
    except SystemExit as stop:
        status = stop.code & 0xFF if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException as error:
        print(f"\n{builtin_name(error)}: {error}", file=sys.__stderr__)
        status = 1
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    # Objects from before the fork are frozen, so these are the program's own.
    for stream in (sys.__stdout__, *(each for each in gc.get_objects() if isinstance(each, _FILES)), sys.__stderr__):
        with suppress(Exception):
            stream.flush()  # type: ignore[union-attr]
    with suppress(Exception):
        sys.stdout.flush()
    return status
