import re

from tests.generators.solving import ANY_LEVEL, solves
from tests.generators.vision.shared import hue, runs

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


@solves("VisualMaze", levels=ANY_LEVEL)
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
