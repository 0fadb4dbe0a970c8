"""Solve the code tasks from their prompts alone, and by other means than the generators'."""

import ast
import random
import re
from itertools import product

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


def program(prompt):
    steps = [meaning(sentence) for sentence in re.findall(r"^\d+\. (.*)", prompt, re.MULTILINE)]
    loop = "for line in [*open(0)][1:]:\n    L = f([*map(int, line.split())][1:])\n    print(len(L), *L)"
    return IMPORTS + function([(expression, tuple(map(int, values))) for expression, values in steps]) + loop


def induction(prompt):
    """For one step: the first operation and values that fit the examples."""
    examples = [tuple(map(ast.literal_eval, pair)) for pair in re.findall(r"^f\((.*)\) == (.*)", prompt, re.MULTILINE)]
    for expression, names in map(meaning, re.findall(r"^- (.*)", prompt, re.MULTILINE)):
        step = defined(f"f = lambda L, A=0, B=0: {expression}")
        for values in product(range(-50, 51), repeat=len(names)):
            if all(attempt(step, given, *values) == wanted for given, wanted in reversed(examples)):
                return IMPORTS + function([(expression, values)])
    raise AssertionError(prompt)


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ArithmeticError, IndexError):
        return None


def code_output(prompt):
    return str(defined(shown_code(prompt))(ast.literal_eval(re.search(r"What does f\((.*)\) return", prompt)[1])))


def code_input(prompt):
    wanted, length = map(ast.literal_eval, re.search(r"returns (\[.*\])\. One such list has (\d+)", prompt).groups())
    f = defined(shown_code(prompt))
    return str(next(list(given) for given in product(range(10), repeat=length) if f(list(given)) == wanted))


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


SIGNS = {"greater than": ">", "at least": ">=", "less than": "<", "at most": "<="}
SIGN = "(" + "|".join(SIGNS) + ")"


