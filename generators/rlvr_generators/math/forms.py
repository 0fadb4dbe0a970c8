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
    value: Exact | Sequence[Exact]
    steps: Sequence[str] = ()
    facts: Any = None
    """What the task's strategies read. The default is the question."""
    identity: object = None
    """The default is the question, which must then list things in a fixed order."""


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
        posed = next(posed for posed in tries if posed and listed(_values(posed)) != self._example_for(posed))
        several, values = isinstance(posed.value, Sequence), _values(posed)
        return Draft(
            question=posed.question + (" Give them exactly, separated by commas." if several else self.request),
            identity=posed.question if posed.identity is None else posed.identity,
            answer=listed(values),
            verifier=Numbers(values, self.names) if several else Labelled(values[0], words=self.nouns),
            measure=self.size,
            worked_steps=posed.steps,
            example=self._example_for(posed),
            facts=posed.facts,
        )

    def _example_for(self, posed: Posed) -> str:
        """It has as many numbers as the answer."""
        if isinstance(posed.value, Sequence):
            return listed(101 * place for place in range(1, len(posed.value) + 1))
        return self.example


def _values(posed: Posed) -> list[str]:
    return list(map(str, posed.value)) if isinstance(posed.value, Sequence) else [str(posed.value)]
