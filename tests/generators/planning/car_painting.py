import re
from itertools import groupby

from rlvr_verifiers.rules.planning.car_painting import CarPaintingChecker
from tests.generators.reading import commas, grab
from tests.generators.solving import Replies, solves


@solves("CarPainting", levels=(0, 1, 2))
def car_painting(prompt):
    colors, reach = re.findall(r"\d+ ([a-z]+)", prompt.split("\n\n")[1]), int(grab(r"more than (\d+)", prompt))
    orders = [()]
    for place in range(len(colors)):
        window = [car for car in range(len(colors)) if abs(car - place) <= reach]
        orders = [(*order, car) for order in orders for car in window if car not in order]
    return commas(car + 1 for car in min(orders, key=lambda order: len(list(groupby(order, colors.__getitem__)))))


REPLIES = [
    Replies(
        CarPaintingChecker([0, 1, 0, 1], 1, 1),
        accepted=["1 3 2 4"],
        rejected={"1 2 3 4": "fewer", "3 1 2 4": "moves by 2", "1 3 2": "all 4"},
    )
]
