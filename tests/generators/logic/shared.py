"""What the solvers of the logic family share."""

import re
from itertools import product

import numpy as np

from tests.generators.reading import grab, only


def induced(prompt, meanings, examples, asked):
    lines = re.findall(r"^- (.*)", prompt, re.MULTILINE)
    steps = [only(step for words, step in meanings.items() if words in line) for line in lines]

    def run(rule, value):
        for step in rule:
            value = step(np.array(value, dtype=int)) if len(value) else value
        return np.array(value, dtype=int).tolist()

    rules = product(steps, repeat=int(grab(r"applies (\d+)", prompt)))
    return only({str(run(rule, asked)) for rule in rules if all(run(rule, one) == other for one, other in examples)})
