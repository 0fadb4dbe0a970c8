"""The player of TravelPlan. It prices every order of the cities before it books the cheapest."""

import json
from collections.abc import Iterator
from itertools import accumulate, permutations
from operator import itemgetter
from typing import Any, NamedTuple

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_verifiers.agents.itinerary import Itinerary

Offer = dict[str, Any]


class _Leg(NamedTuple):
    origin: str
    destination: str
    day: int


def plan_tour(rules: Itinerary) -> ToolPlayer:
    """Of the `rules`, it reads only the limits that the prompt states. Offers come from the searches."""
    hotels: dict[str, Offer] = {}
    learnt = "To keep within the budget, I compare the offers before I book any."
    for city in rules.nights:
        shown = yield f"{learnt} I need the hotels of {city}.", "search_hotels", {"city": city}
        good_enough = [hotel for hotel in json.loads(shown) if hotel["stars"] >= rules.fewest_stars]
        hotel = hotels[city] = min(good_enough, key=itemgetter("price"))
        learnt = f"The cheapest with {rules.fewest_stars} stars or more is {hotel['hotel_id']}, at {hotel['price']}."

    tours = list(_tours(rules))
    trips: dict[_Leg, Offer] = {}
    for origin, day in dict.fromkeys((leg.origin, leg.day) for tour in tours for leg in tour):
        reasoning = f"{learnt} A tour could leave {origin} on day {day}, so I need those trips."
        shown = yield reasoning, "search_trips", {"origin": origin, "day": day}
        cheapest: dict[str, Offer] = {}
        for trip in sorted(json.loads(shown), key=itemgetter("price")):
            if int(trip["leaves"][:2]) >= rules.earliest_hour:
                cheapest.setdefault(trip["to"], trip)
        trips |= {_Leg(origin, city, day): trip for city, trip in cheapest.items()}
        offers = ", ".join(f"{trip['trip_id']} to {city} at {trip['price']}" for city, trip in cheapest.items())
        learnt = f"The cheapest that leave at {rules.earliest_hour}:00 or later: {offers or 'none'}."

    fares = {tour: [trips[leg]["price"] for leg in tour] for tour in tours if all(leg in trips for leg in tour)}
    best = min(fares, key=lambda tour: sum(fares[tour]))
    lodging = sum(hotels[city]["price"] * nights for city, nights in rules.nights.items())
    stays = " + ".join(f"{nights} * {hotels[city]['price']}" for city, nights in rules.nights.items())
    lines = [
        learnt,
        "These orders keep to the rules and have a trip for each leg:",
        *(f"{_cities(tour)}: {' + '.join(map(str, prices))} = {sum(prices)}" for tour, prices in fares.items()),
        f"The cheapest is {_cities(best)}. The hotels cost {stays} = {lodging}.",
        f"In all that is {sum(fares[best]) + lodging}, within the budget of {rules.budget}.",
    ]
    for leg in best:
        key = trips[leg]["trip_id"]
        lines.append(f"From {leg.origin} to {leg.destination} on day {leg.day}, the trip that I chose is {key}.")
        yield "\n".join(lines), "book_trip", {"trip_id": key}
        lines = []
    for _, city, day in best[:-1]:
        key, nights = hotels[city]["hotel_id"], rules.nights[city]
        reasoning = f"The tour reaches {city} on day {day} and leaves on day {day + nights}. Its hotel is {key}."
        yield reasoning, "book_hotel", {"hotel_id": key, "first_day": day, "nights": nights}
    yield f"All {len(best)} trips are booked, and each night away has its hotel.", "submit", {}


def _tours(rules: Itinerary) -> Iterator[tuple[_Leg, ...]]:
    """The orders of the cities that spend the fixed night, if there is one, in its city."""
    for order in permutations(rules.nights):
        days = list(accumulate((rules.nights[city] for city in order), initial=1))
        if rules.meeting:
            place = order.index(rules.meeting[0])
            if not days[place] <= rules.meeting[1] < days[place + 1]:
                continue
        yield tuple(map(_Leg, [rules.home, *order], [*order, rules.home], days))


def _cities(tour: tuple[_Leg, ...]) -> str:
    return ", ".join(leg.destination for leg in tour[:-1])
