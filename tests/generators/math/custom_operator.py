import ast
import re

from tests.generators.reading import grab, only, value_of
from tests.generators.solving import ANY_LEVEL, solves


@solves("CustomOperator", levels=ANY_LEVEL)
def custom_operator(prompt):
    modulus, meanings = (
        int(grab(r"division by (\d+)", prompt)),
        dict(re.findall(r"^a (.) b = (.*)", prompt, re.MULTILINE)),
    )

    def applied(found):
        a, b, text = int(found[1]), int(found[3]), meanings[found[2]]
        if cases := re.fullmatch("(.*) if (.*), and otherwise (.*)", text):
            holds = {">": a > b, "even": a % 2 == 0, "odd": b % 2, "multiple": (a + b) % 3 == 0}
            text = cases[1] if only(truth for word, truth in holds.items() if word in cases[2]) else cases[3]
        return str(value(text.replace("a", str(a)).replace("b", str(b))) % modulus)

    def value(text):
        while "(" in text:
            text = re.sub(r"\((\d+) (.) (\d+)\)", applied, text)
        return value_of(ast.parse(text, mode="eval").body)

    return str(value(f"({grab(r'What is (.*)[?]', prompt)})"))