def text_to_sql(prompt):
    """Nested subqueries and joins, where the reference has a WITH clause and IN."""
    tables = re.findall(r"CREATE TABLE (\w+)", prompt)
    keys = {table: key for key, table in re.findall(r"(\w+_id) INTEGER NOT NULL REFERENCES (\w+)", prompt)}
    parents, rows = {key[:-3]: table for table, key in keys.items()}, None
    for table, words in re.findall(r"Among the (\w+), call one \w+ if (.*)\.", prompt):
        own = f"FROM {rows} WHERE {keys.get(table)} = x.id"
        rules = {
            r"its (\w+) is not NULL": r"typeof(\1) != 'null'",
            rf"its (\w+) is {SIGN} the average over all (\w+) with the same (\w+)": r"\1 \2 (SELECT avg(\1) FROM \3 "
            r"WHERE \4 = x.\4)",
            rf"its (\w+) is {SIGN} the average over all (\w+)": r"\1 \2 (SELECT avg(\1) FROM \3)",
            rf"its (\w+) is {SIGN} (\d+) \(counting NULL as 0\)": r"ifnull(\1, 0) \2 \3",
            rf"the number of its \w+ \w+ is {SIGN}": rf"(SELECT count(id) {own}) \1",
            rf"the total (\w+) of its \w+ \w+ \(0 for none\) is {SIGN}": rf"(SELECT total(\1) {own}) \2",
            rf"the number of different (\w+) in its \w+ \w+ is {SIGN}": lambda m, own=own: (
                f"(SELECT count(DISTINCT {keys[m[1]]}) {own}) {m[2]}"
            ),
            rf"its (\w+) is {SIGN} (\d+)(?: \(never true of NULL\))?": r"\1 \2 \3",
            r"its (\w+) lies in the range (\d+) to (\d+) inclusive": r"(\1 >= \2 AND \1 <= \3)",
            r"its (\w+) is among ('\w+'), ('\w+')": r"(\1 = \2 OR \1 = \3)",
            r"its (\w+) is (not )?('\w+')": r"\2\1 = \3",
            r"its (\w+) is (not )?\w+": rf"\2EXISTS (SELECT 1 FROM {rows} WHERE id = x.\1_id)",
            r"it has no \w+ \w+": f"(SELECT count(*) {own}) = 0",
            r"more than half of its (\w+) are \w+": rf"(SELECT count(*) {own}) > (SELECT count(*) / 2.0 FROM \1 "
            rf"WHERE {keys.get(table)} = x.id)",
        }
        for pattern, replacement in rules.items():
            words = re.sub(pattern, replacement, words)
        rows = f"(SELECT * FROM {table} x WHERE {re.sub(SIGN, lambda m: SIGNS[m[0]], words)})"
    request = prompt.split("\n\n")[2].splitlines()[-1]
    measures = {
        r"the sum of their (?!ids)(\w+)": r"sum(x.\1)",
        r"their (larg|small)est (\w+)": lambda m: f"{'max' if m[1] == 'larg' else 'min'}(x.{m[2]})",
        r"how many different values their (\w+) takes": r"count(DISTINCT x.\1)",
        r"how many they are": "count(x.id)",
    }
    for pattern, replacement in measures.items():
        request = re.sub(pattern, replacement, request)
    signed = {"largest": "-", "smallest": "+"}
    shapes = {
        r"Give the id and the (\w+) of each": lambda c: f"SELECT id, {c} FROM {rows}",
        r"Give each different pair of (\w+) and (\w+)": lambda a, b: f"SELECT {a}, {b} FROM {rows} GROUP BY 1, 2",
        r"For the .* ids, and (.*)\.": lambda m: f"SELECT sum(id), {m} FROM {rows} x",
        r"Group the \w+ \w+ by (\w+)\. .* and (.*)\.": lambda c, m: f"SELECT {c}, {m} FROM {rows} x GROUP BY 1",
        r"Give the id and the (\w+) of the (\d+) .*? the (\w+est)": lambda c, n, end: (
            f"SELECT id, {c} FROM {rows} ORDER BY {signed[end]}{c} * 100 + id LIMIT {n}"
        ),
        r"Group .* by the (\w+) of their (\w+)\. .* least (\d+) .* and (.*)\.": lambda c, one, n, m: (
            f"SELECT {c}, {m} FROM {rows} x, {parents[one]} y WHERE y.id = {one}_id GROUP BY 1 HAVING sum(1) >= {n}"
        ),
        r"For each \w+ (\w+) give its name": lambda one: (
            f"SELECT name, (SELECT count(*) FROM {tables[2]} WHERE {one}_id = x.id) FROM {rows} x"
        ),
        r"For each (\w+) among .* has the (\w+est) (\w+)": lambda kind, end, c: (
            f"SELECT {kind}, (min({signed[end]}{c} * 100 + id) + 10000) % 100 FROM {rows} GROUP BY 1"
        ),
    }
    return next(build(*match.groups()) for pattern, build in shapes.items() if (match := re.match(pattern, request)))


