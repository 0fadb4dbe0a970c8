import sympy

from tests.generators.math.shared import X, formula
from tests.generators.solving import ANY_LEVEL, solves


@solves("Derivative", levels=ANY_LEVEL, seeds=3)
def derivative(prompt):
    return "f'(x) = " + sympy.latex(formula(prompt.split("$$")[1]).diff(X), inv_trig_style="full")
