"""Solve the vision envs from the prompt and the pixels, with nothing from the generators."""

import re
from math import dist

import numpy as np

HUES = {
    "red": (255, 0, 0),
    "green": (0, 160, 0),
    "blue": (0, 0, 255),
    "yellow": (255, 255, 0),
    "purple": (160, 32, 240),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
}
STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def hue(pixel):
    return min(HUES, key=lambda name: dist(HUES[name], pixel.tolist()))


def runs(flags):
    """The start and end of each run of true values."""
    return np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]]))).reshape(-1, 2).tolist()


def maze(text, image):
    start, goal = re.search(r"from the cell with the (\w+) circle to the cell with the (\w+) square", text).groups()
    in_cell = (image != image[0, 0]).any(-1)
    rows, columns = ([sum(run) // 2 for run in runs(in_cell.any(axis))] for axis in (1, 0))
    cells = {(r, c): hue(image[y, x]) for r, y in enumerate(rows) for c, x in enumerate(columns)}
    paths = {cell: [] for cell in cells if cells[cell] == start}
    queue = list(paths)
    for row, column in queue:
        if cells[row, column] == goal:
            return ", ".join(paths[row, column])
        for move, (down, right) in STEPS.items():
            if cells.get(near := (row + down, column + right), "black") != "black" and near not in paths:
                paths[near] = [*paths[row, column], move]
                queue.append(near)
    raise AssertionError("the picture shows no way to the goal")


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


SOLVERS = {"rlvr/VisualMaze-v0": maze, "rlvr/ShapeGrounding-v0": grounding}
