"""Each one searches blindly, or tries everything."""

import re
from functools import cache
from itertools import combinations, groupby, pairwise, permutations, product

from tests.generators.solvers.shared import ANY_LEVEL, cells_of, commas, grab, grid_in, ints, items, shortest, solves


def positions(prompt):
    return [prompt.split(f"{name}:\n")[1].split("\n\n")[0] for name in ("Start", "Goal")]


@solves("SlidingPuzzle", levels=(0, 1))
@solves("ShiftPuzzle", "Twiddle", levels=(0,))
def tiles(prompt):
    start, goal = map(cells_of, positions(prompt))
    cells, span = list(start), range(1, max(start)[0] + 1)

    def rings(board):
        """Each move passes tiles on round a ring of cells."""
        if "_" in board.values():
            r, c = gap = next(cell for cell in board if board[cell] == "_")
            ways = {"up": (r - 1, c), "down": (r + 1, c), "left": (r, c - 1), "right": (r, c + 1)}
            return [(way, [gap, other]) for way, other in ways.items() if other in board]
        if "quarter turn" in prompt:
            return [((r, c), [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c)]) for r, c in product(span[:-1], repeat=2)]
        rows = [(f"{way}{n}", [(n, m) for m in span][::step]) for n in span for way, step in (("R", 1), ("L", -1))]
        return rows + [
            (f"{way}{n}", [(m, n) for m in span][::step]) for n in span for way, step in (("D", 1), ("U", -1))
        ]

    def moves_from(state):
        board = dict(zip(cells, state, strict=True))
        for move, ring in rings(board):
            yield move, tuple((board | {to: board[at] for at, to in pairwise([*ring, ring[0]])}).values())

    return commas(shortest(tuple(start.values()), moves_from, tuple(goal.values()).__eq__))


@solves("StackPermutation", levels=ANY_LEVEL)
def stack_permutation(prompt):
    queue, plan, pushed = ints(grab("Queue: (.*)", prompt)), [], 0
    for number in ints(grab("output: (.*)", prompt)):
        more = max(0, queue.index(number) + 1 - pushed)
        plan, pushed = plan + ["push"] * more + ["pop"], pushed + more
    return commas(plan)


@solves("CarPainting", levels=(0, 1, 2))
def car_painting(prompt):
    colors, reach = re.findall(r"\d+ ([a-z]+)", prompt.split("\n\n")[1]), int(grab(r"more than (\d+)", prompt))
    orders = [()]
    for place in range(len(colors)):
        window = [car for car in range(len(colors)) if abs(car - place) <= reach]
        orders = [(*order, car) for order in orders for car in window if car not in order]
    return commas(car + 1 for car in min(orders, key=lambda order: len(list(groupby(order, colors.__getitem__)))))


@solves("HamiltonianPath", "HamiltonianCycle", levels=(0, 1, 2, 3, 5))
def hamiltonian(prompt):
    vertices = range(1, int(grab(r"1 to (\d+)", prompt)) + 1)
    edges = {frozenset(map(int, pair)) for pair in re.findall(r"(\d+)-(\d+)", prompt)}

    def paths(path):
        if len(path) == len(vertices) and ("cycle" not in prompt or {path[0], path[-1]} in edges):
            yield path
        for vertex in vertices:
            if vertex not in path and (not path or {path[-1], vertex} in edges):
                yield from paths([*path, vertex])

    return " -> ".join(map(str, next(paths([]))))


def bellman_ford(links, start, goals):
    best, changed = {start: (0, [start])}, True
    while changed:
        changed = False
        for one, other, cost in links:
            if one in best and best[one][0] + cost < best.get(other, (10**9,))[0]:
                best[other], changed = (best[one][0] + cost, [*best[one][1], other]), True
    return commas(min(best[goal] for goal in goals)[1])


@solves("ShortestPath", levels=ANY_LEVEL)
def shortest_path(prompt):
    start, end = ints(prompt.splitlines()[0])
    return bellman_ford([ints(edge) for edge in grab("Edges: (.*)", prompt).split(", ")], start, [end])


@solves("CityNavigation", levels=ANY_LEVEL)
def city_navigation(prompt):
    links = []
    for sentence in prompt.split("\n\n")[1].split(". ")[1:]:
        one, other = [name for name in re.findall(r"[A-Z][a-z]+", sentence) if name != "From"]
        links += [(one, other, *ints(sentence)), (other, one, *ints(sentence))]
    goals = re.findall(rf"(\w+) is a {grab('to any ([a-z]+)', prompt)}", prompt)
    return bellman_ford(links, grab(r"You are at (\w+)", prompt), goals)


