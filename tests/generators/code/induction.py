import ast
import re
from itertools import product

from tests.generators.code.shared import IMPORTS, attempt, defined, function, meaning
from tests.generators.solving import solves


@solves("CodeInduction", levels=(0, 1))
def induction(prompt):
    """For one step: the first operation and values that fit the examples."""
    examples = [tuple(map(ast.literal_eval, pair)) for pair in re.findall(r"^f\((.*)\) == (.*)", prompt, re.MULTILINE)]
    for expression, names in map(meaning, re.findall(r"^- (.*)", prompt, re.MULTILINE)):
        step = defined(f"f = lambda L, A=0, B=0: {expression}")
        for values in product(range(-50, 51), repeat=len(names)):
            if all(attempt(step, given, *values) == wanted for given, wanted in reversed(examples)):
                return IMPORTS + function([(expression, values)])
    raise AssertionError(prompt)
