from math import prod

import sympy

from tests.generators.reading import ints
from tests.generators.solving import solves


@solves("NumberTheory")
def number_theory(prompt):
    n = ints(prompt.splitlines()[0])
    if "common" in prompt:
        divisor = max(d for d in range(1, min(n) + 1) if n[0] % d == n[1] % d == 0)
        return str(divisor if "greatest" in prompt else n[0] * n[1] // divisor)
    if "^" in prompt:
        return str(n[0] ** n[1] % n[2])
    if "x leaves" in prompt:
        return str(next(x for x in range(1, n[2] + 1) if n[0] * x % n[2] == n[1]))
    if "leaves" in prompt:
        return str(next(x for x in range(1, prod(n[1::2]) + 1) if [x % m for m in n[1::2]] == n[::2]))
    return str(sympy.divisor_sigma(n[0]) if "sum of" in prompt else sympy.totient(n[0]))
