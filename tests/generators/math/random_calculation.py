import ast
import re

from tests.generators.reading import value_of
from tests.generators.solving import solves


@solves("RandomCalculation", levels=(0, 1, 2, 3, 5, 8))
def random_calculation(prompt):
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", prompt.split("$$")[1])
    text = text.replace("\\times", "*").replace("\\div", "/").replace("^", "**")
    return str(value_of(ast.parse(text, mode="eval").body))
