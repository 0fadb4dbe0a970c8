import re
from math import prod

from tests.generators.solving import ANY_LEVEL, solves


@solves("UnitConversion", levels=ANY_LEVEL)
def unit_conversion(prompt):
    worth, lines = dict.fromkeys(("m", "kg", "s"), 1.0), re.findall(r"^1 (\w+) = (\S+) (\w+)", prompt, re.MULTILINE)
    for one, factor, other in lines * len(lines):
        if other in worth:
            worth.setdefault(one, float(factor) * worth[other])
        elif one in worth:
            worth[other] = worth[one] / float(factor)
    amount, given, wanted = re.search(r"Convert (\S+) (\S+) to (\S+)\.", prompt).groups()
    parts = re.findall(r"(/?)([a-z]+)(?:\^(\d))?", given)
    digits, exponent = (
        f"{float(amount) * prod(worth[u] ** (int(n or 1) * (-1 if under else 1)) for under, u, n in parts):.3e}".split(
            "e"
        )
    )
    return rf"{digits} \times 10^{{{int(exponent)}}} \text{{ {wanted} }}"
