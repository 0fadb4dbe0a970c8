"""A web of lies."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined, listed, wording_rng
from rlvr_verifiers.general.mapping import Mapping

_ROLES = ("liar", "honest")
_COUNTS = ("exactly", "at least", "at most")


@dataclass(frozen=True)
class WebOfLies(Task):
    """Follow statements about who is honest, from the one person who is known."""

    default_format = "tags"
    example = "Name: honest, Name: liar, ..."
    measure_name = "people named inside the statements"
    partial_credit = "the share of right roles, above chance"
    levels = LevelTable(
        people=(5, 6, 8, 10, 14, 19, 25, 34, 46, 60),
        asked=(2, 3, 4, 4, 5, 5, 6, 6, 7, 8),
        group=(2, 2, 2, 3, 3, 3, 4, 4, 4, 5),
    )

    people: int = knob("people", low=3, high=len(PEOPLE))
    asked: int = knob("people whose role is asked for", low=1, high=20)
    group: int = knob("people that one statement is about, at most", low=1, high=6)

    def validate(self) -> None:
        if self.asked >= self.people:
            raise ValueError(f"asked must be under people ({self.people})")

    def generate(self, rng: Rng) -> Draft:
        honest, facts = [rng.chance(0.5)], list[tuple[int, list[int], str, int]]()
        for person in range(1, self.people):
            earlier = range(max(0, person - 6), person - 1)
            about = sorted([person - 1, *rng.sample(earlier, min(len(earlier), rng.below(self.group)))])
            count = sum(honest[other] for other in about)
            how = rng.choice(_COUNTS) if len(about) > 1 else "exactly"
            number = rng.between(how == "at least", len(about) - (how == "at most"))
            honest.append({"exactly": count == number, "at least": count >= number, "at most": count <= number}[how])
            if len(about) == 1 and rng.chance(0.4):  # The known person speaks of the new one.
                facts.append((person - 1, [person], how, number))
            else:
                facts.append((person, about, how, number))
        identity = (honest[0], facts, self.asked)
        words = wording_rng(identity)
        names = words.sample(PEOPLE, self.people)
        said = ["a liar", "honest"]

        def spoken(speaker: int, about: list[int], how: str, number: int) -> str:
            claim = (
                f"{how} {number} of {joined(sorted(names[p] for p in about))} {'is' if number == 1 else 'are'} honest"
            )
            return f"{names[speaker]} says that {claim if len(about) > 1 else f'{names[about[0]]} is {said[number]}'}."

        roles = dict(sorted((names[p], _ROLES[honest[p]]) for p in range(self.people - self.asked, self.people)))
        return Draft(
            question=(
                "Each person is either honest, and says only true things, or a liar, and says only false things. "
                f"{names[0]} is {said[honest[0]]}.\n\n"
                + "\n".join(spoken(*fact) for fact in words.shuffled(facts))
                + f"\n\nWhat is each of these people: {listed(roles)}?"
            ),
            identity=identity,
            answer=listed(f"{name}: {role}" for name, role in roles.items()),
            verifier=Mapping(dict(roles), choices=2),
            measure=sum(len(about) for _, about, _, _ in facts),
            worked_steps=[f"{names[person]} is {said[honest[person]]}." for person in range(1, self.people)],
        )
