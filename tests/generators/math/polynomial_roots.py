import sympy

from tests.generators.math.shared import formula
from tests.generators.reading import commas, grab
from tests.generators.solving import ANY_LEVEL, solves


@solves("PolynomialRoots", levels=ANY_LEVEL)
def polynomial_roots(prompt):
    roots = sympy.roots(formula(grab(r"\$\$(.*) = 0", prompt)))
    return commas(sympy.latex(root) for root in roots if root.is_real)
