"""Book a tour."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise, permutations
from json import dumps
from math import factorial
from typing import Any, Self

from rlvr_generators.agents.tokens import Tokens
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.agents.base import PlannedCall
from rlvr_verifiers.agents.itinerary import Hotel, Itinerary, Trip

_Leg = tuple[str, str, int]
"""From, to and day."""


@dataclass(frozen=True)
class TravelPlan(Task):
    """Book a tour of several cities through tools, within limits of time, place and budget."""

    measure_name = "orders of the cities times offers for each booking"
    partial_credit = "up to half, for a plan whose only fault is its cost"

    cities: int = knob("cities to visit", low=1, high=6)
    offers: int = knob("trips on each route and day, and hotels in each city", low=2, high=6)
    slack: int = knob("how far the budget is above the cheapest plan, in percent", low=0, high=100)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(cities=1 + level // 2, offers=2 + level % 2, slack=9 - level)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            if draft := self._attempt(rng):
                return draft
        raise AssertionError

    def _attempt(self, rng: Rng) -> Draft | None:
        tokens, earliest, fewest = Tokens(rng), rng.between(8, 11), rng.between(2, 3)
        home, nights = tokens.name(), {tokens.name(): rng.between(1, 3) for _ in range(self.cities)}
        hotels = {
            tokens.id("H"): Hotel(city, stars := rng.between(1, 5), 15 * stars + rng.between(10, 70))
            for city in nights
            for _ in range(self.offers + 1)
        }
        trips = {
            tokens.id("T"): Trip(*leg, hour := rng.between(5, 20), rng.between(40, 300) - 25 * (hour < earliest))
            for leg in _possible_legs(home, nights)
            for _ in range(self.offers)
        }
        by_price = sorted((key for key in trips if trips[key].hour >= earliest), key=lambda key: -trips[key].price)
        best_trip = {trips[key][:3]: key for key in by_price}
        by_price = sorted((key for key in hotels if hotels[key].stars >= fewest), key=lambda key: -hotels[key].price)
        best_hotel = {hotels[key].city: key for key in by_price}
        tours = [legs for order in permutations(nights) if best_trip.keys() >= {*(legs := _legs(home, order, nights))}]
        if not tours or len(best_hotel) < self.cities:
            return None
        meeting = rng.choice(rng.choice(tours)[:-1])[1:] if self.cities > 2 else None
        tours = [legs for legs in tours if not meeting or any(_covers(leg, meeting, nights) for leg in legs[:-1])]
        tour = min(tours, key=lambda legs: sum(trips[best_trip[leg]].price for leg in legs))
        stays = [(best_hotel[city], day, nights[city]) for _, city, day in tour[:-1]]
        cost = sum(trips[best_trip[leg]].price for leg in tour) + sum(hotels[key].price * n for key, _, n in stays)
        budget = cost * (100 + self.slack) // 100
        plan: list[PlannedCall] = [("search_hotels", {"city": city}) for city in nights]
        for leg in tour:
            plan += [("search_trips", {"origin": leg[0], "day": leg[2]}), ("book_trip", {"trip_id": best_trip[leg]})]
        plan += [("book_hotel", dict(zip(("hotel_id", "first_day", "nights"), stay, strict=True))) for stay in stays]
        data: dict[str, Any] = {"trips": trips, "hotels": hotels}
        visits = ", ".join(f"{city} ({count} night{'s' * (count > 1)})" for city, count in nights.items())
        return Draft(
            question=f"Book a tour that leaves {home} on day 1, stays once in each of these cities, in any order, and "
            f"then returns: {visits}. Each trip must go straight to the next city of the tour, and leave at "
            f"{earliest}:00 or later. Each night away needs a hotel with at least {fewest} stars. "
            + (f"The night after day {meeting[1]} must be spent in {meeting[0]}. " if meeting else "")
            + f"All bookings together may cost at most {budget}.",
            identity=(data, nights),
            answer=dumps([*(best_trip[leg] for leg in tour), *stays]),
            verifier=Itinerary(data, plan, home, nights, earliest, fewest, budget, meeting),
            measure=factorial(self.cities) * self.offers,
        )


def _legs(home: str, order: Sequence[str], nights: dict[str, int]) -> list[_Leg]:
    days = accumulate((nights[city] for city in order), initial=1)
    return [(*ends, day) for ends, day in zip(pairwise([home, *order, home]), days, strict=True)]


def _possible_legs(home: str, nights: dict[str, int]) -> list[_Leg]:
    legs = {(home, city, 1) for city in nights}
    for size in range(1, len(nights) + 1):
        for seen in combinations(nights, size):
            day = 1 + sum(nights[city] for city in seen)
            legs |= {(a, b, day) for a in seen for b in [city for city in nights if city not in seen] or [home]}
    return sorted(legs)


def _covers(leg: _Leg, meeting: tuple[str, int], nights: dict[str, int]) -> bool:
    return leg[1] == meeting[0] and leg[2] <= meeting[1] < leg[2] + nights[leg[1]]
