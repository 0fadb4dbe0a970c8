import re

import sympy

from tests.generators.reading import grab, items, only
from tests.generators.solving import solves


@solves("Stoichiometry", levels=(0, 1, 2, 3, 6))
def stoichiometry(prompt):
    masses, grams = dict(re.findall(r"(\w+) ([\d.]+\d)", grab("masses: (.*)", prompt))), 0

    def atoms(name):
        name = re.sub(r"\((\w+)\)(\d)", lambda found: found[1] * int(found[2]), name)
        return [element for element, n in re.findall(r"([A-Z][a-z]?)(\d*)", name) for _ in range(int(n or 1))]

    for line in items(prompt):
        names, wanted = re.findall(r"[\w()]+", line.partition(". ")[0]), grab(r"collect the ([\w()]+)", line)
        balance = only(sympy.Matrix([[atoms(name).count(element) for name in names] for element in masses]).nullspace())
        batch = {
            name: abs(n) * sum(float(masses[e]) for e in atoms(name)) for name, n in zip(names, balance, strict=True)
        }
        weighed = re.findall(r"([\d.]+) g of ([\w()]+)", line)
        batches = min(float(mass) / batch[name] for mass, name in weighed)
        grams += batches * batch[wanted] * int((re.findall(r"(\d+)%", line) or [100])[0]) / 100
    return rf"{float(grams):.4g}\,\text{{g}}"
