"""City navigation, from prose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.routes import Link, corridor
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.routes import ONE_GOAL, STRATEGIES, Trip
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import invented_words
from rlvr_generators.wording import listed, spaced, wording_rng
from rlvr_verifiers.rules.planning.shortest_path import ShortestPathChecker

_KINDS = ("bakery", "bank", "cinema", "clinic", "library", "museum", "park", "school")
_STREETS = (
    "A street of {2} m joins {0} and {1}.",
    "From {0}, a street runs {2} m to {1}.",
    "{0} lies {2} m down a street from {1}.",
)
_TRIES_FOR_A_LONG_STREET = 3

Instance = tuple[list[Link], int, list[int]]


@dataclass(frozen=True)
class CityNavigation(Task):
    """Find the shortest way to the nearest landmark of a kind, from prose. Any shortest way is accepted."""

    revision = 2
    example = "Name, Name, ..."
    measure_name = "streets on the way"
    levels = LevelTable(
        landmarks=(5, 6, 16, 19, 23, 28, 37, 50, 70, 100),
        streets=(1, 2, 6, 7, 8, 9, 11, 13, 15, 18),
    )

    landmarks: int = knob("landmarks", low=4, high=300)
    streets: int = knob("streets on a shortest way", low=1, high=40)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"streets": min(self.streets, given.get("landmarks", self.landmarks) - 2)}

    def validate(self) -> None:
        if self.streets > self.landmarks - 2:
            raise ValueError(f"streets must be at most {self.landmarks - 2}")

    def generate(self, rng: Rng) -> Draft:
        # Most of the longest streets lead to the other goals. The way should need one too, or all could be ignored.
        for _ in range(_TRIES_FOR_A_LONG_STREET if self.streets > 2 else 1):
            positions, lengths, route, targets = self._town(rng)
            if max(lengths[street] for street in pairwise(route)) > sorted(lengths.values())[2 * len(lengths) // 3]:
                break
        labels = rng.shuffled(range(self.landmarks))
        links = [(labels[a], labels[b], 10 * length) for (a, b), length in lengths.items()]
        links = sorted((min(a, b), max(a, b), length) for a, b, length in links)
        start, goals = labels[0], sorted(labels[goal] for goal in targets)
        identity = (links, start, goals)
        words = wording_rng(identity)
        names = [word.capitalize() for word in invented_words(words, self.landmarks)]
        wanted, *others = words.sample(_KINDS, max(2, min(len(_KINDS), self.landmarks // 3)))
        kinds = (f"{names[v]} is a {wanted if v in goals else words.choice(others)}." for v in sorted(labels))
        shown = words.shuffled(links)
        streets = (words.choice(_STREETS).format(names[a], names[b], m) for a, b, m in shown)
        length = 10 * positions[route[-1]]
        keys = [name.lower() for name in names]
        return Draft(
            question=(
                f"A town has these landmarks. {spaced(kinds)}\n\nEvery street can be walked both ways. "
                f"{spaced(streets)}\n\nYou are at {names[start]}. What is the shortest way, in metres, to any "
                f"{wanted}? Answer with the landmarks along it in order, from {names[start]} to the {wanted}."
            ),
            identity=identity,
            answer=listed(names[labels[stop]] for stop in route),
            verifier=ShortestPathChecker(
                [(keys[a], keys[b], m) for a, b, m in links], True, keys[start], [keys[goal] for goal in goals], length
            ),
            measure=self.streets,
            worked_steps=[
                f"The shortest way to {names[labels[stop]]} is {10 * positions[stop]} m." for stop in route[1:]
            ],
            facts=Trip(shown, True, start, goals, names),
        )

    def strategies(self) -> Sequence[Strategy]:
        return [*ONE_GOAL, *STRATEGIES]

    def invariant(self, identity: Instance) -> object:
        """The lengths of the streets, whatever the landmarks are called and whichever are asked for."""
        return sorted(length for _, _, length in identity[0])

    def disguise(self, identity: Instance, rng: Rng) -> Instance:
        links, start, goals = identity
        labels = rng.shuffled(range(self.landmarks))
        renamed = sorted((labels[other], labels[one], length) for one, other, length in links)
        return renamed, labels[start], sorted(labels[goal] for goal in goals)

    def _town(self, rng: Rng) -> tuple[list[int], dict[tuple[int, int], int], list[int], range]:
        """A corridor's positions, lengths and route, and the goals.

        The goals stand side by side beyond the corridor. All are joined to its far part in the same way, so that only
        the distances tell which is nearest.
        """
        goal_count = min(self.landmarks - self.streets, 2 + self.landmarks // 5 + (self.landmarks >= 12))
        inner, hops = self.landmarks - goal_count, self.streets - 1
        far_part = range(max(0, inner - 3 * inner // hops - 1) if hops else 0, inner)
        # From the very last landmark, the street to the nearest goal would be the shortest that any goal has.
        end = rng.choice([stop for stop in far_part[:-1] if stop >= hops] or [inner - 1]) if hops else 0
        positions, lengths, route, _ = corridor(rng, inner, hops, end, 60)
        goals = range(inner, self.landmarks)
        positions += [positions[-1] + rng.between(1, 15)] * goal_count
        for goal in goals:
            sources = rng.sample(far_part, min(2, len(far_part)))
            if goal == inner and end not in sources:
                sources[0] = end
            for source in sources:
                lengths[source, goal] = positions[goal] - positions[source] + rng.between(1, 3)
        lengths[end, inner] = positions[inner] - positions[end]
        return positions, lengths, [*route, inner], goals
