"""Read the Python of a row, without running it."""

import ast
import builtins
import symtable
import warnings
from collections.abc import Iterable

from rlvr_envs.util.files import DataError

_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parsed(source: str, what: str, unfinished: bool = False) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except _UNREADABLE as error:
        if unfinished:
            return parsed(source.rstrip() + " pass", what)
        raise DataError(f"{what} is not valid Python: {error}") from None


def outside_names(source: str, what: str) -> set[str]:
    """Those that it uses, and neither it nor Python defines. For large tests, this is far quicker than a tree."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(source, "test", "exec")]
    except _UNREADABLE as error:
        raise DataError(f"{what} is not valid Python: {error}") from None
    defined = {each.get_name() for each in tables[0].get_symbols() if each.is_assigned() or each.is_imported()}
    for table in tables:
        tables += table.get_children()
    names = {each.get_name() for table in tables for each in table.get_symbols() if each.is_global()}
    return names - defined - {*dir(builtins)}


def used(nodes: Iterable[ast.AST]) -> set[str]:
    return {part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)}


def bound(node: ast.AST) -> set[str]:
    names = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
    return names


def function_named(name: str, module: ast.AST) -> ast.FunctionDef | None:
    """The last one, at the top or in a class."""
    members = (each for node in ast.iter_child_nodes(module) for each in (node, *_members(node)))
    return next(reversed([each for each in members if isinstance(each, ast.FunctionDef) and each.name == name]), None)


def _members(node: ast.AST) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.ClassDef) else []
