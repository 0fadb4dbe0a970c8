"""Word problems on a dependency graph of quantities."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import spaced
from rlvr_verifiers.general.numbers import Labelled

_GOODS = ("apples", "books", "coins", "marbles", "shells", "stamps")


class Fact(NamedTuple):
    form: str
    """With the defined quantity as 0, the ones that it depends on as 1 and 2, and the constant as 3."""
    one: int = 0
    other: int = 0
    constant: int = 0


@dataclass(frozen=True)
class WordProblem(Task):
    """Work out a quantity through a chain of shuffled statements, some of them backwards and some beside the point."""

    example = "12345"
    measure_name = "statements that are needed"
    levels = LevelTable(steps=(2, 3, 4, 6, 8, 11, 15, 21, 30, 44), distractors=(0, 1, 2, 3, 5, 8, 12, 17, 25, 36))

    steps: int = knob("statements that are needed", low=2, high=150)
    distractors: int = knob("statements that are not", low=0, high=150)

    def generate(self, rng: Rng) -> Draft:
        values = [rng.between(2, 99)]
        facts = [Fact("{0} is {3}.", constant=values[0])]
        for index in range(1, self.steps + self.distractors):
            one, other = index - 1 if index < self.steps else rng.below(index), rng.below(index)
            a, b, small, large = values[one], values[other], rng.between(2, 5), rng.between(2, 40)
            options = [
                ("{0} is {3} more than {1}.", large, a + large),
                ("{0} is {3} less than {1}.", large, a - large),
                ("{1} is {3} more than {0}.", large, a - large),
                ("{0} is {3} times {1}.", small, a * small),
                ("{1} is {3} times {0}.", small, 0 if a % small else a // small),
            ]
            if one != other:
                options += [
                    ("{0} is the sum of {1} and {2}.", 0, a + b),
                    ("{1} is the sum of {0} and {2}.", 0, a - b),
                    ("{0} is {3} times {1}, minus {2}.", small, small * a - b),
                ]
            form, constant, value = rng.choice([option for option in options if 0 < option[2] < 5_000])
            facts.append(Fact(form, one, other * ("{2}" in form), constant))
            values.append(value)
        owners = rng.sample(PEOPLE, 2 + len(facts) // 5)
        pairs = rng.sample(list(product(owners, _GOODS)), len(facts))
        names = [f"the number of {owner}'s {goods}" for owner, goods in pairs]
        sentences = [f.form.format(names[n], names[f.one], names[f.other], f.constant) for n, f in enumerate(facts)]
        story = spaced(rng.shuffled("T" + text[1:] for text in sentences))
        return Draft(
            question=f"{story}\n\nWhat is {names[self.steps - 1]}?",
            identity=facts[: self.steps],
            answer=str(values[self.steps - 1]),
            verifier=Labelled(values[self.steps - 1], words=_GOODS),
            measure=self.steps,
            worked_steps=[f"T{name[1:]} is {value}." for name, value in zip(names, values[: self.steps], strict=False)],
        )
