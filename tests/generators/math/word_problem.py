import re

import sympy

from tests.generators.math.shared import formula
from tests.generators.solving import solves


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
