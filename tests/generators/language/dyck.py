import re
from itertools import accumulate, pairwise

from tests.generators.reading import items
from tests.generators.solving import ANY_LEVEL, shortcut_for, solves


def without_pairs(text):
    text = text.replace(" ", "")
    while (shorter := re.sub(r"\(\)|\[\]|<>", "", text)) != text:
        text = shorter
    return text


@solves("Dyck", levels=ANY_LEVEL)
def dyck(prompt):
    return without_pairs(prompt.split("\n\n")[1])[::-1].translate(str.maketrans("([<", ")]>"))


@solves("DyckErrors", levels=(0, 1, 2, 3, 6))
def dyck_errors(prompt):
    text = prompt.split("\n\n")[1].replace(" ", "")
    return str(next(end for end in range(len(text) + 1) if without_pairs(text[:end]).strip("([<")))


@solves("DyckTrace", levels=ANY_LEVEL)
def dyck_trace(prompt):
    read = ""
    for number, line in enumerate(items(prompt), 1):
        read += line.split()[1]
        if without_pairs(read) != re.sub("empty| ", "", line.partition(":")[2]):
            return str(number)
    return "0"


def brackets_in(prompt):
    return prompt.split("\n\n")[1].split()


def closers_after_closers(prompt):
    return [at for at, pair in enumerate(pairwise(brackets_in(prompt)), 2) if set(pair) <= set(")]>")]


@shortcut_for("DyckErrors")
def first_closer_after_a_closer(prompt):
    return closers_after_closers(prompt)[0]


@shortcut_for("DyckErrors")
def last_closer_after_a_closer(prompt):
    return closers_after_closers(prompt)[-1]


@shortcut_for("DyckErrors")
def count_each_kind(prompt):
    brackets = brackets_in(prompt)
    depths = [accumulate((b == one) - (b == other) for b in brackets) for one, other in ("()", "[]", "<>")]
    return next((at for at, each in enumerate(zip(*depths, strict=True), 1) if min(each) < 0), 0)


@shortcut_for("DyckErrors")
def look_past_one_pair(prompt):
    found = re.search(r"\(\.\.[\]>]|\[\.\.[)>]|<\.\.[)\]]", re.sub(r"\(\)|\[\]|<>", "..", "".join(brackets_in(prompt))))
    return found.end() if found else 0
