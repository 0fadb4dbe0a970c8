import ast
import re
from itertools import product

from tests.generators.code.shared import defined, shown_code
from tests.generators.solving import solves


@solves("CodeOutput", levels=(0, 3, 9))
def code_output(prompt):
    return str(defined(shown_code(prompt))(ast.literal_eval(re.search(r"What does f\((.*)\) return", prompt)[1])))


@solves("CodeInput", levels=(0, 3))
def code_input(prompt):
    wanted, length = map(ast.literal_eval, re.search(r"returns (\[.*\])\. One such list has (\d+)", prompt).groups())
    f = defined(shown_code(prompt))
    return str(next(list(given) for given in product(range(10), repeat=length) if f(list(given)) == wanted))
