"""Tasks that pose one of several forms of problem, each with an exact answer."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.general.numbers import Labelled, Numbers
from rlvr_verifiers.verifier import Verifier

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
        for _ in self.attempts():
            if (posed := pose(rng, self.size)) is None:
                continue
            value = posed.value
            if isinstance(value, (int, Fraction)):
                answer, example, request = str(value), self.example, self.request
                verifier: Verifier = Labelled(answer, words=self.nouns)
            else:
                answer, example = listed(value), listed(101 * place for place in range(1, len(value) + 1))
                request = " Give them exactly, separated by commas."
                verifier = Numbers(list(map(str, value)), self.names)
            if answer != example:
                break
        assert posed is not None
        return Draft(
            question=posed.question + request,
            identity=posed.question if posed.identity is None else posed.identity,
            answer=answer,
            verifier=verifier,
            measure=self.size,
            worked_steps=posed.steps,
            example=example,
            facts=posed.facts,
        )
