"""Tasks whose levels are a table."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from rlvr_generators.task import Task


class TabledTask(Task):
    levels: ClassVar[Sequence[tuple[Any, ...]]]
    """For each level, the knobs' values in the order of the fields."""

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(*cls.levels[level])
