import re
from math import dist

from rlvr_verifiers.rules.vision.shapes import ShapeGroundingChecker
from tests.generators.solving import ANY_LEVEL, Replies, solves
from tests.generators.vision.shared import hue, runs


def shapes_in(image):
    """Each as its words and its box. A shape is a stack of runs of ink that touch."""
    ink, boxes, above = (image < 255).any(-1), [], []
    for y, line in enumerate(ink):
        here = []
        for left, right in runs(line):
            box = next((box for box in above if box[0] < right and left < box[2]), None)
            if box is None:
                boxes.append(box := [left, y, right, y])
            box[0], box[2], box[3] = min(box[0], left), max(box[2], right), y + 1
            here.append(box)
        above = here
    shapes = []
    for left, top, right, bottom in boxes:
        patch = ink[top:bottom, left:right]
        if patch[-1].all():
            kind = "square" if patch[0].all() else "triangle"
        else:
            kind = "circle" if patch.mean() > 0.7 else "cross" if patch[0].mean() > 0.2 else "diamond"
        shapes.append(({hue(image[(top + bottom) // 2, (left + right) // 2]), kind}, [left, top, right, bottom]))
    return shapes


def center(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def lies(side, box, other, wholly):
    """By centers, or by edges: readers differ."""
    axis = side in ("above", "below")
    first, second = (box, other) if side in ("above", "to the left of") else (other, box)
    return first[2 + axis] <= second[axis] if wholly else center(first)[axis] < center(second)[axis]


@solves("ShapeGrounding", levels=ANY_LEVEL)
def grounding(text, image, wholly=False):
    shapes = shapes_in(image)
    first, color, kind = re.search(r"^(\w) is the (\w+) (\w+)\.$", text, re.MULTILINE).groups()
    [only] = [box for words, box in shapes if words == {color, kind}]
    named = {first: only}
    for name, phrase, previous in re.findall(r"^(\w) is the (.+) ([A-Z])\.$", text, re.MULTILINE):
        start, side = named[previous], re.search(r"to the \w+ of|above|below", phrase)
        group = [box for words, box in shapes if words & set(phrase.split()) and box != start]
        group = [box for box in group if not side or lies(side[0], box, start, wholly)]
        named[name] = (max if "farthest" in phrase else min)(group, key=lambda box: dist(center(box), center(start)))
    return str(named[re.search(r"bounding box of (\w) in", text)[1]])


REPLIES = [
    Replies(
        ShapeGroundingChecker((10, 20, 110, 70), 0.5),
        accepted=["[10, 20, 110, 70]"],
        rejected={
            "[10, 20, 59, 70]": "under 0.5",
            "[110, 70, 10, 20]": "right edge must be greater",
            "[10, 20, 110]": "four numbers",
            "not [10, 20, 110, 70]": "does not commit",
        },
    )
]
