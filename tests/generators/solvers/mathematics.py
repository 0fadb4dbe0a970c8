"""Each one counts by brute force, or hands the problem to SymPy."""

import ast
import re
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, pairwise, product
from math import comb, prod

import sympy
from sympy.parsing import sympy_parser

from tests.generators.prompt_solvers import arithmetic, countdown, only, value_of
from tests.generators.solvers.shared import (
    ANY_LEVEL,
    commas,
    different,
    fillings,
    grab,
    ints,
    items,
    pairs,
    solves,
    when_full,
)

X = sympy.Symbol("x")
solves("Game24", levels=(0, 1, 2))(countdown)


def formula(text, **names):
    """Our own prompts only. Replies never go through SymPy's parser."""
    text = re.sub(r"\|(.*?)\|", r"(\1)", text).replace("{", "(").replace("}", ")").replace("\\arctan", "atan")
    while (start := text.find("\\frac")) >= 0:
        depths = list(accumulate((c == "(") - (c == ")") for c in text[start + 5 :]))
        middle = start + 6 + depths.index(0)
        text = f"{text[:start]}{text[start + 5 : middle]}/{text[middle:]}"
    rules = (*sympy_parser.standard_transformations, sympy_parser.implicit_multiplication, sympy_parser.convert_xor)
    return sympy_parser.parse_expr(text.replace("\\", ""), {"e": sympy.E} | names, rules)


def fractions(text):
    return list(map(Fraction, re.findall(r"\d+/\d+", text)))


@solves("Cryptarithm", levels=(0, 1, 2, 3, 4))
def cryptarithm(prompt):
    words, given = re.findall(r"\w+", prompt.split("\n\n")[1]), dict(re.findall(r"\b([A-Z]) = (\d)", prompt))
    letters = list(dict.fromkeys(word[-n] for n in range(1, 20) for word in words if n <= len(word)))
    options = {c: [int(given[c])] if c in given else range(any(w[0] == c for w in words), 10) for c in letters}

    def adds_up(places):
        scope = sorted({letter for word in words for letter in word[-places:]})

        def test(values):
            *addends, result = (int("".join(str(values[scope.index(c)]) for c in word[-places:])) for word in words)
            return (sum(addends) - result) % 10**places == 0

        return scope, when_full(test)

    digits = next(fillings(options, [(letters, different), *map(adds_up, range(1, len(words[-1]) + 2))]))
    return commas(f"{letter}={digit}" for letter, digit in digits.items())


@solves("MissingDigits")
def missing_digits(prompt):
    left, right = prompt.split("\n\n")[1].split(" = ")
    for digits in product(range(10), repeat=left.count("_")):
        text = left.replace("_", "{}").format(*digits)
        if not re.search(r"\b0", text) and value_of(ast.parse(text, mode="eval").body) == int(right):
            return f"{text} = {right}" if sum(digits) % 2 else commas(digits)
    return None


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


@solves("LinearSystem", levels=(0, 1, 2, 3, 5))
def linear_system(prompt):
    equations = [formula(line.replace("=", "- (") + ")") for line in prompt.split("\n\n")[1].splitlines()]
    return commas(f"{name} = {sympy.latex(value)}" for name, value in sympy.solve(equations).items())


@solves("PolynomialRoots", levels=ANY_LEVEL)
def polynomial_roots(prompt):
    roots = sympy.roots(formula(grab(r"\$\$(.*) = 0", prompt)))
    return commas(sympy.latex(root) for root in roots if root.is_real)


@solves("Derivative", levels=ANY_LEVEL)
def derivative(prompt):
    return "f'(x) = " + sympy.latex(formula(prompt.split("$$")[1]).diff(X), inv_trig_style="full")


@solves("Integral", levels=(0, 1, 2, 3, 4))
def integral(prompt):
    terms = sympy.Add.make_args(formula(prompt.split("$$")[1]))
    waves = sum(term for term in terms if term.has(sympy.sin, sympy.cos))
    parts = [waves, *(term for term in terms if not term.has(sympy.sin, sympy.cos))]
    return sympy.latex(sum(sympy.integrate(part, X) for part in parts), inv_trig_style="full") + " + C"


