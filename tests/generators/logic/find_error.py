import ast

from tests.generators.reading import items, only, value_of
from tests.generators.solving import ANY_LEVEL, shortcut_for, solves


@solves("FindError", levels=ANY_LEVEL)
def find_error(prompt, compared=lambda value: value):
    def is_false(line):
        sides = ast.parse(line.replace("=", ","), mode="eval").body.elts
        return compared(value_of(sides[0])) != compared(value_of(sides[1]))

    return str(only([number for number, line in enumerate(items(prompt), 1) if is_false(line)] or [0]))


@shortcut_for("FindError")
def check_last_digits(prompt):
    return find_error(prompt, compared=lambda value: value % 10)
