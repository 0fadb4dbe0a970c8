"""A travel agent's desk."""

import json
from typing import Any

from rlvr_envs.core.demonstration import ToolPlayer
from rlvr_envs.core.tool_world import StateWorld
from rlvr_envs.core.tools.schema import tool
from rlvr_envs.worlds.agents.planned import PlannedWorld
from rlvr_envs.worlds.agents.players.travel import plan_tour
from rlvr_verifiers.agents.base import PlannedCall
from rlvr_verifiers.agents.itinerary import Hotel, Itinerary, Trip
from rlvr_verifiers.verdict import Wrong, quoted


class TravelPlanWorld(PlannedWorld[Itinerary], StateWorld[Itinerary]):
    def __init__(self, rules: Itinerary) -> None:
        super().__init__(rules)
        self.milestones = ["first trips seen", *(f"hotels of {city} seen" for city in rules.nights)]
        searches = {(trip[0], trip[2]) for trip in self.data["trips"].values()}
        self.max_turns = 8 + 4 * len(rules.nights) + len(searches)
        self._bookings: dict[tuple[str, int], str | tuple[str, int, int]] = {}

    def final_answer(self) -> str | None:
        return json.dumps(list(self._bookings.values())) if self._bookings else None

    def oracle(self) -> PlannedCall:
        return super().oracle() or ("submit", {})

    def demonstrate(self, prompt: str) -> ToolPlayer:
        return plan_tour(self.rules)

    @tool
    def search_trips(self, origin: str, day: int) -> list[dict[str, Any]]:
        """List the trips from a city on a day. Each arrives on the same day."""
        origin = self._city(origin)
        if (origin, day) == (self.rules.home, 1):
            self.reach("first trips seen")
        trips = ((key, Trip(*values)) for key, values in self.data["trips"].items())
        return [
            {"trip_id": key, "to": trip.destination, "leaves": f"{trip.hour:02}:00", "price": trip.price}
            for key, trip in trips
            if (trip.origin, trip.day) == (origin, day)
        ]

    @tool
    def search_hotels(self, city: str) -> list[dict[str, Any]]:
        """List a city's hotels, with the price of a night."""
        if (city := self._city(city)) in self.rules.nights:
            self.reach(f"hotels of {city} seen")
        hotels = ((key, Hotel(*values)) for key, values in self.data["hotels"].items())
        return [
            {"hotel_id": key, "stars": each.stars, "price": each.price} for key, each in hotels if each.city == city
        ]

    @tool
    def book_trip(self, trip_id: str) -> str:
        """Book a trip."""
        return self._book("trips", trip_id, trip_id)

    @tool
    def book_hotel(self, hotel_id: str, first_day: int, nights: int) -> str:
        """Book a stay.

        first_day: The day of arrival.
        """
        if not (0 < first_day < 100 and 0 < nights < 100):
            raise Wrong("first_day and nights must be from 1 to 99.")
        return self._book("hotels", hotel_id, (hotel_id, first_day, nights))

    @tool
    def cancel(self, booked_id: str) -> str:
        """Cancel a trip, or all stays at a hotel, at no cost.

        booked_id: The id of the trip or the hotel.
        """
        if len(kept := {key: each for key, each in self._bookings.items() if key[0] != booked_id}) == len(
            self._bookings
        ):
            raise Wrong(f"{quoted(booked_id)} is not booked.")
        self._bookings = kept
        return "Cancelled."

    def _book(self, kind: str, key: str, booking: str | tuple[str, int, int]) -> str:
        if key not in self.data[kind]:
            raise Wrong(f"None of the {kind} has the id {quoted(key)}.")
        if (slot := (key, 0 if isinstance(booking, str) else booking[1])) in self._bookings:
            raise Wrong("That is booked already; cancel it first.")
        self._bookings[slot] = booking
        return "Booked."

    def _city(self, name: str) -> str:
        cities = [self.rules.home, *self.rules.nights]
        if (name := name.strip().title()) not in cities:
            raise Wrong(f"There is no city {quoted(name)}; the cities are {', '.join(cities)}.")
        return name
