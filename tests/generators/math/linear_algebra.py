import ast
import re

import sympy

from tests.generators.reading import commas, grab, ints
from tests.generators.solving import solves


@solves("LinearAlgebra", levels=(0, 1, 2, 3, 6))
def linear_algebra(prompt):
    one, *other = (sympy.Matrix(ast.literal_eval(text)) for text in re.findall(r"\[\[.*?\]\]", prompt))
    if "determinant" in prompt:
        return str(one.det())
    if "inverse" in prompt:
        return sympy.latex(one.inv().row(ints(prompt)[0] - 1))
    if "eigenvalues" in prompt:
        return commas(sorted(one.eigenvals(multiple=True)))
    factors = [one if name == "A" else other[0] for name in grab(r"What is (.*) v\?", prompt).split()]
    return sympy.latex(sympy.MatMul(*factors, sympy.Matrix(ints(grab(r"vector (.*?\])", prompt)))).doit())
