"""The answer is the trips and stays that were booked."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from rlvr_verifiers.agents.base import ToolRules, read_state
from rlvr_verifiers.verdict import Wrong


class Trip(NamedTuple):
    origin: str
    destination: str
    day: int
    hour: int
    price: int


class Hotel(NamedTuple):
    city: str
    stars: int
    price: int


@dataclass(frozen=True)
class Itinerary(ToolRules):
    """`data` has the trips and the hotels by id. A booking is a trip's id, or a hotel's id, first day and nights."""

    kind = "itinerary"

    home: str
    nights: dict[str, int]
    earliest_hour: int
    fewest_stars: int
    budget: int
    meeting: tuple[str, int] | None
    """A city, and a day on whose night one must be there."""

    def validate(self) -> None:
        if not (self.nights and self.data.keys() >= {"trips", "hotels"}):
            raise ValueError("there must be cities to visit, trips and hotels")

    def check(self, answer: str) -> bool:
        bookings = read_state(answer, list[str | tuple[str, int, int]])
        try:
            trips = sorted((Trip(*self.data["trips"][b]) for b in bookings if isinstance(b, str)), key=lambda t: t.day)
            stays = [(Hotel(*self.data["hotels"][b[0]]), *b[1:]) for b in bookings if not isinstance(b, str)]
        except KeyError:
            raise Wrong("A booking has an unknown id.") from None
        where = self._route(trips)
        if any(trip.hour < self.earliest_hour for trip in trips):
            raise Wrong("A trip leaves too early in the day.")
        if any(not 0 < nights <= len(where) for _, _, nights in stays) or where != sorted(
            (day + night, hotel.city) for hotel, day, nights in stays for night in range(nights)
        ):
            raise Wrong("Each night away needs exactly one hotel, in the city where it is spent.")
        if any(hotel.stars < self.fewest_stars for hotel, _, _ in stays):
            raise Wrong("A hotel has too few stars.")
        if self.meeting and (self.meeting[1], self.meeting[0]) not in where:
            raise Wrong("The fixed night is not spent in its city.")
        if (cost := sum(trip.price for trip in trips) + sum(h.price * nights for h, _, nights in stays)) > self.budget:
            raise Wrong("The plan is over budget.", 0.5 * self.budget / cost)
        return True

    def _route(self, trips: list[Trip]) -> list[tuple[int, str]]:
        """The city of each night."""
        stops = [self.home, *(trip.destination for trip in trips)]
        if [trip.origin for trip in trips] != stops[:-1] or stops[-1] != self.home or not trips or trips[0].day != 1:
            raise Wrong("The trips must join up into one tour, which leaves home on day 1 and ends there.")
        if sorted(stops[1:-1]) != sorted(self.nights):
            raise Wrong("The tour must visit each city once.")
        if any(after.day - trip.day != self.nights[trip.destination] for trip, after in pairwise(trips)):
            raise Wrong("The number of nights in a city is wrong.")
        return [(day, trip.destination) for trip, after in pairwise(trips) for day in range(trip.day, after.day)]
