import random
import re

from tests.generators.code.shared import attempt, defined, shown_code
from tests.generators.solving import solves


@solves("UnitTests", levels=(0, 2))
def unit_tests(prompt):
    source, draw = shown_code(prompt), random.Random(0)
    pairs = [("<", "<="), (">", ">="), ("==", "!="), ("+", "-"), ("//", "%"), ("and", "or"), ("min", "max")]
    others = dict(pairs) | {b: a for a, b in pairs} | {"*": "+"}
    faulty = []
    for token in re.finditer(r"-?\d+|[<>=!]=|//|[-+*%<>]|\w+", source):
        is_number = token[0][-1].isdigit()
        for other in [int(token[0]) - 1, int(token[0]) + 1] if is_number else filter(None, [others.get(token[0])]):
            faulty.append(defined(f"{source[: token.start()]}{other}{source[token.end() :]}"))
    right = defined(source)
    inputs = [[draw.randint(-50, 50) for _ in range(draw.choice([1, 2, 11, 12]))] for _ in range(500)]
    caught = [{wrong for wrong in faulty if attempt(wrong, given) != right(given)} for given in inputs]
    left, lines = set().union(*caught), []
    while left:
        best = max(range(len(inputs)), key=lambda index: len(caught[index] & left))
        left -= caught[best]
        lines.append(f"    assert f({inputs[best]}) == {right(inputs[best])}  # one more")
    return "def test_f():\n" + "\n".join(lines)
