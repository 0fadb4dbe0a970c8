import re

from tests.generators.reading import grab, only
from tests.generators.solving import ANY_LEVEL, solves


@solves("SpatialRing", levels=ANY_LEVEL)
def spatial_ring(prompt):
    def offsets(text):
        return [int(n) * (-1 if back else 1) for n, back in re.findall(r"(\d+) places? (counter)?clock", text)]

    size, facts = int(grab(r"has (\d+)", prompt)), re.findall(r"The (\w+) is (.*?) from the (\w+)\.", prompt)
    places = {grab(r"start at the (\w+)", prompt): 0}
    while len(places) < size:
        for one, gap, other in facts:
            if other in places:
                places[one] = places[other] + sum(offsets(gap))
            elif one in places:
                places[other] = places[one] - sum(offsets(gap))
    walked = sum(offsets(grab("You walk (.*)", prompt)))
    return "the " + only(name for name, place in places.items() if (place - walked) % size == 0)
