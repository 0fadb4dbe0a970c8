"""City navigation, from prose."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.graphs import banded_network, shortest_routes
from rlvr_generators.rng import Rng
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


@dataclass(frozen=True)
class CityNavigation(Task):
    """Find the shortest way to the nearest landmark of a kind, from prose. Any shortest way is accepted."""

    example = "Name, Name, ..."
    measure_name = "streets on the way"
    levels = LevelTable(landmarks=(5, 6, 9, 13, 18, 25, 35, 50, 70, 100), streets=(1, 2, 3, 4, 5, 6, 8, 10, 13, 17))

    landmarks: int = knob("landmarks", low=4, high=300)
    streets: int = knob("streets on a shortest way", low=1, high=40)

    def validate(self) -> None:
        if self.streets > self.landmarks - 2:
            raise ValueError(f"streets must be at most {self.landmarks - 2}")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            network = banded_network(rng, self.landmarks, 60)
            links = sorted((*pair, 10 * length) for pair, length in network.items())
            start = rng.choice(list(network)[: 1 + len(network) // 6])[0]
            both_ways = [*links, *((b, a, length) for a, b, length in links)]
            routes = shortest_routes(both_ways, start)
            if not (ends := [end for end in list(routes)[:-1] if len(routes[end][1]) == self.streets + 1]):
                continue
            length, route = routes[end := rng.choice(ends)]
            # The rivals are only a little further.
            rivals = [other for other in routes if other != end and routes[other][0] >= length]
            rivals = rivals[: 2 + self.landmarks // 5]
            goals = sorted([end, *rng.sample(rivals, 1 + len(rivals) // 2)])
            # Counting streets must mislead.
            fewest = shortest_routes(((a, b, 1) for a, b, _ in both_ways), start)
            if self.streets < 3 or min(fewest[goal][0] for goal in goals) < self.streets:
                break
        identity = (links, start, goals)
        words = wording_rng(identity)
        names = ["", *map(str.capitalize, invented_words(words, self.landmarks))]
        wanted, *others = words.sample(_KINDS, max(2, min(len(_KINDS), self.landmarks // 3)))
        kinds = (f"{names[v]} is a {wanted if v in goals else words.choice(others)}." for v in sorted(routes))
        streets = (words.choice(_STREETS).format(names[a], names[b], m) for a, b, m in words.shuffled(links))
        keys = [name.lower() for name in names]
        return Draft(
            question=(
                f"A town has these landmarks. {spaced(kinds)}\n\nEvery street can be walked both ways. "
                f"{spaced(streets)}\n\nYou are at {names[start]}. What is the shortest way, in metres, to any "
                f"{wanted}? Answer with the landmarks along it in order, from {names[start]} to the {wanted}."
            ),
            identity=identity,
            answer=listed(names[stop] for stop in route),
            verifier=ShortestPathChecker(
                [(keys[a], keys[b], m) for a, b, m in links], True, keys[start], [keys[goal] for goal in goals], length
            ),
            measure=self.streets,
            worked_steps=[f"The shortest way to {names[stop]} is {routes[stop][0]} m." for stop in route[1:]],
        )
