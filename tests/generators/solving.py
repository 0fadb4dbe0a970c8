"""What a task's test module declares: its solver, and its checker's replies.

Every module in a family's folder is found by itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from rlvr_envs.core.registry import find
from rlvr_verifiers import Verifier

SEARCHED, ANY_LEVEL = (0, 1, 2, 3), (0, 1, 2, 3, 6, 9)
_solvers = {}


@dataclass(frozen=True)
class Solver:
    solve: Callable
    settings: Sequence[dict]
    seeds: int


@dataclass(frozen=True)
class Replies:
    """A checker and answers to it. A module lists these as `REPLIES`."""

    checker: Verifier
    accepted: Sequence[str] = ()
    rejected: dict[str, str] = field(default_factory=dict)
    """For each rule, an answer that breaks it, and some words of the feedback."""
    credit: dict[str, float] = field(default_factory=dict)
    """Wrong answers, and what dense reward pays for each."""


def solves(*names, levels=SEARCHED, seeds=4, also=()):
    """Marks the solver of these tasks, which shares no code or method with their generators.

    It is tried on `seeds` problems at each of `levels`, and with each mapping of env arguments in `also`. Its form
    depends on the task:

    - one turn: `solve(prompt)` returns the answer;
    - with a picture: `solve(text, image)` returns the answer;
    - a game: `solve(prompt)` yields each action, and is sent the next observation;
    - with tools: `solve(prompt, use)` calls `use(tool, **arguments)`, which returns the call's result.
    """

    def mark(solve):
        for name in names:
            assert name not in _solvers, f"{name} has two solvers"
            _solvers[name] = Solver(solve, [*({"difficulty": level} for level in levels), *also], seeds)
        return solve

    return mark


@cache
def declared():
    """The solvers by task name, and the replies, from every family."""
    replies = []
    for path in sorted(Path(__file__).parent.glob("*/[!_]*.py")):
        if not path.name.startswith("test_"):
            replies += getattr(import_module(f"{__package__}.{path.parent.name}.{path.stem}"), "REPLIES", [])
    return SimpleNamespace(solvers=_solvers, replies=replies)


def solver_of(env_id):
    task = find(env_id).task_class()
    if task.__name__ not in declared().solvers:
        path = task.__module__.replace("rlvr_generators", "tests/generators").replace(".", "/")
        pytest.fail(f'{env_id} has no solver: write one in {path}.py, and mark it with @solves("{task.__name__}")')
    return declared().solvers[task.__name__]
