"""Count objects of a kind, among distractors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import object_counting as cheap
from rlvr_generators.strategies.language.object_counting import Event, Story
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined
from rlvr_verifiers.general.numbers import Labelled

_KINDS = {
    "animals": "goats rabbits horses ducks frogs donkeys parrots turtles".split(),
    "fruits": "apples pears plums lemons mangoes peaches bananas cherries".split(),
    "musical instruments": "flutes violins trumpets harps banjos cellos pianos guitars".split(),
    "tools": "hammers chisels wrenches screwdrivers saws shovels rakes drills".split(),
    "vehicles": "trucks bicycles vans tractors buses scooters motorbikes cars".split(),
    "items of clothing": "shirts coats skirts sweaters jackets dresses scarves socks".split(),
}
_KIND_NAMES = tuple(_KINDS)
_FULL_STORY = 7
"""From this many sentences, there is room for every kind of sentence to touch the count."""
_DECOY_SENTENCES = 6
_SENTENCES_A_RESALE = 40
"""For every so many, the person asked about parts with some more things that were a gift."""
_LONG_STORY = 16
"""From this many sentences, any stretch of a quarter of the story holds one that changes the count."""
_MORE_PURCHASES = 3
"""A long story needs these, to have enough such sentences."""
Move = tuple[str, int]
"""A sale or a gift, and who has the things afterwards if it is a gift."""


@dataclass(frozen=True)
class ObjectCounting(Task):
    """Count someone's objects of some kinds, through gifts, losses and plans that came to nothing."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "sentences"
    deliberate_distractors = "other people's objects, objects of other kinds, and plans that came to nothing"
    levels = LevelTable(
        people=(1, 2, 2, 2, 3, 3, 4, 4, 5, 6),
        sentences=(3, 5, 18, 21, 25, 31, 42, 65, 100, 170),
        kinds=(1, 1, 1, 2, 2, 2, 2, 3, 3, 3),
    )

    people: int = knob("people", low=1, high=12)
    sentences: int = knob("sentences", low=2, high=2_000)
    kinds: int = knob("kinds of object to count", low=1, high=4)

    def generate(self, rng: Rng) -> Draft:
        wanted = rng.sample(_KIND_NAMES, self.kinds)
        for _ in self.attempts():
            events = self._events(rng, wanted)
            parts: dict[str, int] = {}
            counted = []
            for at, (verb, person, count, kind, thing, other) in enumerate(events):
                if kind in wanted and verb != "almost" and 0 in (person, other):
                    change = count if verb == "buys" or person else -count
                    parts[thing] = parts.get(thing, 0) + change
                    counted.append(at)
            total = sum(parts.values())
            if total not in (0, int(self.example)) and (self.sentences < _LONG_STORY or self._is_spread(counted)):
                break
        names, wanted = rng.sample(PEOPLE, self.people), sorted(wanted)
        story = " ".join([_sentence(event, names) for event in events])
        return Draft(
            question=(
                f"Everyone starts with nothing. {story}\n\n"
                f"How many {joined(wanted)} does {names[0]} own at the end, in all?"
            ),
            identity=(events, wanted),
            answer=str(total),
            verifier=Labelled(total, words=f"{' '.join(wanted)} and items objects".split()),
            measure=self.sentences,
            worked_steps=[f"Of {thing}, {names[0]} ends with {count}." for thing, count in parts.items() if count],
            facts=Story(events, wanted),
        )

    def _is_spread(self, places: list[int]) -> bool:
        return all(later - at <= self.sentences // 4 for at, later in pairwise([-1, *places, self.sentences]))

    def _events(self, rng: Rng, wanted: list[str]) -> list[Event]:
        """Threads, each about one purchase, are woven together in a random order."""
        threads = self._telling_threads(rng, wanted)
        room = self.sentences - sum(map(len, threads))
        while room:
            person, kind = rng.below(self.people), rng.choice(wanted if rng.chance(0.3) else _KIND_NAMES)
            if rng.chance(0.15):
                threads.append([_plan(rng, person, kind)])
            else:
                moves = [self._move(rng) for _ in range(min(room - 1, rng.choice((0, 0, 1, 1, 2))))]
                threads.append(_thread(rng, person, kind, moves))
            room -= len(threads[-1])
        turns = rng.shuffled([thread for thread in threads for _ in thread])
        return [thread.pop(0) for thread in turns]

    def _telling_threads(self, rng: Rng, wanted: list[str]) -> list[list[Event]]:
        """These make each kind of sentence, and each kind of object, change the count."""
        if self.sentences < _FULL_STORY:
            return [_thread(rng, 0, wanted[0], [])]
        unwanted = rng.choice([kind for kind in _KIND_NAMES if kind not in wanted])
        threads = [[_plan(rng, 0, rng.choice(wanted))], _thread(rng, 0, unwanted, [])]
        if self.people == 1:
            threads += [_thread(rng, 0, wanted[0], [("sells", 0)]), _thread(rng, 0, wanted[-1], [])]
        else:
            giver, taker = rng.between(1, self.people - 1), rng.between(1, self.people - 1)
            bought, received = rng.shuffled([("sells", 0), ("gives", taker)])
            threads.append(_thread(rng, 0, wanted[0], [bought]))
            threads.append(_thread(rng, giver, wanted[-1], [("gives", 0), received]))
        threads += [_thread(rng, 0, kind, []) for kind in wanted[1:-1][: self.sentences - _FULL_STORY]]
        if self.people > 1 and self.sentences - sum(map(len, threads)) >= _DECOY_SENTENCES:
            threads += self._decoy_threads(rng, rng.choice(wanted), unwanted)
            for _ in range(self.sentences // _SENTENCES_A_RESALE):
                giver = rng.between(1, self.people - 1)
                threads.append(_thread(rng, giver, rng.choice(wanted), [("gives", 0), self._move(rng)]))
        if self.sentences >= _LONG_STORY:
            # These are of other things, so that what came as a gift does not look bought.
            named = {thing for thread in threads for _, person, _, _, thing, _ in thread if person}
            things = [(kind, thing) for kind in wanted for thing in _KINDS[kind] if thing not in named]
            for _ in range(min(self.sentences - sum(map(len, threads)), len(things), _MORE_PURCHASES)):
                threads.append([("buys", 0, rng.between(2, 30), *rng.choice(things), 0)])
        return threads

    def _decoy_threads(self, rng: Rng, wanted: str, unwanted: str) -> list[list[Event]]:
        """A gift and a sale that are of the wrong kind, and a gift and a sale that are other people's."""
        owner, *others = rng.shuffled(range(1, self.people))
        return [
            _thread(rng, owner, unwanted, [("gives", 0), ("sells", 0)]),
            _thread(rng, owner, wanted, [*(("gives", other) for other in others[:1]), ("sells", 0)]),
        ]

    def _move(self, rng: Rng) -> Move:
        return ("gives", rng.below(self.people)) if rng.chance(0.7) else ("sells", 0)

    def invariant(self, identity: Any) -> object:
        """Each sentence's number, and how it bears on the count."""
        events, wanted = identity
        return sorted([(count, verb, who == 0, to == 0, kind in wanted) for verb, who, count, kind, _, to in events])

    def disguise(self, identity: Any, rng: Rng) -> object:
        events, wanted = identity
        people = [0, *rng.shuffled(range(1, self.people))]
        kinds = dict(zip(_KIND_NAMES, rng.shuffled(_KIND_NAMES), strict=True))
        renamed = [
            (verb, people[who], count, kinds[kind], _KINDS[kinds[kind]][_KINDS[kind].index(thing)], people[to])
            for verb, who, count, kind, thing, to in events
        ]
        return rng.shuffled(renamed), sorted(kinds[kind] for kind in wanted)

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies(several_kinds=self.kinds > 1)


def _plan(rng: Rng, person: int, kind: str) -> Event:
    return "almost", person, rng.between(2, 30), kind, rng.choice(_KINDS[kind]), person


def _thread(rng: Rng, person: int, kind: str, moves: list[Move]) -> list[Event]:
    """A purchase, and what becomes of part of it. Whoever parts with things has them, and keeps some."""
    thing, held = rng.choice(_KINDS[kind]), rng.between(2 + 5 * len(moves), 30)
    events = [("buys", person, held, kind, thing, person)]
    for done, (verb, taker) in enumerate(moves, 1):
        if held < 3:
            break
        count = rng.between(2 + 3 * (len(moves) - done), held - 1)
        if verb == "gives" and taker != person:
            events.append((verb, person, count, kind, thing, taker))
            person, held = taker, count
        else:
            events.append(("sells", person, count, kind, thing, person))
            held -= count
    return events


def _sentence(event: Event, names: list[str]) -> str:
    verb, person, count, _, thing, other = event
    if verb == "almost":
        return f"{names[person]} thinks of buying {count} {thing}, but does not."
    if verb == "gives":
        return f"{names[person]} gives {count} {thing} to {names[other]}."
    return f"{names[person]} {verb} {count} {thing}."
