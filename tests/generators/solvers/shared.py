"""Reading prompts, and plain search."""

import re
from collections import deque
from itertools import product

SOLVERS = {}
"""By env id, the solver and the levels that it is quick enough for."""
SEARCHED, ANY_LEVEL = (0, 1, 2, 3), (0, 1, 2, 3, 6, 9)


def solves(*names, levels=SEARCHED):
    def register(solver):
        SOLVERS.update({f"rlvr/{name}-v0": (solver, levels) for name in names})
        return solver

    return register


def grab(pattern, text):
    return re.search(pattern, text, re.MULTILINE)[1]


def ints(text):
    return [int(digits) for digits in re.findall(r"(?<![\w)])-\d+|\d+", text)]


def pairs(text):
    return [(int(a), int(b)) for a, b in re.findall(r"\((-?\d+), (-?\d+)\)", text)]


def items(prompt):
    return re.findall(r"^\d+\. (.*)", prompt, re.MULTILINE)


def split(text):
    return re.split(r", | and ", text)


def commas(things):
    return ", ".join(map(str, things))


def cells_of(block):
    return {(r, c): s for r, line in enumerate(block.splitlines(), 1) for c, s in enumerate(line.split(), 1)}


def grid_in(prompt):
    return cells_of(prompt.split("\n\n")[1])


def lines_of(cells):
    """The rows, and the columns."""
    return [[[at for at in cells if at[axis] == n] for n in sorted({at[axis] for at in cells})] for axis in (0, 1)]


def shown(values):
    return "\n".join(" ".join(str(values[at]) for at in row) for row in lines_of(sorted(values))[0])


def near(cell, cells, corners=False):
    steps = [step for step in product((-1, 0, 1), repeat=2) if any(step) and (corners or not all(step))]
    return [other for a, b in steps if (other := (cell[0] + a, cell[1] + b)) in cells]


def group_of(start, cells):
    found = [start]
    for cell in found:
        found += [other for other in near(cell, cells) if other not in found]
    return set(found)


def fillings(options, rules):
    """Backtracks over `options`. A rule is some keys, and a test of their values, with None for those still open."""
    keys, values = sorted(options, key=lambda key: len(options[key]) > 1), dict.fromkeys(options)
    watching = {key: [rule for rule in rules if key in rule[0]] for key in keys}

    def extend(done):
        if done == len(keys):
            yield dict(values)
            return
        key = keys[done]
        for value in options[key]:
            values[key] = value
            if all(test([values[each] for each in scope]) for scope, test in watching[key]):
                yield from extend(done + 1)
        values[key] = None

    return extend(0)


def total(count):
    return lambda values: values.count(1) <= count <= values.count(1) + values.count(None)


def at_most_one(values):
    return values.count(1) <= 1


def different(values):
    known = [value for value in values if value is not None]
    return len(set(known)) == len(known)


def when_full(test):
    return lambda values: None in values or test(values)


def shortest(start, moves_from, is_goal):
    """`moves_from` gives pairs of a move and a state."""
    queue, seen = deque([(start, [])]), {start}
    while True:
        state, plan = queue.popleft()
        if is_goal(state):
            return plan
        for move, after in moves_from(state):
            if after not in seen:
                seen.add(after)
                queue.append((after, [*plan, move]))
