import re
from itertools import combinations, product
from math import comb, prod

from tests.generators.reading import ints, pairs
from tests.generators.solving import solves


@solves("Counting", levels=(0, 1, 2))
def counting(prompt):
    line = prompt.splitlines()[0]
    n = ints(line)
    if "path" in line:
        _, (width, height), *blocked = pairs(line)
        orders = combinations(range(width + height), width)
        return str(sum(not any(sum(step < x + y for step in rights) == x for x, y in blocked) for rights in orders))
    if "solutions" in line:
        return str(sum(sum(values) == n[0] for values in product(*map(range, n[1::2], [high + 1 for high in n[2::2]]))))
    if "committee" in line:
        takes = [take for take in product(*map(range, n[1::3], [high + 1 for high in n[2::3]])) if sum(take) == n[0]]
        return str(sum(prod(map(comb, n[3::3], take)) for take in takes))
    if "divisible" in line:
        return str(sum(all(x % d for d in n[2:]) for x in range(1, n[1] + 1)))
    letters, *banned = re.findall(r"[A-Z]{2,}", line)
    strings = [""]
    for _ in range(n[0]):
        strings = [text + c for text in strings for c in letters if not any(run in text + c for run in banned)]
    return str(len(strings))
