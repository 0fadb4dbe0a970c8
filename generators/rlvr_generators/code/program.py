"""A program in any language, as in Agnostics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rlvr_generators.code import pipeline
from rlvr_generators.code.mutants import Cases, mutants
from rlvr_generators.code.translation import whole_program
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.code.languages import language_named
from rlvr_verifiers.code.stdio import Stdio

_TESTS = 6


@dataclass(frozen=True)
class Program(pipeline.PipelineTask):
    """Write a program from its specification, in any language. Only its input and output are judged."""

    measure_name = "lines in the reference function"
    partial_credit = "the share of hidden tests passed"

    language: str = knob("python, c, cpp, javascript, rust, lua, or one of your own", default="python")

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(steps=1 + level, tier=min(3, 1 + level // 2))

    @property
    def toolchain(self) -> str:
        return self.language

    def validate(self) -> None:
        super().validate()
        language_named(self.language)

    def generate(self, rng: Rng) -> Draft:
        steps = self.pipeline(rng)
        cases = Cases(steps, wording_rng(pipeline.identity(steps)))
        sample = cases.telling(2)
        hidden, _ = cases.covering(mutants(steps), [*cases.telling(4 * _TESTS), *map(cases.new, range(3))])
        tests = [hidden[start::_TESTS] for start in range(_TESTS)]
        function = pipeline.source(steps)
        return Draft(
            question=f"Write a program in {language_named(self.language).title or self.language} that transforms "
            "lists of integers.\n\nThe first line of standard input gives the number of lists. Each further line "
            f"holds one list: its length, from 0 to {pipeline.MAX_LENGTH}, and then its numbers, each from "
            f"-{pipeline.MAX_VALUE} to {pipeline.MAX_VALUE}. Apply these steps to each list, in order:\n\n"
            f"{pipeline.described(steps)}\n\nFor each list print one line: the length of the result and then its "
            "numbers, separated by spaces.\n\n"
            f"Sample input:\n{_lines([case.given for case in sample], counted=True)}\n"
            f"Sample output:\n{_lines([case.result for case in sample])}".rstrip(),
            identity=pipeline.identity(steps),
            answer=whole_program(function, self.language),
            verifier=Stdio(
                [_lines([case.given for case in test], counted=True) for test in tests],
                [_lines([case.result for case in test]) for test in tests],
                self.language,
                seconds=2,
            ),
            measure=function.count("\n") + 1,
        )


def _lines(lists: Sequence[list[int]], counted: bool = False) -> str:
    return f"{len(lists)}\n" * counted + "".join(" ".join(map(str, [len(row), *row])) + "\n" for row in lists)