# W is the width, M is all ones, and S is the signal itself.
CIRCUITS = {
    r"is (\w+) plus (\w+), wrapping": r"(\1 + \2) % (M + 1)",
    r"is (\w+) minus the constant (\d+)": r"\1 + M + 1 - \2",
    r"is (\w+) plus (\w+), or all ones": r"\1 + \2 > M ? M : \1 + \2",
    r"is the absolute difference of (\w+) and (\w+)": r"\1 <= \2 ? \2 - \1 : \1 - \2",
    r"is the smaller of (\w+) and (\w+)": r"\1 >= \2 ? \2 : \1",
    r"is the mean of (\w+) and (\w+)": r"(\1 + \2) / 2",
    r"has a 1 wherever (\w+) has a 1 or (\w+) has": r"~(~\1 & \2)",
    r"is the bitwise exclusive or of (\w+) and the constant (\d+)": r"(\1 | \2) - (\1 & \2)",
    r"is (\w+) rotated towards its high end by (\d)": r"{\1, \1} >> (W - \2)",
    r"is the reflected binary Gray code of (\w+)": r"\1 ^ (\1 / 2)",
    r"is (\w+) shifted right by (\d)": r"{{W{\1[W-1]}}, \1} >> \2",
    r"is the two's complement negation of (\w+) while (\w+)": r"\2 ? ~\1 + 1 : \1",
    r"is (\w+) while (\w+) is 1, and (\w+)": r"!\2 ? \3 : \1",
    r"is (\w+) with its lowest 1 cleared": r"\1 - (\1 & -\1)",
    r"tells whether (\w+) is greater than (\w+)": r"\2 < \1",
    r"tells whether (\w+) is at least the constant (\d+)": r"!(\1 < \2)",
    r"tells whether (\w+) is less than (\w+) when": r"(\1 ^ (M + 1) / 2) < (\2 ^ (M + 1) / 2)",
    r"tells whether (\w+) has an odd": r"!(~^\1)",
    r"tells whether bit (\d) of (\w+) equals (\w+)": r"(\2 >> \1) % 2 == \3",
    r"tells whether exactly one of (\w+) and (\w+)": r"\1 + \2 == 1",
    r"takes the value of (\w+) if (\w+)": r"!\2 ? S : \1",
    r"grows by (\w+)": r"\1 + S",
    r"counts up if (\w+) is 1, going from (\d+)": r"(S + \1) % (\2 + 1)",
    r"counts up if (\w+) is 1 and down .* above (\d+)": r"\1 ? (S < \2 ? S + 1 : S) : (S > 0 ? S - 1 : 0)",
    r"shifts towards its high end, with (\w+)": r"2 * S + \1",
    r"loads (\w+) if (\w+) is 1, .* xor its bit (\d)": r"\2 ? \1 : S / 2 + (S[0] != S[\3]) * (M + 1) / 2",
    r"becomes the larger of itself and (\w+) if (\w+)": r"\2 ? (S >= \1 ? S : \1) : S / 2",
    r"flips if (\w+)": r"\1 ? !S : S",
    r"becomes 0 if (\w+) is 1; otherwise it becomes 1 if (\w+)": r"\1 ? 0 : \2 ? 1 : S",
    r"becomes 1 if (\w+) is 1 and was 0": r"\1 > H % 2",
    r"becomes 1 if the values of (\w+) at .* were (\d+)": r"H * 2 + \1 == 'b\2",
}


def verilog(prompt):
    ports = re.findall(r"^- (input|output) (\[.*\] )?(\w+)", prompt, re.MULTILINE)
    signals = re.findall(r"^\d+\. (\w+) \((\d) bits?\) (is a register. At each edge it )?(.*)", prompt, re.MULTILINE)
    width = max([int(bits) for _, bits, *_ in signals] + [int(span[1]) + 1 for _, span, _ in ports if span])
    lines = [f"module TopModule({', '.join(name for *_, name in ports)});", f"localparam W = {width}, M = 2**W - 1;"]
    lines += [f"{way} {span}{name};" for way, span, name in ports]
    if timing := re.search(r"(\w+) is (a?)synchronous and active (high|low)", prompt):
        event = f", {'posedge' if timing[3] == 'high' else 'negedge'} {timing[1]}" * bool(timing[2])
        always = f"always @(posedge clk{event}) if ({timing[1]} == {int(timing[3] == 'high')})"
    for name, bits, clocked, words in signals:
        match, template = next((m, t) for pattern, t in CIRCUITS.items() if (m := re.match(pattern, words)))
        value = re.sub(r"\bH\b", f"{name}_seen", re.sub(r"\bS\b", name, match.expand(template)))
        span = f"[{int(bits) - 1}:0] " * (bits != "1")
        if clocked:
            lines += [f"reg {span}{name}; reg [1:0] {name}_seen;", f"{always} {name} <= 0; else {name} <= {value};"]
            lines.append(f"{always} {name}_seen <= 0; else {name}_seen <= {name}_seen * 2 + {match[1]};")
        else:
            lines.append(f"wire {span}{name}; assign {name} = {value};")
    return "\n".join([*lines, "endmodule"])


SOLVERS = {
    "CodeInduction": (induction, [0, 1]),
    "CodeInput": (code_input, [0, 3]),
    "CodeOutput": (code_output, [0, 3, 9]),
    "Program": (program, [0, 4, 9]),
    "TextToSQL": (text_to_sql, [0, 2, 4, 6]),
    "UnitTests": (unit_tests, [0, 2]),
    "Verilog": (verilog, [0, 9]),
}
"""With the levels that each is tried on."""
