"""Track things through swaps."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE, THINGS
from rlvr_generators.wording import joined, listed, numbered, wording_rng
from rlvr_verifiers.general.mapping import Mapping


@dataclass(frozen=True)
class GoodsExchange(Task):
    """Say who holds what after swaps, some of them refused or named by the thing held."""

    default_format = "tags"
    example = "Name: thing, Name: thing, ..."
    measure_name = "events"
    partial_credit = "the share of right things, above chance"
    levels = LevelTable(people=(4, 4, 5, 5, 6, 7, 8, 10, 12, 15), events=(2, 3, 5, 8, 12, 18, 27, 40, 60, 100))

    people: int = knob("people, each with one thing", low=3, high=40)
    events: int = knob("events", low=1, high=1_000)

    def generate(self, rng: Rng) -> Draft:
        events = [
            (rng.weighted(range(6), (4, 2, 2, 2, 1, 1)), *rng.sample(range(self.people), 3)) for _ in range(self.events)
        ]
        words = wording_rng(identity := (self.people, events))
        names, things = words.sample(PEOPLE, self.people), words.sample(THINGS, self.people)
        held, lines, steps = list(things), [], []
        for kind, a, b, c in events:
            one, other, third = names[a], names[b], names[c]
            holder = held.index(things[b])
            text, ring = [
                (f"{one} swaps with {other}.", [a, b]),
                (f"{one} swaps with whoever holds the {things[b]}, unless that is {one}.", [a, holder]),
                (f"The holders of the {things[a]} and the {things[b]} swap.", [held.index(things[a]), holder]),
                (f"At the same moment, {one} passes to {other}, {other} to {third}, and {third} to {one}.", [a, b, c]),
                (f"{one} asks to swap with {other}, who refuses.", []),
                (
                    f"If {one} holds the {things[b]}, {one} swaps with {third}; if not, {other} swaps with {third}.",
                    [a if holder == a else b, c],
                ),
            ][kind]
            for person, thing in zip(ring[1:] + ring[:1], [held[person] for person in ring], strict=True):
                held[person] = thing
            lines.append(text)
            steps.append(
                f"{joined([f'{names[p]} has the {held[p]}' for p in sorted(set(ring))] or ['Nothing changes'])}."
            )
        start = listed(f"{name} has the {thing}" for name, thing in zip(names, things, strict=True))
        return Draft(
            question=(
                f"Each person always holds exactly one thing. At first, {start}. Then, in order:\n\n"
                f"{numbered(lines)}\n\nWhat does each person hold at the end?"
            ),
            identity=identity,
            answer=listed(f"{name}: {thing}" for name, thing in zip(names, held, strict=True)),
            verifier=Mapping(dict(zip(names, held, strict=True)), choices=self.people),
            measure=self.events,
            worked_steps=steps,
        )