@solves("Knapsack")
def knapsack(prompt):
    things, room = dict(enumerate(map(ints, items(prompt)), 1)), int(grab(r"at most (\d+)", prompt))
    choices = (some for count in things for some in combinations(things, count))
    light = (some for some in choices if sum(things[n][0] for n in some) <= room)
    return commas(max(light, key=lambda some: sum(things[n][1] for n in some)))


@solves("Hanoi")
def hanoi(prompt):
    start, goal = (tuple(tuple(ints(line)) for line in block.splitlines()) for block in positions(prompt))

    def moves_from(pegs):
        for one, other in permutations(range(3), 2):
            if pegs[one] and (not pegs[other] or pegs[other][-1] > pegs[one][-1]):
                moved = {one: pegs[one][:-1], other: (*pegs[other], pegs[one][-1])}
                yield f"{'ABC'[one]} -> {'ABC'[other]}", tuple(moved.get(n, pegs[n]) for n in range(3))

    return commas(shortest(start, moves_from, goal.__eq__))


@solves("Blocksworld", levels=(0, 1, 2))
def blocksworld(prompt):
    start, goal = (frozenset(block.replace(" ", "").splitlines()) for block in positions(prompt))

    def moves_from(stacks):
        for one, other in permutations([*sorted(stacks), ""], 2):
            if one:
                yield (
                    f"{one[-1]} on {other[-1:] or 'the table'}",
                    (stacks - {one, other} | {one[:-1], other + one[-1]}) - {""},
                )

    return commas(shortest(start, moves_from, goal.__eq__))


@solves("MeetingSchedule", levels=ANY_LEVEL)
def meeting_schedule(prompt):
    def minutes(text):
        return [60 * int(hour) + int(minute) for hour, minute in re.findall(r"(\d\d):(\d\d)", text)]

    free = set(range(*minutes(prompt.splitlines()[0])))
    for line in prompt.split("\n\n")[1].splitlines():
        times, amount = minutes(line), sum(map(int, re.findall(r"(\d+) minutes", line)))
        shift = amount * (("behind" in line) - ("ahead" in line))
        for start, end in zip(times[::2], times[1::2], strict=True):
            if "skip" not in line or end - start > amount:
                free -= set(range(start + shift, end + shift + amount * ("stays busy" in line)))
    lengths = {start: next(n for n in range(601) if start + n not in free) for start in free}
    longest = max(lengths.values())
    return f"{longest}: " + commas(f"{at // 60}:{at % 60:02}" for at in free if lengths[at] == longest)


def move_values(prompt):
    """By plain minimax, the result of each move."""
    cells, length, mover = grid_in(prompt), int(grab(r"have (\d+) marks", prompt)), grab(r"It is (.)'s", prompt)
    ways = ((0, 1), (1, 0), (1, 1), (1, -1))
    lines = [{(r + n * down, c + n * right) for n in range(length)} for r, c in cells for down, right in ways]
    free, own, other = (frozenset(at for at in cells if cells[at] == mark) for mark in (".", mover, "XO"[mover == "X"]))
    assert len(other) - len(own) == (mover == "O") and not any(line <= own or line <= other for line in lines)
    lines = [line for line in lines if line <= own | free or line <= other | free]

    @cache
    def value(own, other):
        """For the side that has just moved."""
        if any(line <= own for line in lines):
            return 1
        return -max((value(other | {cell}, own) for cell in free - own - other), default=0)

    return {cell: value(own | {cell}, other) for cell in sorted(free)}


@solves("TicTacToe", levels=(0, 1, 4, 5))
def tic_tac_toe(prompt):
    values = move_values(prompt)
    return "row {}, column {}".format(*max(reversed(values), key=values.get))


def chess_board(prompt):
    import chess

    board = chess.Board(None)
    for side, color in (("White", chess.WHITE), ("Black", chess.BLACK)):
        for entry in grab(f"^{side}: (.*)", prompt).split(", "):
            board.set_piece_at(
                chess.parse_square(entry[1:]), chess.Piece(chess.PIECE_SYMBOLS.index(entry[0].lower()), color)
            )
    assert board.is_valid(), (board.status(), prompt)
    assert str(board) == "\n".join(line[2:] for line in prompt.split("\n\n")[1].splitlines()[:8])
    return board


@solves("MateInOne", levels=ANY_LEVEL)
def mate_in_one(prompt):
    board = chess_board(prompt)
    return next(move for move in map(board.san, board.legal_moves) if move.endswith("#"))
