"""The base class of checkers, and the table of kinds."""

import json
from abc import ABC, abstractmethod
from dataclasses import fields
from importlib import import_module
from typing import Any, ClassVar, Self

import msgspec

from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.plugins import import_all_plugins
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.reading.unmarked import last_line

_BUILT_IN_MODULES = {
    "number": "general.number",
    "math": "math.verifier",
    "choice": "general.choice",
    "text": "general.text",
    "list": "general.text",
    "set": "general.text",
    "grid": "general.grid",
    "mapping": "general.mapping",
    "box": "rules.vision.shapes",
    "coloring": "rules.planning.graph_coloring",
    "countdown": "rules.math.countdown",
    "mastermind": "rules.games.mastermind",
    "maze": "rules.planning.maze",
    "maze_walk": "rules.games.maze_walk",
    "sat": "rules.logic.sat",
    "sokoban": "rules.planning.sokoban",
    "cells": "general.cells",
    "any_cell": "general.cells",
    "arrow_maze": "rules.grids.arrow_maze",
    "crossword": "rules.grids.crossword",
    "magic_square": "rules.grids.magic_square",
    "queens": "rules.grids.n_queens",
    "chess_move": "rules.planning.mate_in_one",
    "meeting": "rules.planning.meeting_schedule",
    "knapsack": "rules.planning.knapsack",
    "car_painting": "rules.planning.car_painting",
    "route": "rules.planning.shortest_path",
    "hamiltonian": "rules.planning.hamiltonian",
    "hanoi": "rules.planning.hanoi",
    "blocksworld": "rules.planning.blocksworld",
    "stack_permutation": "rules.planning.stack_permutation",
    "sliding": "rules.planning.tiles",
    "shifting": "rules.planning.tiles",
    "twiddle": "rules.planning.tiles",
    "characters": "general.characters",
    "short_answer": "general.short_answer",
    "name": "general.text",
    "instructions": "instructions.verifier",
    "cited": "rules.language.long_context",
    "numbers": "general.numbers",
    "quantity": "general.numbers",
    "function_of_x": "math.calculus",
    "cryptarithm": "rules.math.cryptarithm",
    "missing_digits": "rules.math.missing_digits",
    "guess_number": "rules.games.guess_number",
    "wordle": "rules.games.wordle",
    "minefield": "rules.games.minesweeper_game",
    "sokoban_game": "rules.games.sokoban_game",
    "labelled_number": "general.numbers",
    "python_tests": "code.python_tests",
    "python_value": "code.python_value",
    "stdio": "code.stdio",
    "sql": "code.sql",
    "verilog": "code.verilog.verifier",
    "function_input": "code.behaviour",
    "unit_tests": "code.behaviour",
    "lookup": "agents.lookups",
    "sql_lookup": "agents.lookups",
    "calls": "agents.calls",
    "changes": "agents.records",
    "itinerary": "agents.itinerary",
    "package": "software.package",
    "project": "software.project",
}
_kinds: dict[str, type["Verifier"]] = {}


class Verifier(ABC):
    """Judges answers by the rules. Subclass it as a frozen dataclass whose fields are plain JSON data."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    kind: ClassVar[str]
    """The name stored in specs. Setting it registers the class."""
    version: ClassVar[int] = 1
    reads_whole_reply: ClassVar[bool] = False
    """Whether, in the plain format, all of the reply is the answer."""
    optional_fields: ClassVar[tuple[str, ...]] = ()
    """Fields that a spec leaves out while they are empty, so that adding one moves no stored spec."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" not in vars(cls):
            return
        known = _kinds.get(cls.kind)
        outsider = cls.kind in _BUILT_IN_MODULES and not cls.__module__.startswith("rlvr_verifiers.")
        # The same class may be defined twice: in a notebook, or as a script and as a module.
        if outsider or (known and known.__qualname__ != cls.__qualname__):
            raise SpecError(f"the verifier kind {cls.kind!r} is taken; try a prefix, as in 'acme.{cls.kind}'")
        _kinds[cls.kind] = cls

    @abstractmethod
    def check(self, answer: str) -> bool:
        """Return whether the extracted answer is right, or raise `Wrong` to say why it is not."""

    def validate(self) -> None:  # noqa: B027
        """Raise `ValueError` if the fields make no sense. Runs whenever a spec is read."""

    @property
    def many_answers(self) -> bool:
        """Whether answers that differ from the reference in content can be right."""
        return True

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        """The answer in what follows the thinking: the last marked one or, if allowed, an `unmarked` one."""
        if mark := last_mark(text):
            return mark.content
        return self.find_unmarked(text) if unmarked else None

    def find_unmarked(self, text: str) -> str:
        """The answer in a reply that marks none, for the plain format."""
        return last_line(text)

    def to_args(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        try:
            args: dict[str, Any] = json.loads(json.dumps(values, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise SpecError(f"the fields of {type(self).__name__} must be JSON data: {error}") from error
        return {name: value for name, value in args.items() if value or name not in self.optional_fields}

    @classmethod
    def from_args(cls, args: dict[str, Any], version: int) -> Self:
        """Rebuild from a stored spec. Override this to migrate the args of an older `version`."""
        if unknown := args.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown args {sorted(unknown)}")
        return msgspec.convert(args, cls)


def verifier_class(kind: str) -> type[Verifier]:
    if kind not in _kinds:
        if kind in _BUILT_IN_MODULES:
            import_module(f"rlvr_verifiers.{_BUILT_IN_MODULES[kind]}")
        else:
            import_all_plugins()
    if kind not in _kinds:
        raise SpecError(
            f"unknown verifier kind {kind!r}: install the package that defines it, or name its module in RLVR_PLUGINS"
        )
    return _kinds[kind]
