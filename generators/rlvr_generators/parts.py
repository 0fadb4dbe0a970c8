"""Draw other tasks' instances as parts of one problem, so that it leaks none into another split."""

from collections.abc import Iterator, Sequence

from rlvr_generators.identity import digest, split_of
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task


def split_of_part(task: Task, identity: object) -> str:
    """For a built-in task, whose env has the name of its class."""
    return split_of(digest(task.split_namespace or f"rlvr/{type(task).__name__}", task.invariant(identity)))


def parts_in_split(rng: Rng, tasks: Sequence[Task], split: str) -> Iterator[Draft]:
    """Instances of that split without end, each of a random one of the tasks."""
    while True:
        task = rng.choice(tasks)
        drafts = (task.generate(rng) for _ in task.attempts())
        yield next(draft for draft in drafts if split_of_part(task, draft.identity) == split)
