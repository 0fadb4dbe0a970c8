"""verify_math beside Math-Verify, for accuracy and speed.

    pip install math-verify==0.9.0
    python benchmarks/math_verifier.py DATA_FOLDER

The folder holds the files that docs/architecture.md lists. Both sides read the gold and the reply on every call.
"""

import argparse
import logging
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import math_verify

from rlvr_envs.files import read_records
from rlvr_verifiers import verify_math

Case = tuple[str, str, bool]
Judge = Callable[[str, str], bool]


def ours(gold: str, reply: str) -> bool:
    return verify_math(gold, reply).correct


def theirs(gold: str, reply: str) -> bool:
    # It reads LaTeX only between delimiters.
    return math_verify.verify(math_verify.parse(gold if "$" in gold else f"${gold}$"), math_verify.parse(reply))


def datasets(folder: Path) -> Iterator[tuple[str, list[Case]]]:
    def rows(name: str) -> list[dict]:
        return [row for _, row in read_records(folder / f"{name}.jsonl")]

    for name in ("reported_math", "gsm8k_replies"):
        yield name, [(row["gold"], row["response"], row["label"]) for row in rows(name)]
    yield "math500", [(row["answer"], row["solution"], True) for row in rows("math500")]
    for name, form in (("hardverify, boxed", "\\boxed{{{}}}"), ("hardverify, bare", "{}")):
        yield name, [(row["gold"], form.format(row["response"]), row["label"]) for row in rows("hardverify")]


def accuracy(folder: Path) -> None:
    print("| set | rows | we agree | Math-Verify agrees | our false accepts | its false accepts |")
    print("| --- |" + " ---: |" * 5)
    for name, cases in datasets(folder):
        found = [[(judge(gold, reply), label) for gold, reply, label in cases] for judge in (ours, theirs)]
        agreed = [sum(said == label for said, label in side) for side in found]
        false = [sum(said and not label for said, label in side) for side in found]
        print("| " + " | ".join(map(str, (name, len(cases), *agreed, *false))) + " |", flush=True)


# A gold, and the same value in another form, which is wrong if `off` is not 0.
FORMS: dict[str, Callable[[int, int, int], tuple[str, str]]] = {
    "integers": lambda a, b, off: (f"{a * b}", f"{a * b + off}"),
    "fractions": lambda a, b, off: (rf"\frac{{{a}}}{{{b}}}", rf"\dfrac{{{2 * a + off}}}{{{2 * b}}}"),
    "radicals": lambda a, b, off: (rf"{a}\sqrt{{{b}}}", rf"\sqrt{{{a * a * b + off}}}"),
    "intervals": lambda a, b, off: (rf"[-{a}, \frac{{{b}}}{{7}})", rf"\left[-{a}, {b + off}/7\right)"),
}


def reasoning(rng: random.Random, length: int) -> str:
    lines = []
    while length > 0:
        a, b = rng.randrange(1000), rng.randrange(1000)
        lines.append(rf"Next we add the parts, and find that $x_{{{a}}} = {a} + \frac{{{2 * b}}}{{2}} = {a + b}$.")
        length -= len(lines[-1]) + 1
    return "\n".join(lines)


def timed(judge: Judge, cases: list[Case]) -> tuple[float, int]:
    """Seconds for a call, and the number of wrong verdicts."""
    start = time.perf_counter()
    mistakes = sum(judge(gold, reply) != label for gold, reply, label in cases)
    return (time.perf_counter() - start) / len(cases), mistakes


def compare(name: str, rounds: list[list[Case]]) -> None:
    found = [(timed(ours, cases), timed(theirs, cases)) for cases in rounds]
    seconds = [median(pair[side][0] for pair in found) for side in (0, 1)]
    mistakes = [sum(pair[side][1] for pair in found) for side in (0, 1)]
    times = " | ".join(f"{1000 * each:,.3f}" for each in seconds)
    print(f"| {name} | {times} | {seconds[1] / seconds[0]:,.0f} | {mistakes[0]} / {mistakes[1]} |", flush=True)


def speed(count: int) -> None:
    rng = random.Random(0)

    def case(form: str, off: int) -> Case:
        gold, answer = FORMS[form](rng.randrange(2, 10**4), rng.randrange(2, 10**4), off)
        return gold, f"{reasoning(rng, 2000)}\nSo the answer is $\\boxed{{{answer}}}$.", not off

    print("\n| reply | ours, ms | Math-Verify, ms | ratio | wrong verdicts, ours / its |\n| --- |" + " ---: |" * 4)
    for form in FORMS:
        for judge in (ours, theirs):
            timed(judge, [case(form, off) for off in (0, 1)])  # Imports and first-use set-up.
        compare(form, [[case(form, index % 2) for index in range(count)] for _ in range(5)])
    hostile: dict[str, Callable[[int], tuple[str, bool]]] = {
        "a power tower": lambda n: (rf"\boxed{{{n}^{{9^{{9^9}}}}}}", False),
        "a huge factorial": lambda n: (rf"\boxed{{{n * 10**9}!}}", False),
        "1 MB, then a box": lambda n: (rf"{reasoning(rng, 10**6)} So $\boxed{{{n}}}$.", True),
        "1 MB, then a sentence": lambda n: (f"{reasoning(rng, 10**6)} So we are left with {n}.", True),
    }
    for name, make in hostile.items():
        compare(name, [[(str(n), *make(n))] for n in (7, 8, 9)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="without it, only speed is measured")
    parser.add_argument("--count", type=int, default=200, help="replies in each of five rounds")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # Math-Verify logs each time-out.
    if arguments.folder:
        accuracy(arguments.folder)
    speed(arguments.count)
