"""What the solvers of the code family share."""

import re

# Each sentence's start, with its meaning for a list L.
MEANINGS = {
    r"Replace each number x by A\*x ([+-]) B": "[A * x + B for x in L]",
    r"Replace each number x by A - x": "[A - x for x in L]",
    r"Replace each number by its distance from A": "[max(x - A, A - x) for x in L]",
    r"Replace each number by its remainder modulo A": "[divmod(x, A)[1] for x in L]",
    r"Divide each number by A": "[divmod(x, A)[0] for x in L]",
    r"Keep the numbers greater than A": "[x for x in L if A < x]",
    r"Keep the numbers that are at most A": "[x for x in L if not A < x]",
    r"Remove the numbers from A to B": "[x for x in L if not A <= x <= B]",
    r"Remove the multiples of A": "[x for x in L if x % A]",
    r"Raise the numbers below A to -?\w+, and lower those above B": "[sorted([A, x, B])[1] for x in L]",
    r"Halve each even number, and add A": "[x + A if x & 1 else x >> 1 for x in L]",
    r"Add A to each number that is at least B": "[x + A * (x >= B) for x in L]",
    r"Reverse the list": "L[::-1]",
    r"Sort the list": "sorted(L)",
    r"Move the first number to the end, A": "(L * 9)[A : A + len(L)]",
    r"Remove the first and the last": "L[1:-1]",
    r"Counting positions from 1, remove .* of A": "[x for i, x in enumerate(L, 1) if i % A]",
    r"Counting positions from 0, add .* times A": "[x + i * A for i, x in enumerate(L)]",
    r"Replace the list by the differences": "[y - x for x, y in zip(L, L[1:])]",
    r"Replace each number by the sum": "[sum(L[: i + 1]) for i in range(len(L))]",
    r"Swap the first": "[x for i in range(0, len(L), 2) for x in L[i : i + 2][::-1]]",
    r"Remove each number that has the same remainder modulo A": "[x for i, x in enumerate(L) if x % A not in "
    "[y % A for y in L[:i]]]",
    r"Replace the list by the sums of each run of A": "[sum(run) for run in zip(*(L[i:] for i in range(A)))]",
    r"Remove, all at once": "[x for i, x in enumerate(L) if not (0 < i < len(L) - 1 and L[i - 1] < x > L[i + 1])]",
    r"Add to each number, all at once, A": "[x + A * sorted(L).index(x) for x in L]",
    r"Subtract from each number the mean": "[x - sum(L) // len(L) for x in L]",
    r"Go through the list with a total .* total is A": "list(accumulate(L, lambda t, x: x + t * (t < A)))",
    r"Move the numbers below A": "sorted(L, key=lambda x: x >= A)",
    r"Replace each number by how far": "[max(L[: i + 1]) - x for i, x in enumerate(L)]",
    r"Go through the list, keeping .* least A": "reduce(lambda k, x: k + [x] * (abs(x - k[-1]) >= A), L[1:], L[:1])",
}

IMPORTS = "from functools import reduce\nfrom itertools import accumulate\n"


def defined(source):
    namespace = {}
    exec(IMPORTS + source, namespace)  # noqa: S102
    return namespace["f"]


def shown_code(prompt):
    return re.search(r"```\w*\n(def f.*?)\n```", prompt, re.DOTALL)[1]


def meaning(sentence):
    """The expression, and the values of A and B."""
    sentence = re.sub(r"(\*x) - ", r"\1 + -", sentence)
    for start, expression in MEANINGS.items():
        pattern = re.sub(r"\b[AB]\b", r"(-?\\d+|[AB])", start.replace("([+-])", r"\+"))
        if match := re.match(pattern, sentence):
            return expression, match.groups()
    raise AssertionError(sentence)


def function(steps):
    lines = [f"    A, B = {(*values, 0, 0)[:2]}\n    L = {expression}\n" for expression, values in steps]
    return "def f(L):\n" + "".join(lines) + "    return L\n"


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, IndexError):
        return None
