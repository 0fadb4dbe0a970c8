import json
import re
from itertools import permutations

from tests.generators.solving import solves


@solves("TravelPlan", levels=(0, 3, 6, 9), seeds=10)
def travel_plan(prompt, use):
    home, hour, stars = re.search(r"leaves (\w+) on.* at (\d+):00.* least (\d) stars", prompt).groups()
    nights = {city: int(count) for city, count in re.findall(r"(\w+) \((\d) night", prompt)}
    meeting, known, tours = re.search(r"after day (\d+) must be spent in (\w+)", prompt), {}, []
    for order in permutations(nights):
        here, day, trips, stays = home, 1, [], {}
        for city in (*order, home):
            if (here, day) not in known:
                known[here, day] = json.loads(use("search_trips", origin=here, day=day))
            fitting = [t for t in known[here, day] if t["to"] == city and int(t["leaves"][:2]) >= int(hour)]
            trips.append(min(fitting, key=lambda trip: trip["price"], default={"price": 10**6}))
            stays[city], here, day = range(day, day + nights.get(city, 0)), city, day + nights.get(city, 0)
        if not meeting or int(meeting[1]) in stays[meeting[2]]:
            tours.append((trips, stays))
    trips, stays = min(tours, key=lambda tour: sum(trip["price"] for trip in tour[0]))
    for trip in trips:
        use("book_trip", trip_id=trip["trip_id"])
    for city in nights:
        hotels = [hotel for hotel in json.loads(use("search_hotels", city=city)) if hotel["stars"] >= int(stars)]
        cheapest = min(hotels, key=lambda hotel: hotel["price"])["hotel_id"]
        use("book_hotel", hotel_id=cheapest, first_day=stays[city][0], nights=nights[city])
    use("submit")
