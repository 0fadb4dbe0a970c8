"""verify_math beside Math-Verify, for accuracy and speed.

    pip install math-verify==0.9.0
    python benchmarks/math_verifier.py DATA_FOLDER

The folder holds the files that CONTRIBUTING.md lists. Both sides read the gold and the reply on every call.
Times are CPU time, except for the hostile replies, since Math-Verify's time-out goes by the clock.
"""

import argparse
import logging
import random
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

import math_verify

from rlvr_envs.util.files import read_records
from rlvr_verifiers import verify_math


class Case(NamedTuple):
    gold: str
    reply: str
    label: bool
    question: str = ""


Judge = Callable[[Case], bool]


def ours(case: Case) -> bool:
    return verify_math(case.gold, case.reply, question=case.question).correct


def theirs(case: Case) -> bool:
    # It reads LaTeX only between delimiters, and takes no question.
    gold = case.gold if "$" in case.gold else f"${case.gold}$"
    return math_verify.verify(math_verify.parse(gold), math_verify.parse(case.reply))


def datasets(folder: Path) -> Iterator[tuple[str, list[Case]]]:
    def rows(name: str) -> list[dict]:
        return [row for _, row in read_records(folder / f"{name}.jsonl")]

    def labelled(name: str, form: str = "{}", asked: bool = False) -> list[Case]:
        return [
            Case(row["gold"], form.format(row["response"]), row["label"], row.get("question", "") if asked else "")
            for row in rows(name)
        ]

    yield "reported_math", labelled("reported_math")
    yield "reported_replies, with the question", labelled("reported_replies", asked=True)
    yield "gsm8k_replies", labelled("gsm8k_replies")
    math500 = rows("math500")
    yield "math500", [Case(row["answer"], row["solution"], True) for row in math500]
    yield "math500, with the question", [Case(row["answer"], row["solution"], True, row["problem"]) for row in math500]
    echoes = [Case(row["answer"], row["problem"], False, row["problem"]) for row in math500]
    yield "math500, the question as the reply", echoes
    yield "hardverify, boxed", labelled("hardverify", "\\boxed{{{}}}")
    yield "hardverify, boxed, with the question", labelled("hardverify", "\\boxed{{{}}}", asked=True)
    yield "hardverify, bare", labelled("hardverify")


def verdicts(judge: Judge, cases: list[Case]) -> tuple[list[tuple[bool, bool]], float]:
    """Each verdict with its label, and the seconds that they took."""
    start = time.process_time()
    found = [(judge(case), case.label) for case in cases]
    return found, time.process_time() - start


def accuracy(folder: Path) -> None:
    print("| set | rows | we agree | Math-Verify agrees | our false accepts | its false accepts | ratio of speed |")
    print("| --- |" + " ---: |" * 6)
    for judge in (ours, theirs):
        judge(Case(r"\sqrt2", r"\boxed{2/\sqrt2}", True, "Find $x^2$."))  # Imports and first-use set-up.
    for name, cases in datasets(folder):
        found, seconds = zip(*(verdicts(judge, cases) for judge in (ours, theirs)), strict=True)
        agreed = [sum(said == label for said, label in side) for side in found]
        false = [sum(said and not label for said, label in side) for side in found]
        ratio = round(seconds[1] / seconds[0])
        print("| " + " | ".join(map(str, (name, len(cases), *agreed, *false, ratio))) + " |", flush=True)


# A gold, and the same value in another form, which is wrong if `off` is not 0.
FORMS: dict[str, Callable[[int, int, int], tuple[str, str]]] = {
    "integers": lambda a, b, off: (f"{a * b}", f"{a * b + off}"),
    "fractions": lambda a, b, off: (rf"\frac{{{a}}}{{{b}}}", rf"\dfrac{{{2 * a + off}}}{{{2 * b}}}"),
    "radicals": lambda a, b, off: (rf"{a}\sqrt{{{b}}}", rf"\sqrt{{{a * a * b + off}}}"),
    "intervals": lambda a, b, off: (rf"[-{a}, \frac{{{b}}}{{7}})", rf"\left[-{a}, {b + off}/7\right)"),
}


