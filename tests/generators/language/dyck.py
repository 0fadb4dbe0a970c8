import re

from tests.generators.reading import items
from tests.generators.solving import ANY_LEVEL, solves


def without_pairs(text):
    text = text.replace(" ", "")
    while (shorter := re.sub(r"\(\)|\[\]|<>", "", text)) != text:
        text = shorter
    return text


@solves("Dyck", levels=ANY_LEVEL)
def dyck(prompt):
    return without_pairs(prompt.split("\n\n")[1])[::-1].translate(str.maketrans("([<", ")]>"))


@solves("DyckErrors", levels=ANY_LEVEL)
def dyck_errors(prompt):
    text = prompt.split("\n\n")[1].replace(" ", "")
    if "the sum" in prompt:
        stack, total = [], 0
        for position, bracket in enumerate(text, 1):
            if bracket in "([<":
                stack.append(bracket)
            elif without_pairs(stack.pop() + bracket):
                total += position
        return str(total)
    return str(next(end for end in range(len(text) + 1) if without_pairs(text[:end]).strip("([<")))


@solves("DyckTrace", levels=ANY_LEVEL)
def dyck_trace(prompt):
    before, wrong = "", []
    for number, line in enumerate(items(prompt), 1):
        stack = re.sub("empty| ", "", line.partition(":")[2])
        if without_pairs(before + line.split()[1]) != stack:
            wrong.append(str(number))
        before = stack
    return ", ".join(wrong) or "0"
