"""The tables that let the packages name every task, world and verifier without importing one.

Nothing here imports a table before it has been written, so the command also mends one that a merge has broken.
"""

import ast
import inspect
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from scripts.update_tasks import COMMAND, ROOT, Refusal

GENERATORS = ROOT / "generators" / "rlvr_generators"
VERIFIERS = ROOT / "verifiers" / "rlvr_verifiers"
WORLDS = ROOT / "rlvr_envs" / "worlds"
CATALOGUE = ROOT / "rlvr_envs" / "core" / "catalogue.py"
KINDS = VERIFIERS / "kinds.py"
MULTI_TURN_FAMILIES = ("agents", "games")


def kinds_table() -> dict[Path, str]:
    modules: dict[str, str] = {}
    for path in sorted(VERIFIERS.glob("*/**/*.py")):
        module = ".".join(path.relative_to(VERIFIERS).with_suffix("").parts)
        for kind in _kinds_in(path):
            if kind in modules:
                raise Refusal(f"the verifier kind {kind!r} is in both {modules[kind]} and {module}")
            modules[kind] = module
    return {KINDS: _module("The module of each built-in kind of verifier.", BUILT_IN_MODULES=modules)}


def catalogue() -> dict[Path, str]:
    tasks: dict[str, dict[str, str]] = {}
    worlds: dict[str, str] = {}
    seen: dict[str, str] = {}
    for task in _task_classes():
        name = task.__name__
        _, family, module = task.__module__.split(".")
        if name in seen:
            raise Refusal(f"the task {name} is in both {seen[name]} and {task.__module__}")
        seen[name] = task.__module__
        versioned = f"{name}-v{vars(task).get('id_version', 0)}"
        tasks.setdefault(family, {})[versioned] = f"{module}:{name}"
        if world := _world_named(f"{name}World", family):
            worlds[versioned] = world
        elif family in MULTI_TURN_FAMILIES:
            raise Refusal(f"{name} needs a class named {name}World, in a module of rlvr_envs/worlds/{family}/")
    return {CATALOGUE: _module("The built-in envs by family, and their worlds.", TASKS=tasks, WORLDS=worlds)}


def _task_classes() -> Iterator[type]:
    """Without the bases that tasks share: those that are private, abstract or named like `FormsTask`."""
    from rlvr_generators.task import Task

    for path in sorted(GENERATORS.glob("*/[!_]*.py")):
        module = import_module(f"rlvr_generators.{path.parent.name}.{path.stem}")
        for name, found in inspect.getmembers(module, inspect.isclass):
            is_base = name.startswith("_") or name.endswith("Task") or inspect.isabstract(found)
            if issubclass(found, Task) and found.__module__ == module.__name__ and not is_base:
                yield found


def _kinds_in(path: Path) -> Iterator[str]:
    for node in ast.parse(path.read_bytes(), path).body:
        for statement in node.body if isinstance(node, ast.ClassDef) else []:
            match statement:
                case ast.Assign(targets=[ast.Name(id="kind")], value=ast.Constant(value=str(kind))):
                    yield kind


def _world_named(name: str, family: str) -> str | None:
    """The world is a class, or another name for one that several tasks share."""
    for path in sorted((WORLDS / family).glob("*.py")):
        for node in ast.parse(path.read_bytes(), path).body:
            is_class = isinstance(node, ast.ClassDef) and node.name == name
            if is_class or (isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets)):
                return f"rlvr_envs.worlds.{family}.{path.stem}:{name}"
    return None


def _module(summary: str, **tables: dict) -> str:
    parts = [f'"""{summary} Do not edit: `{COMMAND}` writes this file."""']
    parts += [f"{name} = {_literal(table)}" for name, table in tables.items()]
    return "\n\n".join(parts) + "\n"


def _literal(value: dict | str, indent: str = "") -> str:
    """With one entry a line, so that two new tasks seldom conflict."""
    if isinstance(value, str):
        return f'"{value}"'
    lines = [f'{indent}    "{key}": {_literal(value[key], indent + "    ")},\n' for key in sorted(value)]
    return "{\n" + "".join(lines) + indent + "}"
