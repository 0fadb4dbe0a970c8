import re

from tests.generators.planning.shared import bellman_ford
from tests.generators.reading import grab, ints
from tests.generators.solving import ANY_LEVEL, solves


@solves("CityNavigation", levels=ANY_LEVEL)
def city_navigation(prompt):
    links = []
    for sentence in prompt.split("\n\n")[1].split(". ")[1:]:
        one, other = [name for name in re.findall(r"[A-Z][a-z]+", sentence) if name != "From"]
        links += [(one, other, *ints(sentence)), (other, one, *ints(sentence))]
    goals = re.findall(rf"(\w+) is a {grab('to any ([a-z]+)', prompt)}", prompt)
    return bellman_ford(links, grab(r"You are at (\w+)", prompt), goals)
