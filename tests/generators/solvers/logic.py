"""Each one reads the sentences back, and applies them or tries every case."""

import ast
import re
from functools import cache
from itertools import product

import numpy as np

from tests.generators.prompt_solvers import only, value_of
from tests.generators.solvers.shared import ANY_LEVEL, commas, fillings, grab, ints, items, solves, split, when_full


@solves("Entailment")
def entailment(prompt):
    people, lines = split(grab(r"people are (.*?)\.", prompt)), items(prompt)
    traits = sorted(set(re.findall(r"\bis (?:not )?(\w+)", " ".join(lines))))
    admires, worlds = re.findall(r"(\w+) admires (\w+)\.", prompt), np.arange(2 ** (len(people) * len(traits)))

    def fits(person, text):
        return [
            (worlds >> people.index(person) * len(traits) + traits.index(trait) & 1) != bool(negated)
            for negated, trait in re.findall(r"\bis (not )?(\w+)", text)
        ]

    def holds(text):
        if text.startswith("Everyone who admires"):
            return np.all([~fits(other, text)[0] | fits(one, text)[1] for one, other in admires], 0)
        if text.startswith("Everyone"):
            return np.all([~np.all(fits(each, text)[:-1], 0) | fits(each, text)[-1] for each in people], 0)
        if text.startswith("Someone"):
            return np.any([np.all(fits(each, text), 0) for each in people], 0)
        return np.any(fits(text.split()[0], text), 0)

    premises, claims = map(items, prompt.split("Claims:"))
    for premise in premises:
        worlds = worlds[holds(premise)] if " is " in premise else worlds
    assert len(worlds)
    return commas("true" if truths.all() else "unknown" if truths.any() else "false" for truths in map(holds, claims))


@solves("RuleChaining", levels=ANY_LEVEL)
def rule_chaining(prompt):
    facts, rules = split(grab(r"creature is (.*?)\.", prompt)), re.findall(r"that is (.*) is (\w+)\.", prompt)

    @cache
    def follows(word):
        return word in facts or any(all(map(follows, split(needs))) for needs, result in rules if result == word)

    return commas(filter(follows, split(grab(r"creature be: (.*)\?", prompt))))


@solves("WebOfLies")
def web_of_lies(prompt):
    name, role = re.search(r"(\w+) is (a liar|honest)\.\n\n", prompt).groups()
    rules = [([name], lambda v: v == [role == "honest"])]
    for speaker, claim in re.findall(r"(\w+) says that (.*)", prompt):
        about = re.findall(r"[A-Z]\w+", claim)
        [number] = ints(claim) or ["liar" not in claim]
        counts = range(number * ("at most" not in claim), 9 if "at least" in claim else number + 1)
        rules.append(([speaker, *about], when_full(lambda v, counts=counts: v[0] == (sum(v[1:]) in counts))))
    honest = only(fillings({person: (False, True) for scope, _ in rules for person in scope}, rules))
    return commas(f"{p} is {'honest' if honest[p] else 'a liar'}" for p in split(grab(r"people: (.*)\?", prompt)))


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


@solves("GoodsExchange", levels=ANY_LEVEL)
def goods_exchange(prompt):
    owners = {thing: name for name, thing in re.findall(r"(\w+) has the (\w+)", prompt)}
    for line in items(prompt):
        holders = [owners[thing] for thing in re.findall(r"the (\w+)", line) if thing in owners]
        swaps = re.findall(r"(\w+) swaps with ([A-Z]\w+)", line)
        if line.startswith("If"):
            pair = swaps[holders[0] != swaps[0][0]]
        else:
            pair = swaps[0] if swaps else [line.split()[0], *holders][-2:] if holders else []
        passes = dict(zip(pair, pair[::-1], strict=True)) | dict(
            re.findall(r"([A-Z]\w+) (?:passes )?to ([A-Z]\w+)", line)
        )
        owners = {thing: passes.get(name, name) for thing, name in owners.items()}
    return commas(f"{name} has the {thing}" for thing, name in owners.items())


@solves("ObjectProperties", levels=(0, 1, 2, 3, 6))
def object_properties(prompt):
    sorts = [
        set(words.split())
        for words in ("small medium large", "red green blue white", "glass metal wooden", "cubes balls rings cones")
    ]

    def objects(text):
        return [
            set(words.split())
            for count, words in re.findall(r"(\d+) (\w+ \w+ \w+ \w+)", text)
            for _ in range(int(count))
        ]

    def described(words):
        return set(words) & set().union(*sorts)

    box = objects(prompt.splitlines()[0])
    for line in items(prompt):
        words = re.findall(r"\w+", line)
        if line.startswith("Take"):
            box = [thing for thing in box if not thing >= described(words)]
        elif ints(line):
            box += objects(line)
        else:
            wanted, sort = described(words[:-1]), next(sort for sort in sorts if words[-1] in sort)
            changed = [thing - sort | {words[-1]} for thing in box if thing >= wanted]
            box = changed + [thing for thing in box if "copy" in line or not thing >= wanted]
    return str(sum(thing >= described(grab("How many (.*) are", prompt).split()) for thing in box))


