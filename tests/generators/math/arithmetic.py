import ast
import re

from tests.generators.reading import value_of
from tests.generators.solving import solves


@solves("Arithmetic", levels=(0, 1, 2, 3, 5, 8))
def arithmetic(prompt):
    return str(value_of(ast.parse(re.search(r"What is (.*)\?", prompt)[1], mode="eval").body))
