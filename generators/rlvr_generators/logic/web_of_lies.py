"""A web of lies."""

from collections.abc import Mapping as Knobs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.web_weaving import SUPPOSED_TO_RESIST_GUESSES, woven
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.look_ahead import Guesser
from rlvr_generators.strategies.logic.web_of_lies import ROLES, STRATEGIES, Statement, Web, answer, network
from rlvr_generators.symmetry import refined
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined, listed, spaced, wording_rng
from rlvr_verifiers.general.mapping import Mapping

_SAID = ("a liar", "honest")
_TRIES = 20


@dataclass(frozen=True)
class WebOfLies(Task):
    """Follow statements about who is honest from the people who are known, and try cases where they lead no further."""

    revision = 2
    default_format = "tags"
    example = "Name: honest, Name: liar, ..."
    measure_name = "people named inside the statements"
    partial_credit = "the share of right roles, above chance and, where cases must be tried, above a lucky guess"
    levels = LevelTable(
        people=(6, 7, 20, 24, 29, 52, 55, 58, 61, 64),
        asked=(2, 3, 7, 7, 8, 12, 12, 12, 14, 14),
        group=(2, 2, 3, 3, 3, 5, 5, 5, 5, 5),
        known=(1, 1, 4, 4, 4, 5, 5, 5, 5, 5),
        supposed=(0, 0, 0, 0, 2, 8, 8, 8, 9, 9),
    )

    people: int = knob("people", low=3, high=len(PEOPLE))
    asked: int = knob("people whose role is asked for", low=1, high=20)
    group: int = knob("people that one statement is about, at most", low=1, high=6)
    known: int = knob("people whose role is given", low=1, high=8, default=1)
    supposed: int = knob("people whose role is found by trying cases", low=0, high=9, default=0)

    def implied_knobs(self, given: Knobs[str, Any]) -> dict[str, Any]:
        people = given.get("people", self.people)
        asked = given.get("asked", min(self.asked, people - 1))
        known = given.get("known", max(1, min(self.known, people - asked)))
        return {"asked": asked, "known": known, "supposed": max(0, min(self.supposed, people - asked - known))}

    def validate(self) -> None:
        if self.asked >= self.people:
            raise ValueError(f"asked must be under people ({self.people})")
        if self.asked + self.known + self.supposed > self.people:
            raise ValueError(f"asked, known and supposed must add up to at most people ({self.people})")

    def generate(self, rng: Rng) -> Draft:
        for _ in range(_TRIES):
            honest, statements, asked = woven(rng, self.people, self.known, self.supposed, self.asked, self.group)
            web = Web(PEOPLE[: self.people], dict(enumerate(honest[: self.known])), statements, asked)
            if self.supposed < SUPPOSED_TO_RESIST_GUESSES:
                break
            if not Guesser(network(web), rng).may_find(honest, odds=2 ** (self.supposed // 3)):
                break
        identity = (self.people, list(web.known.items()), sorted(statements), asked)
        words = wording_rng(identity)
        names = words.sample(PEOPLE, self.people)
        shown = Web(names, web.known, words.shuffled(identity[2]), sorted(asked, key=names.__getitem__))
        given = spaced(sorted(f"{names[person]} is {_SAID[role]}." for person, role in web.known.items()))
        roles: dict[str, int | str] = {names[person]: ROLES[honest[person]] for person in shown.asked}
        return Draft(
            question=(
                "Each person is either honest, and says only true things, or a liar, and says only false things. "
                f"{given}\n\n"
                + "\n".join(_spoken(statement, names) for statement in shown.statements)
                + f"\n\nWhat is each of these people: {listed(roles)}?"
            ),
            identity=identity,
            answer=answer(shown, honest),
            verifier=Mapping(roles, choices=2),
            measure=sum(len(statement.about) for statement in statements),
            worked_steps=[
                f"{'Try the case that ' * (person < self.known + self.supposed)}{names[person]} is {_SAID[role]}."
                for person, role in list(enumerate(honest))[self.known :]
            ],
            facts=shown,
            credit_floor=2 / 3 if self.supposed else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        people, known, statements, asked = identity
        given = dict(known)
        colours = [(str(given.get(person)), int(person in asked)) for person in range(people)]
        links = []
        for speaker, about, how, number in statements:
            # A statement about one person says the same whichever of the two speaks.
            links += [(int(len(about) > 1), (speaker, len(colours))), *((0, (each, len(colours))) for each in about)]
            colours.append((how, number))
        return refined(colours, links)

    def disguise(self, identity: Any, rng: Rng) -> object:
        people, known, statements, asked = identity
        new = rng.shuffled(range(people))
        said = [(new[speaker], [new[each] for each in about], *claim) for speaker, about, *claim in statements]
        return people, [(new[each], role) for each, role in known], rng.shuffled(said), [new[each] for each in asked]


def _spoken(statement: Statement, names: Sequence[str]) -> str:
    speaker, about, how, number = statement
    if len(about) == 1:
        return f"{names[speaker]} says that {names[about[0]]} is {_SAID[number]}."
    group = joined(sorted(names[person] for person in about))
    return f"{names[speaker]} says that {how} {number} of {group} {'is' if number == 1 else 'are'} honest."
