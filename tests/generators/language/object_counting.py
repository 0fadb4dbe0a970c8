import re

from tests.generators.solving import ANY_LEVEL, solves


@solves("ObjectCounting", levels=ANY_LEVEL)
def object_counting(prompt):
    members = {
        "animals": "donkeys ducks frogs goats horses parrots rabbits turtles",
        "fruits": "apples bananas cherries lemons mangoes peaches pears plums",
        "instruments": "banjos cellos flutes guitars harps pianos trumpets violins",
        "tools": "chisels drills hammers rakes saws screwdrivers shovels wrenches",
        "vehicles": "bicycles buses cars motorbikes scooters tractors trucks vans",
        "clothing": "coats dresses jackets scarves shirts skirts socks sweaters",
    }
    kinds, owner = re.search(r"How many (.*) does (\w+)", prompt).groups()
    wanted, count = " ".join(things for kind, things in members.items() if kind in kinds).split(), 0
    for name, verb, number, thing, receiver in re.findall(
        r"(\w+) (buys|sells|gives) (\d+) (\w+)(?: to (\w+))?", prompt
    ):
        count += (
            int(number) * (thing in wanted) * ((name == owner) * (1 if verb == "buys" else -1) + (receiver == owner))
        )
    return str(count)
