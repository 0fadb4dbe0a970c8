"""Track things through swaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.logic.dealing import dealt
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic import goods_exchange as rules
from rlvr_generators.strategies.logic.goods_exchange import CONDITION, HOLDER, HOLDERS, PASS, SWAP, Event, Exchange
from rlvr_generators.symmetry import refined
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE, THINGS
from rlvr_generators.wording import joined, listed, numbered, wording_rng
from rlvr_verifiers.general.mapping import Mapping

_HOLDS, _FAILS = "a condition that holds", "a condition that fails"
_DECK = (SWAP, HOLDER, HOLDERS, PASS, _HOLDS, _FAILS, CONDITION)
_WORDING = {
    SWAP: "{0} swaps with {1}.",
    HOLDER: "{0} swaps with whoever holds the {1}, unless that is {0}.",
    HOLDERS: "The holders of the {0} and the {1} swap.",
    PASS: "At the same moment, {0} passes to {1}, {1} to {2}, and {2} to {0}.",
    CONDITION: "If {0} holds the {3}, {0} swaps with {2}; if not, {1} swaps with {2}.",
}


@dataclass(frozen=True)
class GoodsExchange(Task):
    """Say who holds what after swaps, some of them conditional or named by the thing held."""

    revision = 2
    grows_by = "length"
    default_format = "tags"
    example = "Name: thing, Name: thing, ..."
    measure_name = "events"
    partial_credit = "the share of right things, above chance and above what skipping one kind of event gets right"
    levels = LevelTable(people=(4, 4, 6, 6, 7, 8, 9, 10, 12, 15), events=(2, 3, 7, 10, 14, 21, 28, 42, 63, 100))

    people: int = knob("people, each with one thing", low=3, high=40)
    events: int = knob("events", low=1, high=1_000)

    def generate(self, rng: Rng) -> Draft:
        held, events, changes = list(range(self.people)), [], []
        for kind in dealt(rng, _DECK, self.events):
            events.append(_event(rng, kind, held))
            ring = rules.ring_of(events[-1], held)
            rules.pass_round(ring, held)
            changes.append([(person, held[person]) for person in sorted(ring)])
        words = wording_rng(identity := (held, events))
        names, things = words.sample(PEOPLE, self.people), words.sample(THINGS, self.people)
        lines = (
            _WORDING[kind].format(*[names[person] for person in people], *[things[thing] for thing in named])
            for kind, people, named in events
        )
        start = listed(f"{name} has the {thing}" for name, thing in zip(names, things, strict=True))
        end: dict[str, int | str] = {name: things[thing] for name, thing in zip(names, held, strict=True)}
        return Draft(
            question=(
                f"Each person always holds exactly one thing. At first, {start}. Then, in order:\n\n"
                f"{numbered(lines)}\n\nWhat does each person hold at the end?"
            ),
            identity=identity,
            answer=listed(f"{name}: {thing}" for name, thing in end.items()),
            verifier=Mapping(end, choices=self.people),
            measure=self.events,
            worked_steps=[f"{joined(f'{names[p]} has the {things[t]}' for p, t in change)}." for change in changes],
            facts=Exchange(names, things, events),
            credit_floor=1 / 3 if self.events >= len(_DECK) else 0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return rules.STRATEGIES

    def invariant(self, identity: Any) -> object:
        """The order of the events shows only in the result, so events that commute can change places."""
        held, events = identity
        facts: list[tuple[str, Sequence[int]]] = [("ends with", pair) for pair in enumerate(held)]
        for kind, people, things in events:
            named = [*people, *things]
            turns = len(named) if kind in (SWAP, HOLDERS, PASS) else 1
            facts += [(kind, named[turn:] + named[:turn]) for turn in range(turns)]
        return refined([0] * len(held), facts, rounds=2)

    def disguise(self, identity: Any, rng: Rng) -> object:
        held, events = identity
        new = rng.shuffled(range(len(held)))
        renamed = [(kind, [new[p] for p in people], [new[t] for t in things]) for kind, people, things in events]
        return [new[held[new.index(person)]] for person in range(len(held))], renamed


def _event(rng: Rng, kind: str, held: Sequence[int]) -> Event:
    """It mostly names things that have moved, so that the start says little about who holds them."""
    people = rng.shuffled(range(len(held)))
    if kind in (SWAP, PASS):
        return Event(kind, people[: 2 if kind == SWAP else 3])
    if rng.chance(0.8):
        people.sort(key=lambda person: held[person] == person)
    first, others = people[0], rng.sample(people[1:], 2)
    if kind == HOLDER:
        return Event(kind, others[:1], [held[first]])
    if kind == HOLDERS:
        return Event(kind, (), rng.shuffled([held[first], held[others[0]]]))
    holds = rng.chance(0.5) if kind == CONDITION else kind == _HOLDS
    return Event(CONDITION, [first, *others], [held[first if holds else rng.choice(people[1:])]])
