"""How many mutants of the reference do the hidden tests catch? Every verdict comes from the real verifier.

The mutations are made here, and are broader than those that the generators choose their tests by. A mutant that
survives is left out as equivalent only if a far larger test cannot tell it from the reference either.
"""

import argparse
import random
import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import rlvr_envs
from rlvr_generators.code.schemas import random_schema
from rlvr_generators.rng import Rng
from rlvr_verifiers.sandbox.settings import in_parallel

RELATIONS = ["<", "<=", ">", ">="]
GROUPS = {
    "python": [
        [*RELATIONS, "==", "!="],
        ["+", "-", "*", "//", "%"],
        ["and", "or"],
        ["min", "max"],
        ["i", "j"],
        ["abs", ""],
    ],
    "sql": [
        *([*RELATIONS, "=", "<>"], ["AND", "OR"], ["MIN", "MAX", "SUM", "AVG", "COUNT"], ["ASC", "DESC"]),
        *([word, ""] for word in ("NOT", "DISTINCT", "LEFT")),
    ],
    "verilog": [
        *([*RELATIONS, "==", "!="], ["+", "-"], ["&", "|", "^"], ["<<", ">>", ">>>"], ["posedge", "negedge"]),
        *(["a", "b", "c"], ["u", "v"], ["~", ""], ["!", ""], ["$signed", ""]),
    ],
}
TOKEN = re.compile(r">>>|<<|>>|<>|[<>=!]=|//|\d+(?![\d'])|[$a-zA-Z_]\w*|\S")
TASKS = {"CodeInduction": "python", "Program": "python", "TextToSQL": "sql", "Verilog": "verilog"}


def mutants(source, language):
    start = source.index(");") if language == "verilog" else 0
    end = source.index("return out") if language == "python" else len(source)
    for token in TOKEN.finditer(source.replace("'d", "' "), start, end):
        others = [other for group in GROUPS[language] if token[0] in group for other in group if other != token[0]]
        if token[0].isdigit():
            others = [str(int(token[0]) + change) for change in (-1, 1)]
        yield from (source[: token.start()] + other + source[token.end() :] for other in others)
    if language == "python":
        for line in re.finditer(r"(?m)^ +(?!for|if|el|def)(\S.*)", source[:end]):
            yield source[: line.start(1)] + "pass" + source[line.end(1) :]


def differs_in_python(problem, mutant):
    def function(source):
        namespace = {}
        exec(source[: source.index("return out") + 10], namespace)  # noqa: S102
        return namespace["f"]

    right, wrong, draw = function(problem.answer), function(mutant), random.Random(0)
    for _ in range(5_000):
        ends = sorted(draw.choices(range(-50, 51), k=2)) if draw.random() < 0.5 else (-50, 50)
        given = [draw.randint(*ends) for _ in range(draw.randint(0, 12))]
        try:
            if wrong(list(given)) != right(list(given)):
                return True
        except Exception:
            return True
    return False


def differs_in_sql(problem, mutant):
    rng, arrange = Rng(0), list if problem.verifier["args"]["ordered"] else Counter
    schema = next(each for each in iter(lambda: random_schema(rng), None) if each.definitions() in problem.prompt)
    for _ in range(300):
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(schema.definitions() + schema.random_contents(rng))
            if arrange(database.execute(mutant)) != arrange(database.execute(problem.answer)):
                return True
    return False


def differs_in_verilog(problem, mutant):
    longer = problem.verifier | {"args": problem.verifier["args"] | {"cycles": 8_000, "seconds": 60}}
    return not rlvr_envs.score(replace(problem, verifier=longer), f"```\n{mutant}\n```")


def outcome(problem, language, mutant):
    verdict = rlvr_envs.score(problem, f"```\n{mutant}\n```")
    if not verdict:
        return "invalid" if verdict.feedback.startswith("Compile error") else "caught"
    return "missed" if globals()[f"differs_in_{language}"](problem, mutant) else "equivalent"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--problems", type=int, default=100, help="for each env, over levels 0 to 9")
    parser.add_argument("--mutants", type=int, default=12, help="the most for each problem")
    arguments, draw = parser.parse_args(), random.Random(0)
    for name, language in TASKS.items():
        jobs = []
        for problem in rlvr_envs.generate(name, arguments.problems, difficulty=range(10)):
            found = list(mutants(problem.answer, language))
            jobs += [(problem, language, each) for each in draw.sample(found, min(arguments.mutants, len(found)))]
        counts = Counter(in_parallel(lambda job: outcome(*job), jobs))
        share = counts["caught"] / (counts["caught"] + counts["missed"])
        print(f"{name:14} {share:.1%} caught  {dict(sorted(counts.items()))}", flush=True)
