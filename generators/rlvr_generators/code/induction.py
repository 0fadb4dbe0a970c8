"""Absolute Zero's induction mode."""

from dataclasses import dataclass
from itertools import chain
from math import log2, prod

from rlvr_generators.code import pipeline
from rlvr_generators.code.mutants import Cases, look_alikes, mutants
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.code.python_tests import PythonTests


@dataclass(frozen=True)
class CodeInduction(pipeline.PipelineTask):
    """Write a Python function from examples of what it returns. Hidden inputs judge it."""

    measure_name = "bits needed to pick the function among those that the prompt allows"
    partial_credit = "the share of hidden tests passed"
    levels = LevelTable(steps=(1, 1, 2, 3, 3, 3, 4, 4, 5, 5), tier=(1, 3, 1, 1, 2, 3, 2, 3, 2, 3))

    def generate(self, rng: Rng) -> Draft:
        steps = self.pipeline(rng)
        cases = Cases(steps, wording_rng(pipeline.identity(steps)))
        rivals = list(chain(look_alikes(steps), mutants(steps)))
        hidden, _ = cases.covering(rivals, cases.telling(20))
        # Whichever rival a hidden test rejects, an example should rule out first.
        shown, _ = cases.covering(rivals, [cases.new(length) for length in (1, 2, 3, 4)] + cases.telling(8))
        menu = "\n".join(f"- {operation.wording}" for operation in self.menu)
        examples = "\n".join(f"f({case.given}) == {case.result}" for case in sorted(shown, key=lambda c: len(c.given)))
        how_many = "one" if self.steps == 1 else f"{self.steps} different ones, one after another,"
        return Draft(
            question=f"A function f takes a list of integers and returns a new one. It applies {how_many} of these "
            f"operations, where A and B stand for fixed integers that may differ between operations:\n\n{menu}\n\n"
            f"Examples:\n\n{examples}\n\nWrite f in Python. It will be tested on other lists.",
            identity=pipeline.identity(steps),
            answer=pipeline.source(steps),
            verifier=PythonTests(["f"], [f"assert f({case.given}) == {case.result}" for case in hidden], seconds=2),
            measure=self.steps * log2(sum(prod(map(len, operation.ranges)) for operation in self.menu)),
            worked_steps=[step.filled(step.operation.wording) for step in steps],
        )
