"""Tasks that pose one of several forms of problem, each with an exact answer."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.numbers import Labelled, Numbers

Exact = int | Fraction


class Posed(NamedTuple):
    question: str
    """It is the identity too, so it must list things in a fixed order."""
    value: Exact | Sequence[Exact]
    steps: Sequence[str] = ()


Form = Callable[[Rng, int], Posed | None]
"""Takes the task's size. None asks for another try."""


def form_knob(forms: Iterable[str]) -> Any:
    return knob("the form of the problem", choices=("any", *forms), default="any")


class FormsTask(Task):
    example = "12345"
    forms: ClassVar[dict[str, Form]]
    names: ClassVar[Sequence[str]] = ()
    """Of the values, where there are several."""
    nouns: ClassVar[Sequence[str]] = ()
    """What may follow the number."""
    request: ClassVar[str] = ""

    size: int
    form: str

    def generate(self, rng: Rng) -> Draft:
        pose = self.forms[rng.choice(list(self.forms)) if self.form == "any" else self.form]
        tries = (pose(rng, self.size) for _ in self.attempts())
        question, value, steps = next(posed for posed in tries if posed and str(posed.value) != self.example)
        several = isinstance(value, Sequence)
        values = list(map(str, value)) if isinstance(value, Sequence) else [str(value)]
        return Draft(
            question=question + (" Give them exactly, separated by commas." if several else self.request),
            identity=question,
            answer=listed(values),
            verifier=Numbers(values, self.names) if several else Labelled(values[0], words=self.nouns),
            measure=self.size,
            worked_steps=steps,
        )
