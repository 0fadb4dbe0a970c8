"""Solvers that see the prompt's text and nothing else. None shares code or method with a generator."""

import ast
import operator
import re
from collections import deque
from fractions import Fraction
from itertools import permutations, product

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def integers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def only(solutions):
    [solution] = solutions
    return solution


def lines(rows):
    return "\n".join(" ".join(map(str, row)) for row in rows)


def value_of(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    if isinstance(node, ast.UnaryOp):
        return -value_of(node.operand)
    return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))


def arithmetic(prompt):
    return str(value_of(ast.parse(re.search(r"What is (.*)\?", prompt)[1], mode="eval").body))


def random_calculation(prompt):
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", prompt.split("$$")[1])
    text = text.replace("\\times", "*").replace("\\div", "/").replace("^", "**")
    return str(value_of(ast.parse(text, mode="eval").body))


def order_statistic(prompt):
    rank, listing = re.search(r"the (?:(\d+)\w\w )?largest number: (.*)\?", prompt).groups()
    numbers = integers(listing)
    return str(only(n for n in numbers if sum(other >= n for other in numbers) == int(rank or 1)))


def countdown(prompt):
    target, *numbers = integers(prompt.splitlines()[0])

    def search(parts):
        if len(parts) == 1:
            return parts[0][1] if parts[0][0] == target else None
        for i, j in permutations(range(len(parts)), 2):
            (a, left), (b, right) = parts[i], parts[j]
            rest = [part for k, part in enumerate(parts) if k not in (i, j)]
            for sign, value in [("-", a - b), *([("/", a / b)] if b else []), ("+", a + b), ("*", a * b)]:
                if found := search([*rest, (value, f"({left} {sign} {right})")]):
                    return found
        return None

    return search([(Fraction(number), str(number)) for number in numbers])


def sat(prompt):
    count = int(re.search(r"x1 to x(\d+)", prompt)[1])
    clauses = [re.findall(r"(NOT )?x(\d+)", line) for line in re.findall(r"^\d+\. (.*)", prompt, re.M)]
    return next(
        " ".join(values)
        for values in product("TF", repeat=count)
        if all(any(values[int(n) - 1] == ("F" if no else "T") for no, n in clause) for clause in clauses)
    )


def holds(statement, roles):
    text = re.sub(r"(\w+) is a (\w+)", lambda claim: str(int(roles[claim[1]] == claim[2])), statement).lower()
    truths = {"1 and 1", "1 or 0", "0 or 1", "1 or 1", "0 if and only if 0", "1 if and only if 1"}
    truths |= {"if 0 then 0", "if 0 then 1", "if 1 then 1"}
    text = f"({text})"
    while "(" in text:
        text = re.sub(r"\(([^()]*)\)", lambda part: str(int(part[1] in truths)), text)
    return text == "1"


def knights_knaves(prompt):
    said = dict(re.findall(r'^(\w+) says: "(.*)\."$', prompt, re.M))
    worlds = (dict(zip(said, roles, strict=True)) for roles in product(("knight", "knave"), repeat=len(said)))
    roles = only(w for w in worlds if all(holds(text, w) == (w[name] == "knight") for name, text in said.items()))
    return ", ".join(f"{name}: {role}" for name, role in roles.items())


ZEBRA_PHRASES = [
    ("does not live in", operator.ne),
    ("lives in", operator.eq),
    ("directly left of", lambda a, b: b - a == 1),
    ("somewhere left of", operator.lt),
    ("next to", lambda a, b: b in (a - 1, a + 1)),
    ("one house stands between", lambda a, b: b in (a - 2, a + 2)),
    (" is not ", operator.ne),
    (" is ", operator.eq),
]


def zebra_puzzle(prompt):
    order = re.search(r"separated by spaces: (.*)\.", prompt)[1].split(", ")
    columns = [re.search(rf"^{name}: (.*)", prompt, re.M)[1].split(", ") for name in order]
    known = {value for column in columns for value in column}
    clues = [
        (
            next(test for phrase, test in ZEBRA_PHRASES if phrase in text),
            *[word for word in re.findall(r"\w+", text) if word in known or word.isdigit()],
        )
        for text in re.findall(r"^\d+\. (.*)", prompt, re.M)
    ]
    return columns, clues


