from itertools import combinations

from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker
from tests.generators.reading import commas, grab, ints, items
from tests.generators.solving import Replies, solves


@solves("Knapsack")
def knapsack(prompt):
    things, room = dict(enumerate(map(ints, items(prompt)), 1)), int(grab(r"at most (\d+)", prompt))
    choices = (some for count in things for some in combinations(things, count))
    light = (some for some in choices if sum(things[n][0] for n in some) <= room)
    return commas(max(light, key=lambda some: sum(things[n][1] for n in some)))


REPLIES = [
    Replies(
        KnapsackChecker([(2, 3), (2, 3), (3, 4), (1, 1)], 3, 4),
        accepted=["3", r"\{1, 4\}", "items 4 and 2"],
        rejected={"1 2": "over 3", "1": "worth more", "4 4": "twice", "5": "from 1 to 4"},
    )
]
