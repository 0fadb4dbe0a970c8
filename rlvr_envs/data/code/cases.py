"""Tests that are given as data: inputs, and the outputs that they must give."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rlvr_envs.data.cells import as_nested
from rlvr_envs.data.code.layout import PACKED_TESTS
from rlvr_envs.data.code.packed import Unpacker
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError

_INPUTS, _OUTPUTS = ("inputs", "input", "stdin"), ("outputs", "output", "expected_output", "stdout", "expected")

Case = tuple[Any, Any]


def table_in(cell: Any, unpacker: Unpacker) -> Any:
    is_packed = isinstance(cell, str) and PACKED_TESTS.fullmatch(cell.strip())
    return as_nested(unpacker.text_in(cell) if is_packed else cell)


def cases_in(table: Any) -> list[Case]:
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
        if re.search(r"(?<!\d)\d{4301}", table):
            raise Unjudgeable("the tests hold a number of over 4,300 digits, which Python does not read")
        raise DataError("the tests are not valid JSON")
    raise DataError("the tests must be lists of inputs and outputs, or a list of cases with an input and an output")


def function_in(tables: Sequence[Any], metadata: Any) -> str:
    """The name of the function that the cases call, if they are not a program's. Any level may hold it."""
    firsts = [table[0] if isinstance(table, list | tuple) and table else table for table in tables]
    holders = [holder for holder in firsts if isinstance(holder, Mapping)]
    for holder in map(as_nested, (*holders, *(holder.get("metadata") for holder in holders), metadata)):
        if isinstance(holder, Mapping) and (name := holder.get("fn_name") or holder.get("func_name")):
            return str(name).strip()
    if any(holder.get("testtype") == "functional" or holder.get("type") == "function_call" for holder in holders):
        raise DataError("the tests call a function, but neither func_name nor fn_name names it")
    return ""


def _first(case: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    for key in keys:
        if key in case:
            return case[key]
    raise DataError(f"the tests have no {keys[1]!r}")
