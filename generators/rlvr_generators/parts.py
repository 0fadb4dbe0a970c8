"""Draw other tasks' instances as parts of one problem, so that it leaks none into another split."""

from collections.abc import Callable, Sequence

from rlvr_generators.identity import digest, split_of
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task


def split_of_part(task: Task, identity: object) -> str:
    """For a built-in task, whose env has the name of its class."""
    return split_of(digest(task.split_namespace or f"rlvr/{type(task).__name__}", task.invariant(identity)))


def parts_in_one_split(
    rng: Rng, tasks: Sequence[Task], fits: Callable[[Draft], bool] = lambda _: True
) -> tuple[list[Draft], str]:
    """An instance of each task. The first decides the split, and `fits` must hold for each of the others."""
    parts = [tasks[0].generate(rng)]
    split = split_of_part(tasks[0], parts[0].identity)
    for task in tasks[1:]:
        drafts = (task.generate(rng) for _ in task.attempts())
        parts.append(next(draft for draft in drafts if split_of_part(task, draft.identity) == split and fits(draft)))
    return parts, split
