"""Tests that catch mutants."""

from dataclasses import dataclass
from typing import Self

from rlvr_generators.code import pipeline
from rlvr_generators.code.mutants import Cases, mutants, with_rival
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.code import behaviour


@dataclass(frozen=True)
class UnitTests(pipeline.PipelineTask):
    """Write assertions that hold for a function and fail for each of its mutants."""

    measure_name = "lines in the function"
    partial_credit = "the share of mutants caught, if every assertion holds for the right function"

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(steps=1 + level, tier=min(3, 1 + level // 2))

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            steps = self.pipeline(rng)
            tests, caught = Cases(steps, wording_rng(pipeline.identity(steps))).covering(mutants(steps))
            if caught:
                break
        program, budget = pipeline.source(steps), len(tests) + self.steps + 2
        edits = [_edit(program, pipeline.source(with_rival(steps, mutant))) for mutant in caught]
        return Draft(
            question=f"This function is right:\n\n```\n{program}\n```\n\n"
            "Each of its hidden faulty versions differs from it in one place: a number is off by one; or < and <=, "
            "> and >=, == and !=, + and -, // and %, `and` and `or`, or min and max are mixed up; or * has become +. "
            "Each of them gives another result, or raises an exception, for some input.\n\n"
            f"Write at most {budget} assertions that all hold for the right function, so that every faulty version "
            "fails at least one. Each must have the form `assert f([...]) == [...]`, with nothing but integers in the "
            f"two lists. An input has at most {pipeline.MAX_LENGTH} integers, each from -{behaviour.MAX_VALUE} to "
            f"{behaviour.MAX_VALUE}.",
            identity=pipeline.identity(steps),
            answer="\n".join(f"assert f({case.given}) == {case.result}" for case in tests),
            verifier=behaviour.UnitTests(program, list(dict.fromkeys(edits)), budget, pipeline.MAX_LENGTH),
            measure=program.count("\n") + 1,
        )


def _edit(program: str, mutant: str) -> tuple[int, str]:
    pairs = enumerate(zip(program.split("\n"), mutant.split("\n"), strict=True))
    return next((number, changed) for number, (line, changed) in pairs if line != changed)
