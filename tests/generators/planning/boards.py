"""Read a walled board, and walk on it."""

import re
from collections import deque

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def board(text):
    rows = [line.split() for line in text.splitlines() if re.fullmatch(r"\S( \S)+", line)]
    return {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}


def find(cells, symbols):
    return frozenset(cell for cell, symbol in cells.items() if symbol in symbols)


def moved(cell, move):
    return cell[0] + STEPS[move][0], cell[1] + STEPS[move][1]


def breadth_first(start, after, is_goal):
    queue, seen = deque([(start, [])]), {start}
    while True:
        state, moves = queue.popleft()
        if is_goal(state):
            return moves
        for move in STEPS:
            if (following := after(state, move)) and following not in seen:
                seen.add(following)
                queue.append((following, [*moves, move]))


def route(cells, start, is_goal):
    return breadth_first(start, lambda at, move: cells.get(moved(at, move), "#") != "#" and moved(at, move), is_goal)
