"""What the solvers of the math family share."""

import re
from itertools import accumulate

import sympy
from sympy.parsing import sympy_parser

X = sympy.Symbol("x")


def formula(text, **names):
    """Our own prompts only. Replies never go through SymPy's parser."""
    text = re.sub(r"\|(.*?)\|", r"(\1)", text).replace("{", "(").replace("}", ")").replace("\\arctan", "atan")
    while (start := text.find("\\frac")) >= 0:
        depths = list(accumulate((c == "(") - (c == ")") for c in text[start + 5 :]))
        middle = start + 6 + depths.index(0)
        text = f"{text[:start]}{text[start + 5 : middle]}/{text[middle:]}"
    rules = (*sympy_parser.standard_transformations, sympy_parser.implicit_multiplication, sympy_parser.convert_xor)
    return sympy_parser.parse_expr(text.replace("\\", ""), {"e": sympy.E} | names, rules)
