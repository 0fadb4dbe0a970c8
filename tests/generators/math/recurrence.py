import ast
import re
from functools import cache

from tests.generators.reading import grab, value_of
from tests.generators.solving import ANY_LEVEL, solves


@solves("Recurrence", levels=ANY_LEVEL)
def recurrence(prompt):
    start, rules = re.search(r"Let (.*?)\. For each later n, (.*)\. What", prompt).groups()
    known = {(name, int(n)): int(value) for name, n, value in re.findall(r"(\w)\((\d+)\) = (-?\d+)", start)}

    def value(text, n):
        text = re.sub(r"(\w)\(n-(\d+)\)", lambda found: f"({term(found[1], n - int(found[2]))})", text)
        return value_of(ast.parse(text.replace("n", str(n)), mode="eval").body)

    @cache
    def term(name, n):
        if (name, n) in known:
            return known[name, n]
        if modular := re.search(r"when (.*) is divided by (\d+)", rules):
            return value(modular[1], n) % int(modular[2])
        if cases := re.fullmatch(r"a\(n\) = (.*) if (\d+) divides .* = (.*)", rules):
            return value(cases[3] if term(name, n - 1) % int(cases[2]) else cases[1], n)
        return value(grab(rf"{name}\(n\) = (.*?)(?: and|$)", rules), n)

    return str(term("a", int(grab(r"What is a\((\d+)", prompt))))