@solves("NumberTheory")
def number_theory(prompt):
    n = ints(prompt.splitlines()[0])
    if "common" in prompt:
        divisor = max(d for d in range(1, min(n) + 1) if n[0] % d == n[1] % d == 0)
        return str(divisor if "greatest" in prompt else n[0] * n[1] // divisor)
    if "^" in prompt:
        return str(n[0] ** n[1] % n[2])
    if "x leaves" in prompt:
        return str(next(x for x in range(1, n[2] + 1) if n[0] * x % n[2] == n[1]))
    if "leaves" in prompt:
        return str(next(x for x in range(1, prod(n[1::2]) + 1) if [x % m for m in n[1::2]] == n[::2]))
    return str(sympy.divisor_sigma(n[0]) if "sum of" in prompt else sympy.totient(n[0]))


@solves("Counting", levels=(0, 1, 2))
def counting(prompt):
    line = prompt.splitlines()[0]
    n = ints(line)
    if "path" in line:
        _, (width, height), *blocked = pairs(line)
        orders = combinations(range(width + height), width)
        return str(sum(not any(sum(step < x + y for step in rights) == x for x, y in blocked) for rights in orders))
    if "solutions" in line:
        return str(sum(sum(values) == n[0] for values in product(*map(range, n[1::2], [high + 1 for high in n[2::2]]))))
    if "committee" in line:
        takes = [take for take in product(*map(range, n[1::3], [high + 1 for high in n[2::3]])) if sum(take) == n[0]]
        return str(sum(prod(map(comb, n[3::3], take)) for take in takes))
    if "divisible" in line:
        return str(sum(all(x % d for d in n[2:]) for x in range(1, n[1] + 1)))
    letters, *banned = re.findall(r"[A-Z]{2,}", line)
    strings = [""]
    for _ in range(n[0]):
        strings = [text + c for text in strings for c in letters if not any(run in text + c for run in banned)]
    return str(len(strings))


@solves("Probability")
def probability(prompt):
    line = prompt.splitlines()[0].replace("from 1 up", "")
    n, chances = ints(line), fractions(line)
    if "dice" in line:
        return str(
            Fraction(
                sum(n[-2] <= sum(roll) + len(roll) <= n[-1] for roll in product(*map(range, n[:-2]))), prod(n[:-2])
            )
        )
    if "urn" in line:

        @cache
        def chance(left, draws):
            if not draws:
                return n[0] - left[0] >= n[-2] and n[1] - left[1] <= n[-1]
            after = ((count, (*left[:at], count - 1, *left[at + 1 :])) for at, count in enumerate(left) if count)
            return sum(Fraction(count, sum(left)) * chance(rest, draws - 1) for count, rest in after)

        return str(chance(tuple(n[:-3]), n[-3]))
    if "events" in line:
        counts = range(n[-1] * ("at most" not in line), 99 if "at least" in line else n[-1] + 1)
        outcomes = [outcome for outcome in product((0, 1), repeat=len(chances)) if sum(outcome) in counts]
        return str(
            sum(prod(p if on else 1 - p for p, on in zip(chances, outcome, strict=True)) for outcome in outcomes)
        )
    if "coins" in line:
        kinds = [
            (kind, Fraction(p))
            for count, kind, p in re.findall(r"(\d+) of kind (.), with ([\d/]+)", line)
            for _ in range(int(count))
        ]
        odds = [(kind, p ** n[-2] * (1 - p) ** n[-1]) for kind, p in kinds]
        return str(sum(odd for kind, odd in odds if f"kind {kind}?" in line) / sum(odd for _, odd in odds))
    top = [0, *sympy.symbols(f"p:{len(chances)}"), 1]
    return str(
        sympy.solve([p * top[at + 2] + (1 - p) * top[at] - top[at + 1] for at, p in enumerate(chances)])[top[n[0]]]
    )


@solves("LinearAlgebra", levels=(0, 1, 2, 3, 6))
def linear_algebra(prompt):
    one, *other = (sympy.Matrix(ast.literal_eval(text)) for text in re.findall(r"\[\[.*?\]\]", prompt))
    if "determinant" in prompt:
        return str(one.det())
    if "inverse" in prompt:
        return sympy.latex(one.inv().row(ints(prompt)[0] - 1))
    if "eigenvalues" in prompt:
        return commas(sorted(one.eigenvals(multiple=True)))
    factors = [one if name == "A" else other[0] for name in grab(r"What is (.*) v\?", prompt).split()]
    return sympy.latex(sympy.MatMul(*factors, sympy.Matrix(ints(grab(r"vector (.*?\])", prompt)))).doit())


@solves("Geometry")
def geometry(prompt):
    places = pairs(prompt)
    points = list(map(sympy.Point, places))
    if "area" in prompt:
        return str(abs(sympy.convex_hull(*points).area))
    if "strictly" in prompt:
        box = product(*(range(min(axis), max(axis)) for axis in zip(*places, strict=True)))
        sides = list(pairwise([*places, places[0]]))
        turns = ([(c - a) * (y - b) - (d - b) * (x - a) for (a, b), (c, d) in sides] for x, y in box)
        return str(sum(min(each) > 0 or max(each) < 0 for each in turns))
    if "meet" in prompt:
        [result] = sympy.Line(*points[:2]).intersection(sympy.Line(*points[2:]))
    elif "circle" in prompt:
        result = sympy.Triangle(*points).circumcenter
    else:
        result = points[0]
        for ends in zip(points[1::2], points[2::2], strict=True):
            result = 2 * sympy.Line(*ends).projection(result) - result
    return f"({result.x}, {result.y})"


@solves("Recurrence", levels=ANY_LEVEL)
def recurrence(prompt):
    start, rules = re.search(r"Let (.*?)\. For each later n, (.*)\. What", prompt).groups()
    known = {(name, int(n)): int(value) for name, n, value in re.findall(r"(\w)\((\d+)\) = (-?\d+)", start)}

    def value(text, n):
        text = re.sub(r"(\w)\(n-(\d+)\)", lambda found: f"({term(found[1], n - int(found[2]))})", text)
        return value_of(ast.parse(text.replace("n", str(n)), mode="eval").body)

    @cache
    def term(name, n):
        if (name, n) in known:
            return known[name, n]
        if modular := re.search(r"when (.*) is divided by (\d+)", rules):
            return value(modular[1], n) % int(modular[2])
        if cases := re.fullmatch(r"a\(n\) = (.*) if (\d+) divides .* = (.*)", rules):
            return value(cases[3] if term(name, n - 1) % int(cases[2]) else cases[1], n)
        return value(grab(rf"{name}\(n\) = (.*?)(?: and|$)", rules), n)

    return str(term("a", int(grab(r"What is a\((\d+)", prompt))))


@solves("ChainedProblems", levels=(0, 1, 2, 3, 4, 5))
def chained_problems(prompt):
    answers = []
    for line in items(prompt):
        if link := re.match(r"Let m be the answer to problem (\d+), (plus|minus) (\d+)\. (.*)", line):
            key = int(answers[int(link[1]) - 1]) + int(link[3]) * (1 if link[2] == "plus" else -1)
            line = re.sub(r"\bm\b", str(key), link[4])
        solver = (
            recurrence if line.startswith("Let") else arithmetic if re.match(r"What is [(\d]", line) else number_theory
        )
        answers.append(solver(line))
    return commas(answers) if "all the answers" in prompt else answers[-1]


@solves("WordProblem", levels=(0, 1, 2, 3, 6))
def word_problem(prompt):
    story, question = re.sub(r"[Tt]he number of (\w+)'s (\w+)", r"\1_\2", prompt).split("\n\n")[:2]
    spellings = {
        r"(\d+) more than": r"\1 +",
        r"(\d+) less than": r"-\1 +",
        "times": "*",
        ", minus": " -",
        "the sum of": "",
        " and ": " + ",
    }
    for words, sign in spellings.items():
        story = re.sub(words, sign, story)
    equations = [formula(sentence.replace(" is ", " - (") + ")") for sentence in story[:-1].split(". ")]
    return str(sympy.solve(equations)[sympy.Symbol(question.split()[-1][:-1])])


@solves("BeamReactions", levels=ANY_LEVEL)
def beam_reactions(prompt):
    _, _, pin, roller = ints(prompt.splitlines()[0])
    forces, couple = [], 0
    for line in re.findall(r"^- (.*)", prompt, re.MULTILINE):
        n = ints(line)
        if "couple" in line:
            couple += -n[0] if "counter" in line else n[0]
        elif "force" in line:
            forces.append(n)
        else:  # Simpson's rule is exact here.
            sixth = (n[1] - n[0]) / 6
            forces += [(sixth * n[2], n[0]), (2 * sixth * (n[2] + n[-1]), (n[0] + n[1]) / 2), (sixth * n[-1], n[1])]
    a, b = (
        (sum(f * (x - at) for f, x in forces) + couple) / (other - at) for at, other in ((roller, pin), (pin, roller))
    )
    return rf"R_B = {b:.2f}\ \text{{kN}}, \quad R_A = {a:.2f}\ \text{{kN}}"


@solves("Stoichiometry", levels=(0, 1, 2, 3, 6))
def stoichiometry(prompt, balanced=True, limiting=min):
    """`limiting` is given each weighed reactant's batches and grams."""
    masses, grams = dict(re.findall(r"(\w+) ([\d.]+\d)", grab("masses: (.*)", prompt))), 0

    def atoms(name):
        name = re.sub(r"\((\w+)\)(\d)", lambda found: found[1] * int(found[2]), name)
        return [element for element, n in re.findall(r"([A-Z][a-z]?)(\d*)", name) for _ in range(int(n or 1))]

    for line in items(prompt):
        names, wanted = re.findall(r"[\w()]+", line.partition(". ")[0]), grab(r"collect the ([\w()]+)", line)
        balance = only(sympy.Matrix([[atoms(name).count(element) for name in names] for element in masses]).nullspace())
        batch = {
            name: (abs(n) if balanced else 1) * sum(float(masses[e]) for e in atoms(name))
            for name, n in zip(names, balance, strict=True)
        }
        weighed = re.findall(r"([\d.]+) g of ([\w()]+)", line)
        batches, _ = limiting([(float(mass) / batch[name], float(mass)) for mass, name in weighed])
        grams += batches * batch[wanted] * int((re.findall(r"(\d+)%", line) or [100])[0]) / 100
    return rf"{float(grams):.4g}\,\text{{g}}"


@solves("UnitConversion", levels=ANY_LEVEL)
def unit_conversion(prompt):
    worth, lines = dict.fromkeys(("m", "kg", "s"), 1.0), re.findall(r"^1 (\w+) = (\S+) (\w+)", prompt, re.MULTILINE)
    for one, factor, other in lines * len(lines):
        if other in worth:
            worth.setdefault(one, float(factor) * worth[other])
        elif one in worth:
            worth[other] = worth[one] / float(factor)
    amount, given, wanted = re.search(r"Convert (\S+) (\S+) to (\S+)\.", prompt).groups()
    parts = re.findall(r"(/?)([a-z]+)(?:\^(\d))?", given)
    digits, exponent = (
        f"{float(amount) * prod(worth[u] ** (int(n or 1) * (-1 if under else 1)) for under, u, n in parts):.3e}".split(
            "e"
        )
    )
    return rf"{digits} \times 10^{{{int(exponent)}}} \text{{ {wanted} }}"
