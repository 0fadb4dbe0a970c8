"""CRUXEval: what does a function return?"""

import ast

from rlvr_envs.data.cells import is_empty
from rlvr_envs.data.code.python_source import parsed
from rlvr_envs.data.code.rows import Exercise, Reading, Row, text_of
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.code.python_value import PythonValue
from rlvr_verifiers.reading.fences import fenced


def cruxeval(row: Row, code: str, _: Reading) -> Exercise:
    names = [node.name for node in parsed(code, "code").body if isinstance(node, ast.FunctionDef)]
    if not names:
        raise DataError("the code defines no function; for other data, name the columns")
    arguments, output = _source(row, "input"), _source(row, "output")
    # LiveCodeBench's rows of this kind hold the whole call.
    is_call = "function_name" in row and arguments.startswith(tuple(f"{name}(" for name in names))
    call = arguments if is_call else f"{'f' if 'f' in names else names[-1]}({arguments})"
    if not output:
        raise DataError("output is empty")
    try:
        PythonValue(output).validate()
    except ValueError as reason:
        raise Unjudgeable(f"the output {reason}") from None
    program = f"{code.strip()}\n\nassert {call} == ??"
    question = f"What does the call return? Write it as a Python literal.\n\n{fenced(program, 'python')}"
    return Exercise(question, output, PythonValue, {"value": output})


def _source(row: Row, column: str) -> str:
    """A table may have turned a literal into its value."""
    value = row.get(column)
    return text_of(row, column, required=False).strip() if isinstance(value, str) or is_empty(value) else repr(value)
