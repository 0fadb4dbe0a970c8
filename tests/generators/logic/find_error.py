import ast

from tests.generators.reading import commas, items, only, value_of
from tests.generators.solving import ANY_LEVEL, solves


@solves("FindError", levels=ANY_LEVEL, also=[{"faults": 1}])
def find_error(prompt):
    equations = (ast.parse(line.replace("=", ","), mode="eval").body.elts for line in items(prompt))
    values = [(value_of(left), value_of(right)) for left, right in equations]
    false = {number: left for number, (left, right) in enumerate(values, 1) if left != right}
    return str(only(list(false) or [0])) if "the first step" in prompt else commas(false.values())
