"""Each one backtracks under the prompt's rules. Where one solution is promised, it finds them all."""

import re
from collections import Counter
from itertools import combinations, product
from math import prod

from tests.generators.prompt_solvers import only
from tests.generators.solvers.shared import (
    at_most_one,
    commas,
    different,
    fillings,
    grab,
    grid_in,
    group_of,
    ints,
    items,
    lines_of,
    near,
    pairs,
    shown,
    solves,
    total,
    when_full,
)


def marks(prompt, cells, can_mark=lambda cell: True):
    known = pairs("".join(re.findall(r"Every cell listed here.*", prompt)))
    return {cell: [1] if cell in known else [0, 1] if can_mark(cell) else [0] for cell in cells}


def marked(values):
    return commas(cell for cell in sorted(values) if values[cell])


def numbers(cells, choices):
    return {cell: list(choices) if entry == "_" else [int(entry)] for cell, entry in cells.items()}


def both(cells):
    return [line for lines in lines_of(cells) for line in lines]


def regions(cells):
    return [[cell for cell in cells if cells[cell] == label] for label in set(cells.values()) - {"#"}]


@solves("Binario")
def binario(prompt):
    cells = grid_in(prompt)
    rules = [(line, total(len(line) // 2)) for line in both(cells)]
    rules += [
        (line[n : n + 3], when_full(lambda v: len(set(v)) > 1)) for line in both(cells) for n in range(len(line) - 2)
    ]
    twins = [one + other for lines in lines_of(cells) for one, other in combinations(lines, 2)]
    rules += [(pair, when_full(lambda v: v[: len(v) // 2] != v[len(v) // 2 :])) for pair in twins]
    return shown(only(fillings(numbers(cells, (0, 1)), rules)))


@solves("MagicSquare")
def magic_square(prompt):
    cells, wanted = grid_in(prompt), int(grab(r"add up to (\d+)", prompt))
    size = max(cells)[0]
    lines = [*both(cells), [at for at in cells if at[0] == at[1]], [at for at in cells if sum(at) == size + 1]]
    rules = [(list(cells), different), *((line, when_full(lambda v: sum(v) == wanted)) for line in lines)]
    return shown(next(fillings(numbers(cells, ints(grab(r"used once: (.*?)\.", prompt))), rules)))


@solves("Survo")
def survo(prompt):
    cells, sums = grid_in(prompt), ints(prompt.split("\n\n")[2])
    rules = [(line, when_full(lambda v, n=n: sum(v) == n)) for line, n in zip(both(cells), sums, strict=True)]
    return shown(only(fillings(numbers(cells, range(1, len(cells) + 1)), [(list(cells), different), *rules])))


@solves("Hitori", levels=(0, 1, 2))
def hitori(prompt):
    cells = grid_in(prompt)
    rules = [([cell, other], at_most_one) for cell in cells for other in near(cell, cells)]
    rules += [
        (pair, when_full(any))
        for line in both(cells)
        for pair in combinations(line, 2)
        if len({*map(cells.get, pair)}) == 1
    ]

    def connected(values):
        white = {cell for cell in cells if not values[cell]}
        return group_of(min(white), white) == white

    return shown(only(filter(connected, fillings(marks(prompt, cells), rules))))


@solves("LightUp")
def light_up(prompt):
    cells, rules = grid_in(prompt), []
    for cell, entry in cells.items():
        if entry == ".":
            seen = [cell]
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                at = cell
                while cells.get(at := (at[0] + down, at[1] + right)) == ".":
                    seen.append(at)
            rules.append((seen, lambda v: any(x != 0 for x in v) and not (v[0] and 1 in v[1:])))
        elif entry != "#":
            rules.append((near(cell, cells), total(int(entry))))
    return marked(only(fillings(marks(prompt, cells, lambda cell: cells[cell] == "."), rules)))


@solves("Slant")
def slant(prompt):
    points = grid_in(prompt)
    ends = {
        (r, c): {"U": ((r + 1, c), (r, c + 1)), "D": ((r, c), (r + 1, c + 1))}
        for r, c in points
        if (r + 1, c + 1) in points
    }
    rules = []
    for point, entry in points.items():
        if entry != ".":
            ways = {cell: way for cell in ends for way in "UD" if point in ends[cell][way]}
            rules.append(
                (
                    list(ways),
                    lambda v, w=ways, n=entry: total(int(n))(
                        [x and int(x == y) for x, y in zip(v, w.values(), strict=True)]
                    ),
                )
            )

    def has_no_loop(values):
        edges = [ends[cell][way] for cell, way in values.items()]
        while leaves := {point for point, degree in Counter(p for edge in edges for p in edge).items() if degree == 1}:
            edges = [edge for edge in edges if leaves.isdisjoint(edge)]
        return not edges

    return shown(only(filter(has_no_loop, fillings(dict.fromkeys(ends, "UD"), rules))))


@solves("Campsite")
def campsite(prompt):
    cells, counts = grid_in(prompt), ints(prompt.split("\n\n")[2])
    trees = [cell for cell in cells if cells[cell] == "T"]
    rules = [(line, total(count)) for line, count in zip(both(cells), counts, strict=True)]
    rules += [([cell, other], at_most_one) for cell in cells for other in near(cell, cells, corners=True)]

    def pairs_off(values):
        tents = [cell for cell in cells if values[cell]]
        return len(tents) == len(trees) and any(
            fillings({tree: near(tree, tents) for tree in trees}, [(trees, different)])
        )

    options = marks(prompt, cells, lambda cell: cell not in trees and near(cell, trees))
    return marked(only(filter(pairs_off, fillings(options, rules))))


def empty_grid(prompt):
    height, width = ints(grab(r"(\d+ rows and \d+) columns", prompt))
    return list(product(range(1, height + 1), range(1, width + 1)))


@solves("Kakurasu")
def kakurasu(prompt):
    cells, sums = empty_grid(prompt), ints(prompt.split("\n\n")[1])

    def sums_to(wanted):
        return lambda v: (
            sum(n for n, x in enumerate(v, 1) if x) <= wanted <= sum(n for n, x in enumerate(v, 1) if x != 0)
        )

    return shown(only(fillings(marks(prompt, cells), list(zip(both(cells), map(sums_to, sums), strict=True)))))


@solves("Nonogram")
def nonogram(prompt):
    def fits(clue):
        pattern = re.compile("[0?]*" + "[0?]+".join(f"[1?]{{{n}}}" for n in ints(clue) if n) + "[0?]*")
        return lambda values: pattern.fullmatch("".join("?" if x is None else str(x) for x in values))

    cells, clues = empty_grid(prompt), re.findall(r"^(?:Row|Column) \d+: (.*)", prompt, re.MULTILINE)
    return shown(only(fillings(marks(prompt, cells), list(zip(both(cells), map(fits, clues), strict=True)))))


@solves("StarBattle")
def star_battle(prompt):
    cells = grid_in(prompt)
    rules = [(group, total(1)) for group in both(cells) + regions(cells)]
    rules += [([cell, other], at_most_one) for cell in cells for other in near(cell, cells, corners=True)]
    assert all(group_of(region[0], region) == set(region) for region in regions(cells))
    return marked(only(fillings(marks(prompt, cells, lambda cell: cells[cell] != "#"), rules)))


@solves("Norinori")
def norinori(prompt):
    cells = grid_in(prompt)
    rules = [([cell, *near(cell, cells)], lambda v: not v[0] or total(1)(v[1:])) for cell in cells]
    rules += [(region, total(2)) for region in regions(cells)]
    assert all(group_of(region[0], region) == set(region) for region in regions(cells))
    return shown(only(fillings(marks(prompt, cells, lambda cell: cells[cell] != "#"), rules)))


@solves("Skyscraper", "SumSkyscraper")
def skyscraper(prompt):
    cells, score = grid_in(prompt), sum if "sum of the heights" in prompt else len
    views = [line[::way] for lines in lines_of(cells) for way in (1, -1) for line in lines]

    def sees(clue):
        return when_full(lambda v: score([x for n, x in enumerate(v) if all(x > y for y in v[:n])]) == clue)

    rules = [(line, different) for line in both(cells)]
    rules += zip(views, map(sees, ints(prompt.split("\n\n")[2])), strict=True)
    return shown(only(fillings(numbers(cells, range(1, max(cells)[0] + 1)), rules)))


@solves("Calcudoku", levels=(0, 1, 2, 3, 4))
def calcudoku(prompt):
    cells = grid_in(prompt)
    results = {"sum": sum, "product": prod, "difference": lambda v: max(v) - min(v), "ratio": lambda v: max(v) / min(v)}
    rules = [(line, different) for line in both(cells)]
    for name, target, cage in re.findall(r"^(\w+) (\d+): (.*)", prompt, re.MULTILINE):
        rules.append((pairs(cage), when_full(lambda v, name=name, target=target: results[name](v) == int(target))))
    return shown(only(fillings(numbers(cells, range(1, max(cells)[0] + 1)), rules)))


@solves("Minesweeper", levels=(0, 1, 2))
def minesweeper(prompt):
    cells = grid_in(prompt)
    hidden = [cell for cell in cells if cells[cell] == "?"]
    rules = [(near(cell, hidden, corners=True), total(int(cells[cell]))) for cell in cells if cell not in hidden]
    worlds = list(fillings(dict.fromkeys(hidden, (0, 1)), rules))
    return commas(cell for cell in hidden if all(world[cell] for world in worlds))


@solves("Numbrix", levels=(0, 1, 2, 3, 4))
def numbrix(prompt):
    cells = grid_in(prompt)

    def paths(path):
        wanted = str(len(path) + 1)
        if len(path) == len(cells):
            yield path
        for cell in near(path[-1], cells) if path else cells:
            if cell not in path and cells[cell] == (wanted if wanted in cells.values() else "_"):
                yield from paths([*path, cell])

    return shown({cell: number for number, cell in enumerate(only(paths([])), 1)})


@solves("Nurikabe", levels=(0, 1))
def nurikabe(prompt):
    cells = grid_in(prompt)
    clues = {cell: int(entry) for cell, entry in cells.items() if entry != "."}
    squares = [[(r, c), (r + 1, c), (r, c + 1), (r + 1, c + 1)] for r, c in cells if (r + 1, c + 1) in cells]

    def islands_stay_small(values):
        land = {cell for cell, value in zip(cells, values, strict=True) if value == 0}
        islands = {clue: group_of(clue, land) for clue in clues}
        return all(len(own) <= clues[clue] and len(own & clues.keys()) == 1 for clue, own in islands.items())

    def is_complete(values):
        sea = {cell for cell in cells if values[cell]}
        sizes = {clue: len(group_of(clue, cells.keys() - sea)) for clue in clues}
        return group_of(min(sea), sea) == sea and sizes == clues

    rules = [(square, when_full(lambda v: not all(v))) for square in squares]
    rules += [(list(cells), total(len(cells) - sum(clues.values()))), (list(cells), islands_stay_small)]
    return shown(only(filter(is_complete, fillings(marks(prompt, cells, lambda cell: cell not in clues), rules))))


@solves("ArrowMaze")
def arrow_maze(prompt):
    cells = grid_in(prompt)
    ways = {"N S"[1 + r].strip() + "W E"[1 + c].strip(): (r, c) for r, c in product((-1, 0, 1), repeat=2) if r or c}
    owners = {}
    for cell in (cell for cell in cells if not cells[cell].isdigit()):
        owners[cell] = []
        for name, (down, right) in ways.items():
            at, between = cell, []
            while (at := (at[0] - down, at[1] - right)) in cells and not cells[at].isdigit():
                between.append(at)
            if at in cells and cells[cell] in ("_", name):
                owners[cell].append((name, at, between))
    rules = []
    for cell, options in owners.items():
        for name, _, between in options:
            rules += [([cell, other], when_full(lambda v, n=name: v[0][0] != n or v[1][0] == n)) for other in between]
    for source in cells.keys() - owners.keys():
        scope = [cell for cell, options in owners.items() if any(option[1] == source for option in options)]
        rules.append((scope, lambda v, s=source: total(int(cells[s]))([x and int(x[1] == s) for x in v])))
    return shown(cells | {cell: option[0] for cell, option in next(fillings(owners, rules)).items()})


@solves("NQueens", levels=(0, 1, 2, 3, 6))
def queens(prompt):
    cells = grid_in(prompt)
    rows = lines_of(cells)[0]
    options = {
        n: [at for at in row if cells[at] == "Q"] or [at for at in row if cells[at] == "."]
        for n, row in enumerate(rows)
    }
    apart = when_full(lambda v: abs(v[0][1] - v[1][1]) not in (0, abs(v[0][0] - v[1][0])))
    return commas(next(fillings(options, [(pair, apart) for pair in combinations(options, 2)])).values())


@solves("Crossword")
def crossword(prompt):
    bank, slots = grab(r"Word bank: (.*)", prompt).split(", "), []
    for line in items(prompt):
        (row, column, length), down = ints(line), line.startswith("down")
        slots.append(tuple((row + n * down, column + n * (not down)) for n in range(length)))
    assert {cell for slot in slots for cell in slot} == {
        cell for cell, entry in grid_in(prompt).items() if entry == "_"
    }
    rules = [(slots, different)]
    for one, other in combinations(slots, 2):
        for at in [(one.index(cell), other.index(cell)) for cell in set(one) & set(other)]:
            rules.append(([one, other], when_full(lambda v, at=at: v[0][at[0]] == v[1][at[1]])))
    return commas(
        next(fillings({slot: [word for word in bank if len(word) == len(slot)] for slot in slots}, rules)).values()
    )
