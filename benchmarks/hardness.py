"""How hard a puzzle is, read from its prompt by the same rule for both suites. Higher is harder."""

import heapq
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import log2

Grid = list[list[int]]
Cell = tuple[int, int]


def digit_grid(prompt: str, size: int) -> Grid:
    rows = [re.findall(r"\d+|_", line) for line in prompt.splitlines() if re.fullmatch(r"[\d_<> ]+", line)]
    return [[0 if cell == "_" else int(cell) for cell in row] for row in rows if len(row) == size]


def open_bits(grid: Grid, boxes: bool, signs: list[tuple[Cell, Cell]]) -> float:
    """log2 of the candidates left in the blanks, after the givens and each sign have been applied."""
    cells = [(row, column) for row in range(len(grid)) for column in range(len(grid))]

    def related(one: Cell, other: Cell) -> bool:
        same_box = boxes and (one[0] // 3, one[1] // 3) == (other[0] // 3, other[1] // 3)
        return one[0] == other[0] or one[1] == other[1] or same_box

    options = {
        (row, column): {grid[row][column]}
        if grid[row][column]
        else set(range(1, len(grid) + 1)) - {grid[r][c] for r, c in cells if related((row, column), (r, c))}
        for row, column in cells
    }
    for _ in grid:
        for smaller, larger in signs:
            options[smaller] = {digit for digit in options[smaller] if digit < max(options[larger])}
            options[larger] = {digit for digit in options[larger] if digit > min(options[smaller])}
    return sum(log2(len(left)) for left in options.values())


def relative_clues(prompt: str) -> float:
    """Zebra clues that only relate two positions. The others give an entry or a pairing outright."""
    clues = re.findall(r"^\d+\. .*", prompt, re.MULTILINE)
    return sum(bool(re.search(r"\b(left|right|next to|between)\b", clue)) for clue in clues)


def countdown_rarity(numbers: list[int], target: int) -> float:
    """Bits needed to pick a solution out of all expressions: log2(expressions / solutions)."""

    def splits(group: tuple[int, ...]) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
        parts = [part for size in range(1, len(group)) for part in combinations(group, size) if group[0] in part]
        return [(part, tuple(index for index in group if index not in part)) for part in parts]

    @cache
    def values(group: tuple[int, ...]) -> Counter[Fraction]:
        found = Counter([Fraction(numbers[group[0]])] if len(group) == 1 else [])
        for left, right in splits(group):
            for a, ways in values(left).items():
                for b, more in values(right).items():
                    for value in (a + b, a * b, a - b, b - a, *([a / b] if b else []), *([b / a] if a else [])):
                        found[value] += ways * more
        return found

    everything = values(tuple(range(len(numbers))))
    return log2(everything.total() / everything[Fraction(target)])


def fewest_moves(prompt: str, wall: str, player: str, box: str, target: str) -> float:
    """The length of a shortest Sokoban plan, by A*."""
    rows = [line.split() for line in prompt.splitlines() if line.startswith(f"{wall} ") and len(line.split()) == 8]
    cells = "".join(symbol for row in rows for symbol in row)

    def find(symbols: str) -> frozenset[int]:
        return frozenset(cell for cell, symbol in enumerate(cells) if symbol in symbols)

    walls, targets, steps = find(wall), find(target), (-8, 8, -1, 1)
    pushes = dict.fromkeys(targets, 0)  # From each cell to the nearest target. Dead cells are missing.
    queue = list(targets)
    for cell in queue:
        for step in steps:
            if not {cell + step, cell + 2 * step} & walls and cell + step not in pushes:
                pushes[cell + step] = pushes[cell] + 1
                queue.append(cell + step)
    frontier, done = [(0, 0, min(find(player)), tuple(sorted(find(box))))], set()
    while True:
        _, moves, here, boxes = heapq.heappop(frontier)
        if targets.issuperset(boxes):
            return moves
        if (here, boxes) in done:
            continue
        done.add((here, boxes))
        for step in steps:
            there, moved = here + step, boxes
            if there in boxes:
                if there + step not in pushes or there + step in boxes:
                    continue
                moved = tuple(sorted(cell + step * (cell == there) for cell in boxes))
            if there not in walls and (there, moved) not in done:
                heapq.heappush(frontier, (moves + 1 + sum(pushes[cell] for cell in moved), moves + 1, there, moved))
