import ast

from tests.generators.reading import commas, items, only, value_of
from tests.generators.solving import ANY_LEVEL, solves


@solves("FindError", levels=ANY_LEVEL, also=[{"faults": 1}])
def find_error(prompt):
    def is_false(line):
        sides = ast.parse(line.replace("=", ","), mode="eval").body.elts
        return value_of(sides[0]) != value_of(sides[1])

    false = [number for number, line in enumerate(items(prompt), 1) if is_false(line)]
    return str(only(false or [0])) if "the first step" in prompt else commas(false)
