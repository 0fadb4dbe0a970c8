"""A table of a task's levels, with one named column for each knob."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from typing import Any

from rlvr_verifiers.errors import UsageError


class LevelTable:
    """The values of a task's knobs at each level. Assign it to `levels` on the task's class.

    The length of the columns sets the task's `max_level`. A knob that has a default needs no column.

    Args:
        **columns: For each knob, either its values from level 0 up, or a function from the level to its value.

    Example:
        ```python
        levels = LevelTable(items=(4, 5, 8, 10, 12), hard=lambda level: level >= 2)
        ```
    """

    def __init__(self, **columns: Sequence[object] | Callable[[int], object]) -> None:
        self._columns = columns
        lengths = {}
        for name, column in columns.items():
            if callable(column):
                continue
            if isinstance(column, str) or not isinstance(column, Sequence) or not column:
                raise UsageError(f"the levels of {name} must be a list of values or a function, not {column!r}")
            lengths[name] = len(column)
        if len(set(lengths.values())) > 1:
            found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
            raise UsageError(f"every knob needs one value for each level, but {found}")
        self._count = max(lengths.values(), default=None)

    def __set_name__(self, task: Any, name: str) -> None:
        if self._count is not None and "max_level" not in vars(task):
            task.max_level = self._count - 1

    def knobs_at(self, task: Any, level: int) -> dict[str, Any]:
        """The arguments that make the class `task` at a level."""
        knobs = {field.name: field for field in fields(task)}
        for name in self._columns:
            if name not in knobs:
                raise UsageError(f"the levels of {task.__name__} set {name!r}, but its knobs are {', '.join(knobs)}")
        for name, field in knobs.items():
            if name not in self._columns and field.default is MISSING:
                raise UsageError(f"the levels of {task.__name__} must set {name!r}, since that knob has no default")
        if self._count is not None and not 0 <= level < self._count:
            raise UsageError(f"the levels of {task.__name__} run from 0 to {self._count - 1}, so there is no {level}")
        return {name: column(level) if callable(column) else column[level] for name, column in self._columns.items()}
