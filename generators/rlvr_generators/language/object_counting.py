"""Count objects of a kind, among distractors."""

from collections import Counter
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import PEOPLE
from rlvr_generators.wording import joined, spaced
from rlvr_verifiers.general.numbers import Labelled

_KINDS = {
    "animals": "goats rabbits horses ducks frogs donkeys parrots turtles".split(),
    "fruits": "apples pears plums lemons mangoes peaches bananas cherries".split(),
    "musical instruments": "flutes violins trumpets harps banjos cellos pianos guitars".split(),
    "tools": "hammers chisels wrenches screwdrivers saws shovels rakes drills".split(),
    "vehicles": "trucks bicycles vans tractors buses scooters motorbikes cars".split(),
    "items of clothing": "shirts coats skirts sweaters jackets dresses scarves socks".split(),
}


@dataclass(frozen=True)
class ObjectCounting(Task):
    """Count someone's objects of some kinds, through gifts, losses and plans that came to nothing."""

    example = "12345"
    measure_name = "sentences"
    levels = LevelTable(
        people=(1, 2, 2, 2, 3, 3, 4, 4, 5, 6),
        sentences=(3, 5, 8, 12, 18, 27, 42, 65, 100, 170),
        kinds=(1, 1, 1, 2, 2, 2, 2, 3, 3, 3),
    )

    people: int = knob("people", low=1, high=12)
    sentences: int = knob("sentences", low=2, high=2_000)
    kinds: int = knob("kinds of object to count", low=1, high=4)

    def generate(self, rng: Rng) -> Draft:
        wanted = sorted(rng.sample(list(_KINDS), self.kinds))
        counted = {thing for kind in wanted for thing in _KINDS[kind]}
        for _ in self.attempts():
            events, owned = [], Counter[tuple[int, str]]()
            for _ in range(self.sentences):
                verb = rng.weighted(("buys", "almost", "sells", "gives"), (6, 1, 1, 2 * (self.people > 1)))
                plenty = [key for key, count in owned.items() if count > 1]
                if verb in ("sells", "gives") and plenty:
                    person, thing = rng.choice(plenty)
                    count = rng.between(2, owned[person, thing])
                else:
                    kind = rng.choice(wanted if rng.chance(0.3) else list(_KINDS))
                    person, thing, count = rng.below(self.people), rng.choice(_KINDS[kind]), rng.between(2, 30)
                    verb = verb if verb == "almost" else "buys"
                other = (person + rng.between(1, self.people - 1)) % self.people if verb == "gives" else person
                owned[person, thing] += {"buys": count, "almost": 0}.get(verb, -count)
                owned[other, thing] += count * (verb == "gives")
                events.append((verb, person, count, thing, other))
            parts = {
                thing: count for (person, thing), count in owned.items() if not person and thing in counted and count
            }
            bought = sum(n for verb, who, n, thing, _ in events if (verb, who) == ("buys", 0) and thing in counted)
            too_easy = (0, 12345, bought) if self.sentences >= 4 * self.people else (0, 12345)
            if len(parts) >= min(2, self.sentences // 3) and sum(parts.values()) not in too_easy:
                break
        names = rng.sample(PEOPLE, self.people)
        forms = {"almost": "{0} thinks of buying {1} {2}, but does not.", "gives": "{0} gives {1} {2} to {3}."}
        story = (
            forms.get(verb, "{0} {4} {1} {2}.").format(names[person], count, thing, names[other], verb)
            for verb, person, count, thing, other in events
        )
        return Draft(
            question=(
                f"Everyone starts with nothing. {spaced(story)}\n\n"
                f"How many {joined(wanted)} does {names[0]} own at the end, in all?"
            ),
            identity=(events, wanted),
            answer=str(sum(parts.values())),
            verifier=Labelled(sum(parts.values()), words=f"{spaced(wanted)} and items objects".split()),
            measure=self.sentences,
            worked_steps=[f"Of {thing}, {names[0]} ends with {count}." for thing, count in parts.items()],
        )
