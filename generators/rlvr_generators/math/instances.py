"""Forms of problem whose instances are records, so that they can be solved again with a fact left out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from rlvr_generators.math.forms import Exact, Form, FormsTask, Posed
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Solved = tuple[Exact, Sequence[str]]
"""The answer and the worked steps."""


class Instance(Protocol):
    """A named tuple of all that a question states. It serves as the identity and as the facts."""

    def question(self) -> str: ...

    def solved(self) -> Solved: ...

    def simplified(self) -> Mapping[str, "Instance"]:
        """For each kind of fact, the instance that is left if it is ignored."""

    def invariant(self) -> object: ...

    def disguised(self, rng: Rng) -> "Instance": ...


Draw = Callable[[Rng, int], Instance | None]
"""Takes the task's size. None asks for another try."""


def forms_of(draws: Mapping[str, Draw], strict_size: int) -> dict[str, Form]:
    """From `strict_size`, an instance is refused if any kind of its facts does not change the answer."""

    def pose(draw: Draw, rng: Rng, size: int) -> Posed | None:
        if (instance := draw(rng, size)) is None:
            return None
        value, steps = instance.solved()
        if size >= strict_size and any(other.solved()[0] == value for other in instance.simplified().values()):
            return None
        return Posed(instance.question(), value, steps, facts=instance, identity=instance)

    return {name: partial(pose, draw) for name, draw in draws.items()}


class InstancesTask(FormsTask):
    def strategies(self) -> Sequence[Strategy]:
        """Every instance of a form has the same kinds of fact, so one example of each form names them."""
        forms = self.forms if self.form == "any" else [self.form]
        examples = [replace(self, form=form).generate(Rng(0)).facts for form in forms]
        return omissions(_solve, *dict.fromkeys(kind for example in examples for kind in example.simplified()))

    def invariant(self, identity: Instance) -> object:
        return type(identity).__name__, identity.invariant()

    def disguise(self, identity: Instance, rng: Rng) -> object:
        return identity.disguised(rng)


def _solve(instance: Instance, ignored: str, rng: Rng) -> str | None:
    simpler = instance.simplified().get(ignored)
    return None if simpler is None else str(simpler.solved()[0])
