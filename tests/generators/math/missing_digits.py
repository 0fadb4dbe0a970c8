import ast
import re
from itertools import product

from rlvr_verifiers.rules.math.missing_digits import MissingDigitsChecker
from tests.generators.reading import commas, value_of
from tests.generators.solving import Replies, solves


@solves("MissingDigits")
def missing_digits(prompt):
    left, right = prompt.split("\n\n")[1].split(" = ")
    for digits in product(range(10), repeat=left.count("_")):
        text = left.replace("_", "{}").format(*digits)
        if not re.search(r"\b0", text) and value_of(ast.parse(text, mode="eval").body) == int(right):
            return f"{text} = {right}" if sum(digits) % 2 else commas(digits)
    return None


REPLIES = [
    Replies(
        MissingDigitsChecker("_2 + 1_ * 3", 45),
        accepted=["1, 1", "11", r"12 + 11 \times 3 = 45"],
        rejected={"1": "each blank", "0 1": "with 0", "1 2": "equals 48", "15 + 10 * 3": "each blank"},
    )
]
