import re

from tests.generators.code.shared import IMPORTS, function, meaning
from tests.generators.solving import solves


@solves("Program", levels=(0, 4, 9))
def program(prompt):
    steps = [meaning(sentence) for sentence in re.findall(r"^\d+\. (.*)", prompt, re.MULTILINE)]
    loop = "for line in [*open(0)][1:]:\n    L = f([*map(int, line.split())][1:])\n    print(len(L), *L)"
    return IMPORTS + function([(expression, tuple(map(int, values))) for expression, values in steps]) + loop
