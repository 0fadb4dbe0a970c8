"""Read prompts and write answers."""

import ast
import operator
import re
from fractions import Fraction

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def integers(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def only(solutions):
    [solution] = solutions
    return solution


def lines(rows):
    return "\n".join(" ".join(map(str, row)) for row in rows)


def value_of(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    if isinstance(node, ast.UnaryOp):
        return -value_of(node.operand)
    return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))


def grab(pattern, text):
    return re.search(pattern, text, re.MULTILINE)[1]


def ints(text):
    return [int(digits) for digits in re.findall(r"(?<![\w)])-\d+|\d+", text)]


def pairs(text):
    return [(int(a), int(b)) for a, b in re.findall(r"\((-?\d+), (-?\d+)\)", text)]


def items(prompt):
    return re.findall(r"^\d+\. (.*)", prompt, re.MULTILINE)


def split(text):
    return re.split(r", | and ", text)


def commas(things):
    return ", ".join(map(str, things))


def cells_of(block):
    return {(r, c): s for r, line in enumerate(block.splitlines(), 1) for c, s in enumerate(line.split(), 1)}


def grid_in(prompt):
    return cells_of(prompt.split("\n\n")[1])


def lines_of(cells):
    """The rows, and the columns."""
    return [[[at for at in cells if at[axis] == n] for n in sorted({at[axis] for at in cells})] for axis in (0, 1)]


def shown(values):
    return "\n".join(" ".join(str(values[at]) for at in row) for row in lines_of(sorted(values))[0])


def without_items(prompt, kept):
    """Keeps the numbered lines in the slice `kept`."""
    lines = re.findall(r"^\d+\. .*\n", prompt, re.MULTILINE)
    return prompt.replace("".join(lines), "".join(lines[kept]))
