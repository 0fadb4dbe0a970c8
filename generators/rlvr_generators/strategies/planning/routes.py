"""Cheap ways to find a short route, for ShortestPath and CityNavigation."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from rlvr_generators.planning.routes import Link, both_ways, shortest_routes
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.greedy import Choose, greedy_rules
from rlvr_generators.strategies.omission import omissions
from rlvr_generators.strategies.planning.portions import portions, without
from rlvr_generators.wording import listed


class Trip(NamedTuple):
    links: Sequence[Link]
    two_way: bool
    start: int
    goals: Sequence[int]
    names: Sequence[object]
    """What the prompt calls each vertex."""

    def usable(self) -> Sequence[Link]:
        return both_ways(self.links) if self.two_way else self.links


def _shortest(trip: Trip) -> str | None:
    for end, (_, route) in shortest_routes(trip.usable(), [trip.start]).items():
        if end in trip.goals:
            return listed(trip.names[stop] for stop in route)
    return None


def _repriced(price: Callable[[int, Rng], int], trip: Trip, rng: Rng) -> str | None:
    return _shortest(trip._replace(links=[(one, other, price(length, rng)) for one, other, length in trip.links]))


def _ignoring(trip: Trip, kind: str, rng: Rng) -> str | None:
    if kind == "the longest third of the links":
        return _shortest(trip._replace(links=without("the last third", sorted(trip.links, key=itemgetter(2)), rng)))
    return _shortest(
        trip._replace(
            links=without(kind, trip.links, rng), two_way=trip.two_way != (kind == "which ways the links run")
        )
    )


def _one_goal(merit: Callable[[Trip, int], float], trip: Trip, rng: Rng) -> str | None:
    return _shortest(trip._replace(goals=[max(rng.shuffled(trip.goals), key=partial(merit, trip))]))


def _links_at(trip: Trip, vertex: int) -> list[int]:
    return [length for one, other, length in trip.links if vertex in (one, other)]


def _fewest_links_away(trip: Trip, rng: Rng) -> str | None:
    fewest = shortest_routes([(one, other, 1) for one, other, _ in trip.usable()], [trip.start])
    return _one_goal(lambda _, goal: -fewest[goal][0], trip, rng)


def _walk(backwards: bool, trip: Trip, choose: Choose) -> str | None:
    """Takes one link at a time to a new vertex, from which a goal is at most one link further than before."""
    links, route, ends = trip.usable(), [trip.start], trip.goals
    if backwards:
        links = [(other, one, length) for one, other, length in links]
        route, ends = [choose(dict.fromkeys(trip.goals, ()))], [trip.start]
    to_go = shortest_routes([(other, one, 1) for one, other, _ in links], ends)
    leaving: dict[int, dict[int, int]] = defaultdict(dict)
    for one, other, length in links:
        if other in to_go:
            leaving[one][other] = length
    while route[-1] not in ends:
        options = {}
        for stop, length in leaving[route[-1]].items():
            if stop not in route and to_go[stop][0] <= to_go[route[-1]][0] + 1:
                onward = min((more for after, more in leaving[stop].items() if after not in route), default=0)
                options[stop] = -length, -length - (0 if stop in ends else onward), -8 * to_go[stop][0]
        if not options:
            return None
        route.append(choose(options))
    return listed(trip.names[stop] for stop in (route[::-1] if backwards else route))


_FEATURES = ("saving on the next link", "saving on the next two links", "progress in links")
_PRICES: dict[str, Callable[[int, Rng], int]] = {
    "ignore the lengths": lambda _, rng: 1_000 + rng.below(10),
    "the shortest of the routes with the fewest links": lambda length, _: 10**6 + length,
    "avoid long links": lambda length, _: length**4,
}
STRATEGIES = [
    *omissions(_ignoring, "which ways the links run", "the longest third of the links", *portions("links")),
    *(
        Strategy(name, "omission" if name.startswith("ignore") else "greedy", partial(_repriced, price))
        for name, price in _PRICES.items()
    ),
    *greedy_rules(partial(_walk, False), *_FEATURES),
    *(
        Strategy(f"{rule.name}, from the goal", "greedy", rule.play)
        for rule in greedy_rules(partial(_walk, True), *_FEATURES)
    ),
]
_GOAL_MERITS: dict[str, Callable[[Trip, int], float]] = {
    "whose longest link is shortest": lambda trip, goal: -max(_links_at(trip, goal)),
    "with the shortest link": lambda trip, goal: -min(_links_at(trip, goal)),
    "with the longest link": lambda trip, goal: max(_links_at(trip, goal)),
    "with the most links": lambda trip, goal: len(_links_at(trip, goal)),
}
ONE_GOAL = [
    Strategy("head for the goal that is the fewest links away", "greedy", _fewest_links_away),
    Strategy("ignore all the goals but one", "omission", partial(_one_goal, lambda trip, goal: 0)),
    *(
        Strategy(f"head for the goal {name}", "surface", partial(_one_goal, merit))
        for name, merit in _GOAL_MERITS.items()
    ),
]
