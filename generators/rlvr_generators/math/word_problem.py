"""Word problems on a dependency graph of quantities."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.word_problem import (
    KINDS,
    MISREADINGS,
    Statement,
    Story,
    misread_answers,
    strategies,
)
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import spaced
from rlvr_verifiers.general.numbers import Labelled

_GOODS = ("apples", "books", "coins", "marbles", "shells", "stamps")
_BOTH_WAYS = ("times", "sum", "more", "less")
"""A chain reads as many of these kinds both ways as it has room for, or a reader who never divides would win."""


@dataclass(frozen=True)
class WordProblem(Task):
    """Work out a quantity through a chain of shuffled statements, some of them backwards and some beside the point."""

    revision = 2
    example = "12345"
    measure_name = "statements that are needed"
    grows_by = "length"
    deliberate_distractors = "statements about quantities that the asked one does not depend on"
    levels = LevelTable(steps=(2, 3, 8, 10, 11, 13, 16, 21, 30, 44), distractors=(0, 1, 2, 3, 5, 8, 12, 17, 25, 36))

    steps: int = knob("statements that are needed", low=2, high=150)
    distractors: int = knob("statements that are not", low=0, high=150)

    def generate(self, rng: Rng) -> Draft:
        chain, values = self._chain(rng)
        statements = chain.statements + [_next(rng, values, rng.below(len(values))) for _ in range(self.distractors)]
        owners = rng.sample(PEOPLE, 2 + len(values) // 5)
        pairs = rng.sample(list(product(owners, _GOODS)), len(values))
        names = [f"the number of {owner}'s {goods}" for owner, goods in pairs]
        statements = rng.shuffled(statements)
        sentences = [_worded(statement, names, rng) for statement in statements]
        sentences.insert(rng.below(len(values)), f"{names[0]} is {values[0]}.")
        return Draft(
            question=f"{spaced('T' + text[1:] for text in sentences)}\n\nWhat is {names[chain.asked]}?",
            identity=chain,
            answer=str(values[chain.asked]),
            verifier=Labelled(values[chain.asked], words=_GOODS),
            measure=self.steps,
            worked_steps=[f"T{name[1:]} is {value}." for name, value in zip(names, values[: self.steps], strict=False)],
            facts=_renamed(chain._replace(statements=statements), rng),
        )

    def _chain(self, rng: Rng) -> tuple[Story, list[int]]:
        """The needed statements, and the value of each quantity. A long enough chain needs every kind of statement."""
        needed = [kind for kind in KINDS if kind not in self._both_ways] if self.steps > len(KINDS) else []
        needed += [f"{kind} {way}" for kind in self._both_ways for way in ("forwards", "backwards")]
        misreadings = MISREADINGS if needed else ()
        for _ in self.attempts():
            values = [rng.between(2, 99)]
            kinds = rng.shuffled([*needed, *[""] * (self.steps - 1 - len(needed))])
            statements = [_next(rng, values, one, kind) for one, kind in enumerate(kinds)]
            chain = Story(0, values[0], statements, self.steps - 1)
            found = {name for new, statement in enumerate(statements, 1) for name in _kinds_of(statement, new)}
            has_every_kind = found.issuperset(needed)
            if has_every_kind and _all_matter(statements) and values[-1] not in misread_answers(chain, misreadings):
                break
        return chain, values

    @property
    def _both_ways(self) -> Sequence[str]:
        return _BOTH_WAYS[: max(0, self.steps - 1 - len(KINDS))]

    def strategies(self) -> Sequence[Strategy]:
        return strategies(self._both_ways)

    def invariant(self, identity: Story) -> object:
        """The numbers that are needed, whatever their order and whichever way they are stated."""
        return sorted([identity.value, *(abs(each.constant) or each.factor for each in identity.statements)])

    def disguise(self, identity: Story, rng: Rng) -> Story:
        return _renamed(identity._replace(statements=rng.shuffled(identity.statements)), rng)


def _next(rng: Rng, values: list[int], one: int, kind: str = "") -> Statement:
    """A statement that gives a new quantity from the quantity `one`, and is of that `kind` if it can be.

    The new value is added to `values`.
    """
    new = len(values)
    other = (one + rng.between(1, max(1, new - 1))) % new
    a, b, small, large = values[one], values[other], rng.between(2, 5), rng.between(2, 40)
    if kind == "times backwards":
        small = rng.choice([factor for factor in range(2, 6) if a % factor == 0] or [small])
    options = [
        (Statement(new, one, large), a + large),
        (Statement(new, one, -large), a - large),
        (Statement(one, new, large), a - large),
        (Statement(one, new, -large), a + large),
        (Statement(new, one, factor=small), a * small),
        (Statement(one, new, factor=small), 0 if a % small else a // small),
    ]
    if one != other:
        options += [
            (Statement(new, one, sign=1, other=other), a + b),
            (Statement(one, new, sign=1, other=other), a - b),
            (Statement(new, one, factor=small, sign=-1, other=other), small * a - b),
        ]
    options = [option for option in options if 0 < option[1] < 5_000]
    if kind:
        options = [option for option in options if kind in _kinds_of(option[0], new)] or options
    statement, value = rng.choice(options)
    values.append(value)
    return statement


def _kinds_of(statement: Statement, new: int) -> tuple[str, str]:
    """Its kind, alone and with the way in which it is read to find the quantity `new`."""
    kind = statement.kind()
    return kind, f"{kind} {'forwards' if statement.subject == new else 'backwards'}"


def _all_matter(chain: list[Statement]) -> bool:
    """Whether a change in any quantity moves the last one. It does not where a later subtraction cancels it."""
    effects: list[int | Fraction] = [*[0] * len(chain), 1]
    for new, statement in reversed(list(enumerate(chain, 1))):
        if statement.subject == new:
            effects[new - 1] += effects[new] * statement.factor
            effects[statement.other] += effects[new] * statement.sign
        else:
            effects[new - 1] += Fraction(effects[new], statement.factor)
            effects[statement.other] -= effects[new] * statement.sign
    return all(effects)


def _worded(statement: Statement, names: list[str], rng: Rng) -> str:
    subject, one, other = names[statement.subject], names[statement.one], names[statement.other]
    if statement.sign > 0:
        return f"{subject} is the sum of {' and '.join(rng.shuffled((one, other)))}."
    if statement.sign < 0:
        return f"{subject} is {statement.factor} times {one}, minus {other}."
    if statement.factor > 1:
        return f"{subject} is {statement.factor} times {one}."
    return f"{subject} is {abs(statement.constant)} {'more' if statement.constant > 0 else 'less'} than {one}."


def _renamed(story: Story, rng: Rng) -> Story:
    """With numbers for the quantities that do not show their order."""
    new = rng.shuffled(range(len(story.statements) + 1))
    statements = [
        each._replace(subject=new[each.subject], one=new[each.one], other=new[each.other] if each.sign else 0)
        for each in story.statements
    ]
    return Story(new[story.known], story.value, statements, new[story.asked])
