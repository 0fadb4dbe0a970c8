import sympy

from tests.generators.math.shared import X, formula
from tests.generators.solving import solves


@solves("Integral", levels=(0, 1, 2, 3, 4), seeds=3)
def integral(prompt):
    terms = sympy.Add.make_args(formula(prompt.split("$$")[1]))
    waves = sum(term for term in terms if term.has(sympy.sin, sympy.cos))
    parts = [waves, *(term for term in terms if not term.has(sympy.sin, sympy.cos))]
    return sympy.latex(sum(sympy.integrate(part, X) for part in parts), inv_trig_style="full") + " + C"