def question(a: int, b: int) -> str:
    """New for each reply, so that no cache helps, and with formulas that the answer could be a copy of."""
    return (
        rf"In triangle $ABC$, $AB = {a + 1}$ and $\angle BAC = 60^\circ$. The point $D$ lies on $BC$ so that "
        rf"$\frac{{BD}}{{DC}} = \frac{{2}}{{{2 * b + 1}}}$, and $f(x) = x^2 + {b + 1}x$. Find what this gives."
    )


def reasoning(rng: random.Random, length: int) -> str:
    lines = []
    while length > 0:
        a, b = rng.randrange(1000), rng.randrange(1000)
        lines.append(rf"Next we add the parts, and find that $x_{{{a}}} = {a} + \frac{{{2 * b}}}{{2}} = {a + b}$.")
        length -= len(lines[-1]) + 1
    return "\n".join(lines)


def timed(judge: Judge, cases: list[Case], clock: Callable[[], float] = time.process_time) -> tuple[float, int]:
    """Seconds for a call, and the number of wrong verdicts."""
    start = clock()
    mistakes = sum(judge(case) != case.label for case in cases)
    return (clock() - start) / len(cases), mistakes


def compare(name: str, rounds: list[list[Case]], clock: Callable[[], float] = time.process_time) -> None:
    found = [(timed(ours, cases, clock), timed(theirs, cases, clock)) for cases in rounds]
    seconds = [median(pair[side][0] for pair in found) for side in (0, 1)]
    mistakes = [sum(pair[side][1] for pair in found) for side in (0, 1)]
    times = " | ".join(f"{1000 * each:,.3f}" for each in seconds)
    print(f"| {name} | {times} | {seconds[1] / seconds[0]:,.0f} | {mistakes[0]} / {mistakes[1]} |", flush=True)


def speed(count: int) -> None:
    rng = random.Random(0)

    def case(form: str, off: int, asked: bool) -> Case:
        a, b = rng.randrange(2, 10**4), rng.randrange(2, 10**4)
        gold, answer = FORMS[form](a, b, off)
        reply = f"{reasoning(rng, 2000)}\nSo the answer is $\\boxed{{{answer}}}$."
        return Case(gold, reply, not off, question(a, b) if asked else "")

    print("\n| reply | ours, ms | Math-Verify, ms | ratio | wrong verdicts, ours / its |\n| --- |" + " ---: |" * 4)
    for asked, form in product((False, True), FORMS):
        for judge in (ours, theirs):
            timed(judge, [case(form, off, asked) for off in (0, 1)])  # Imports and first-use set-up.
        rounds = [[case(form, index % 2, asked) for index in range(count)] for _ in range(5)]
        compare(f"{form}, with the question" if asked else form, rounds)
    hostile: dict[str, Callable[[int], tuple[str, bool]]] = {
        "a power tower": lambda n: (rf"\boxed{{{n}^{{9^{{9^9}}}}}}", False),
        "a huge factorial": lambda n: (rf"\boxed{{{n * 10**9}!}}", False),
        "1 MB, then a box": lambda n: (rf"{reasoning(rng, 10**6)} So $\boxed{{{n}}}$.", True),
        "1 MB, then a sentence": lambda n: (f"{reasoning(rng, 10**6)} So we are left with {n}.", True),
    }
    for name, make in hostile.items():
        compare(name, [[Case(str(n), *make(n))] for n in (7, 8, 9)], time.perf_counter)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only speed is measured")
    parser.add_argument("--count", type=int, default=200, help="replies in each of five rounds")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # Math-Verify logs each time-out.
    if arguments.folder:
        accuracy(arguments.folder)
    speed(arguments.count)