def zebra_solutions(columns, clues):
    houses = range(1, len(columns[0]) + 1)
    placings = [{str(house): house for house in houses}]
    for column in columns:
        grown = (old | dict(zip(column, order, strict=True)) for old in placings for order in permutations(houses))
        placings = [at for at in grown if all(test(at[a], at[b]) for test, a, b in clues if a in at and b in at)]
    return placings


def zebra(prompt):
    columns, clues = zebra_puzzle(prompt)
    at = only(zebra_solutions(columns, clues))
    return lines(zip(*(sorted(column, key=at.get) for column in columns), strict=True))


def latin_square(prompt):
    rows = [line.split() for line in re.findall(r"^[\d_][\d_ ]+$", prompt, re.M)]
    grid = {(r, c): int(cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "_"}
    box = re.search(r"(\d) rows high and (\d) columns wide", prompt)
    high, wide = (int(box[1]), int(box[2])) if box else (1, 1)
    signs = [[n - 1 for n in integers(line)] for line in re.findall(r"^r\d+c\d+ < .*", prompt, re.M)]
    cells = list(product(range(len(rows)), repeat=2))
    peers = {
        (r, c): [(y, x) for y, x in cells if y == r or x == c or (y // high, x // wide) == (r // high, c // wide)]
        for r, c in cells
    }

    def options(cell):
        return set(range(1, len(rows) + 1)) - {grid.get(peer) for peer in peers[cell]}

    def solutions():
        if any(grid.get((a, b), 1) >= grid.get((c, d), len(rows)) for a, b, c, d in signs):
            return
        if not (blanks := [cell for cell in cells if cell not in grid]):
            yield lines([grid[r, c] for c in range(len(rows))] for r in range(len(rows)))
            return
        cell = min(blanks, key=lambda cell: len(options(cell)))
        for digit in options(cell):
            grid[cell] = digit
            yield from solutions()
            del grid[cell]

    return only(solutions())


def graph_coloring(prompt):
    vertices, colors = map(int, re.findall(r"1 to (\d+)", prompt))
    edges = [integers(edge) for edge in re.findall(r"\d+-\d+", prompt)]
    colorings = [()]
    for vertex in range(1, vertices + 1):
        earlier = [min(edge) for edge in edges if max(edge) == vertex]
        colorings = [
            (*old, c) for old in colorings for c in range(1, colors + 1) if all(old[v - 1] != c for v in earlier)
        ]
    return lines([colorings[-1]])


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


def maze(prompt):
    cells = board(prompt)
    return ", ".join(route(cells, only(find(cells, "S")), lambda cell: cells[cell] == "G"))


def sokoban(prompt):
    cells = board(prompt)
    targets = find(cells, "TQO")

    def after(state, move):
        player, boxes = moved(state[0], move), state[1]
        if player not in boxes:
            return cells[player] != "#" and (player, boxes)
        beyond = moved(player, move)
        return cells[beyond] != "#" and beyond not in boxes and (player, boxes - {player} | {beyond})

    return " ".join(breadth_first((only(find(cells, "PQ")), find(cells, "BO")), after, lambda s: s[1] == targets))


SOLVERS = {
    "rlvr/Arithmetic-v0": arithmetic,
    "rlvr/Countdown-v0": countdown,
    "rlvr/Futoshiki-v0": latin_square,
    "rlvr/GraphColoring-v0": graph_coloring,
    "rlvr/KnightsKnaves-v0": knights_knaves,
    "rlvr/Maze-v0": maze,
    "rlvr/OrderStatistic-v0": order_statistic,
    "rlvr/RandomCalculation-v0": random_calculation,
    "rlvr/SAT-v0": sat,
    "rlvr/Sokoban-v0": sokoban,
    "rlvr/Sudoku-v0": latin_square,
    "rlvr/Zebra-v0": zebra,
}
