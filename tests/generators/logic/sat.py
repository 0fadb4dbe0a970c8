import re
from itertools import product

from rlvr_verifiers.rules.logic.sat import SATChecker
from tests.generators.solving import Replies, solves


@solves("SAT", also=[{"literals": 5}])
def sat(prompt):
    count = int(re.search(r"x1 to x(\d+)", prompt)[1])
    clauses = [re.findall(r"(NOT )?x(\d+)", line) for line in re.findall(r"^\d+\. (.*)", prompt, re.M)]
    return next(
        " ".join(values)
        for values in product("TF", repeat=count)
        if all(any(values[int(n) - 1] == ("F" if no else "T") for no, n in clause) for clause in clauses)
    )


REPLIES = [
    Replies(
        SATChecker(3, [[1, 2], [-1, 3], [-2, -3]]),
        accepted=[
            r"T\:F\:T",
            r"\text{T}\enspace\text{F}\hspace{2pt}\text{T}",
            "T F T",
            "F T F",
            "true, false, true",
            "101",
            "TFT",
            "x3=T, x1=T, x2=F",
            "x_{1} = 0, x_2 = 1, x_3 = 0",
        ],
        rejected={
            "T T T": "Clause 3 is false",
            "T F": "one value for each",
            "T F maybe": "neither T nor F",
            "x1=T, x1=F, x2=F, x3=T": "given twice",
            "x1=T, x2=F, x4=T": "not a variable",
        },
    ),
    Replies(SATChecker(8, [[n] for n in range(1, 9)]), credit={"T T T T T T F F": 1 / 2}),
]
