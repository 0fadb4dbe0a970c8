"""Run pieces of code one after another, as a notebook does."""

import os
import sys
from contextlib import suppress
from typing import Any

from . import python, wire

_KEPT = 20_000
"""Bytes from each end of the output."""


def interpret() -> None:
    python.discard_output()
    log = os.open(".output", os.O_RDWR | os.O_CREAT | os.O_APPEND)
    os.unlink(".output")
    for descriptor in (1, 2):
        os.dup2(log, descriptor)
    sys.stdout = sys.stderr
    sys.path.insert(0, "")
    namespace = python.new_module("__main__")
    while True:
        _run(wire.receive(wire.CHANNEL).decode(), namespace)
        with suppress(Exception):
            sys.stdout.flush()
        size = os.fstat(log).st_size
        output = os.pread(log, _KEPT, 0) + os.pread(log, _KEPT, max(_KEPT, size - _KEPT))
        os.ftruncate(log, 0)
        wire.send(wire.CHANNEL, b">" + output)


def _run(source: str, namespace: dict[str, Any]) -> None:
    import ast

    try:
        body = ast.parse(source, "main.py").body
        last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
        python.execute(compile(ast.Module(body, []), "main.py", "exec"), namespace)
        if last:
            python.execute(compile(ast.Interactive([last]), "main.py", "single"), namespace)
    except SystemExit:
        pass
    except BaseException as error:
        line, trace = getattr(error, "lineno", None), error.__traceback__
        while trace:
            line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == "main.py" else line
            trace = trace.tb_next
        with suppress(OSError):  # The output may be full.
            print(f"{type(error).__name__} in line {line}: {error}", file=sys.__stderr__)
