import re

from tests.generators.math.arithmetic import arithmetic
from tests.generators.math.number_theory import number_theory
from tests.generators.math.recurrence import recurrence
from tests.generators.reading import commas, items
from tests.generators.solving import solves


@solves("ChainedProblems", levels=(0, 1, 2, 3, 4, 5), also=[{"all_answers": True}])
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
