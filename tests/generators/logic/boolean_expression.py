import ast
import re

from tests.generators.reading import commas, items, value_of
from tests.generators.solving import ANY_LEVEL, solves


@solves("BooleanExpression", levels=ANY_LEVEL)
def boolean_expression(prompt):
    def compared(found):
        gap = value_of(ast.parse(found[1], mode="eval").body) - int(found[3])
        return str({"<": gap < 0, ">": gap > 0, "<=": gap <= 0, "==": gap == 0, "!=": gap != 0}[found[2]])

    def connected(found):
        return str(found.groups().count("True") in {"and": [2], "or": [1, 2], "xor": [1]}[found[2]])

    def truth(text):
        text = re.sub(r"\((\d+ . \d+) (\S+) (-?\d+)\)", compared, f"({text})")
        while text not in ("True", "False"):
            text = re.sub(
                r"\((\w+) (and|or|xor) (\w+)\)",
                connected,
                text.replace("not True", "False").replace("not False", "True"),
            )
        return text == "True"

    return commas(number for number, text in enumerate(items(prompt), 1) if truth(text))
