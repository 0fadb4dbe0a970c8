import sympy

from tests.generators.math.shared import formula
from tests.generators.reading import commas
from tests.generators.solving import solves


@solves("LinearSystem", levels=(0, 1, 2, 3, 5))
def linear_system(prompt):
    equations = [formula(line.replace("=", "- (") + ")") for line in prompt.split("\n\n")[1].splitlines()]
    return commas(f"{name} = {sympy.latex(value)}" for name, value in sympy.solve(equations).items())