@solves("SpatialRing", levels=ANY_LEVEL)
def spatial_ring(prompt):
    def offsets(text):
        return [int(n) * (-1 if back else 1) for n, back in re.findall(r"(\d+) places? (counter)?clock", text)]

    size, facts = int(grab(r"has (\d+)", prompt)), re.findall(r"The (\w+) is (.*?) from the (\w+)\.", prompt)
    places = {grab(r"start at the (\w+)", prompt): 0}
    while len(places) < size:
        for one, gap, other in facts:
            if other in places:
                places[one] = places[other] + sum(offsets(gap))
            elif one in places:
                places[other] = places[one] - sum(offsets(gap))
    walked = sum(offsets(grab("You walk (.*)", prompt)))
    return "the " + only(name for name, place in places.items() if (place - walked) % size == 0)


@solves("SpatialTree", levels=ANY_LEVEL)
def spatial_tree(prompt):
    below = {name: split(names) for name, names in re.findall(r"under the (\w+), from left to right: (.*)\.", prompt)}
    above = {child: name for name, children in below.items() for child in children}

    def path(name):
        return (*path(above[name]), below[above[name]].index(name)) if name in above else ()

    names, here = {path(name): name for name in [*below, *above]}, path(grab(r"start at the (\w+)", prompt))
    for move in grab(r"You (go .*?)\.", prompt).split(", then "):
        if "along" in move:
            row = sorted(each for each in names if len(each) == len(here))
            here = row[row.index(here) + ints(move)[0] * (1 if "right" in move else -1)]
        else:
            here = (*here, ints(move)[0] - 1) if "down" in move else here[:-1]
    return names[here]


def induced(prompt, meanings, examples, asked):
    lines = re.findall(r"^- (.*)", prompt, re.MULTILINE)
    steps = [only(step for words, step in meanings.items() if words in line) for line in lines]

    def run(rule, value):
        for step in rule:
            value = step(np.array(value, dtype=int)) if len(value) else value
        return np.array(value, dtype=int).tolist()

    rules = product(steps, repeat=int(grab(r"applies (\d+)", prompt)))
    return only({str(run(rule, asked)) for rule in rules if all(run(rule, one) == other for one, other in examples)})


@solves("ListFunction", levels=(0, 1, 2, 3, 4, 5))
def list_function(prompt):
    meanings = {
        "reverse": np.flip,
        "sort": np.sort,
        "drop the first": lambda a: a[1:],
        "drop the last": lambda a: a[:-1],
        "move the first": lambda a: np.roll(a, -1),
        "first two": lambda a: a[[1, 0, *range(2, len(a))]],
        "first and last": lambda a: a[[-1, *range(1, len(a) - 1), 0]],
        "copy": lambda a: np.append(a, a[0]),
        "odd places": lambda a: [*a[::2], *a[1::2]],
        "add 3": lambda a: a + 3,
        "double": lambda a: a * 2,
        "its place": lambda a: a + np.arange(len(a)) + 1,
        "last digit": lambda a: a % 10,
        "sum of": np.cumsum,
        "equals the largest": lambda a: a[a != a.max()],
        "even numbers": lambda a: [*a[a % 2 == 0], *a[a % 2 == 1]],
    }
    examples = [list(map(ints, line.split("->"))) for line in prompt.splitlines() if "->" in line]
    return induced(prompt, meanings, examples, ints(grab("make of (.*)", prompt)))


@solves("GridInduction", levels=(0, 1, 2, 3, 4, 5))
def grid_induction(prompt):
    meanings = {
        "quarter turn": lambda a: np.rot90(a, -1),
        "left to right": np.fliplr,
        "top to bottom": np.flipud,
        "transpose": np.transpose,
        "move the top row": lambda a: np.roll(a, -1, 0),
        "move the left column": lambda a: np.roll(a, -1, 1),
        "top two": lambda a: a[[1, 0, 2, 3]],
        "outer columns": lambda a: a[:, [3, 1, 2, 0]],
        "reverse the top": lambda a: [a[0, ::-1], *a[1:]],
        "overwrite": lambda a: a[[0, 1, 2, 0]],
        "every 1 into 2": lambda a: np.where((a == 1) | (a == 2), 3 - a, a),
        "add 1": lambda a: (a + 1) % 4,
        "every 3 into 0": lambda a: a % 3,
        "move the 0s": lambda a: [[*row[row > 0], *row[row == 0]] for row in a],
    }
    *grids, asked = ([ints(row) for row in text.splitlines()] for text in re.findall(r"(?:\d \d \d \d\n){4}", prompt))
    return induced(prompt, meanings, list(zip(grids[::2], grids[1::2], strict=True)), asked)


@solves("FindError", levels=ANY_LEVEL)
def find_error(prompt, compared=lambda value: value):
    def is_false(line):
        sides = ast.parse(line.replace("=", ","), mode="eval").body.elts
        return compared(value_of(sides[0])) != compared(value_of(sides[1]))

    return str(only([number for number, line in enumerate(items(prompt), 1) if is_false(line)] or [0]))
