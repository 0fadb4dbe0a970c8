"""Plain search, for solvers."""

from collections import deque
from itertools import product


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
