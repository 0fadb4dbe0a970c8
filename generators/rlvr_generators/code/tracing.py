"""Absolute Zero's deduction and abduction modes, on programs drawn from a grammar."""

from collections.abc import Callable
from dataclasses import dataclass

from rlvr_generators.code.loops import random_program
from rlvr_generators.code.own_code import function_of
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask, Draft, Task
from rlvr_generators.wording import wording_rng
from rlvr_verifiers.code.behaviour import MAX_VALUE, FunctionInput
from rlvr_verifiers.general.text import ListOf

_RIVAL_INPUTS = 20


@dataclass(frozen=True)
class _Tracing(Task):
    example = "[...]"
    measure_name = "lines of the program times numbers in its input"
    split_namespace = "traced programs"
    levels = LevelTable(
        loops=(1, 1, 1, 1, 2, 2, 2, 3, 3, 4),
        statements=(1, 2, 3, 4, 3, 4, 5, 4, 5, 5),
        length=(2, 3, 3, 4, 4, 5, 6, 7, 8, 9),
    )

    loops: int = knob("loops, each over the results of the one before", low=1, high=8)
    statements: int = knob("statements in each loop", low=1, high=10)
    length: int = knob("numbers in the input", low=2, high=20)

    def _instance(self, rng: Rng) -> tuple[str, list[int], list[int]]:
        """A program, an input and its output."""
        for _ in self.attempts():
            program = random_program(rng, self.loops, self.statements)
            function, inputs = function_of(program), wording_rng((program, self.length))
            given, *others = ([inputs.below(10) for _ in range(self.length)] for _ in range(1 + _RIVAL_INPUTS))
            if _depends_on_input(function, given, others):
                return program, given, function(given)
        raise AssertionError

    def _measure(self, program: str) -> int:
        return (program.count("\n") + 1) * self.length


@dataclass(frozen=True)
class CodeOutput(_Tracing):
    """Predict what a Python function returns."""

    partial_credit = "the right start of the list"

    def generate(self, rng: Rng) -> Draft:
        program, given, output = self._instance(rng)
        return Draft(
            question=f"```python\n{program}\n```\n\nWhat does f({given}) return? Give the list.",
            identity=(program, self.length),
            answer=str(output),
            verifier=ListOf(output),
            measure=self._measure(program),
        )


@dataclass(frozen=True)
class CodeInput(_Tracing, CodeTask):
    """Find an input for which a Python function returns a given output."""

    answers_in_code = False

    def generate(self, rng: Rng) -> Draft:
        program, given, output = self._instance(rng)
        return Draft(
            question=f"```python\n{program}\n```\n\nFind a list xs for which f(xs) returns {output}. One such list has "
            f"{self.length} integers from 0 to 9. Any other will do too, if it has at most {2 * self.length} integers, "
            f"each from -{MAX_VALUE} to {MAX_VALUE}.",
            identity=(program, self.length),
            answer=str(given),
            verifier=FunctionInput(program, output, 2 * self.length),
            measure=self._measure(program),
        )


def _depends_on_input(function: Callable[[list[int]], list[int]], given: list[int], others: list[list[int]]) -> bool:
    """So that neither a copy nor a lucky guess wins, in either direction."""
    output = function(given)
    if not 2 <= len(output) <= 4 * len(given) or output[: len(given)] == given or max(map(abs, output)) > 9_999:
        return False
    guesses = [*others, output, output[: len(given)], [], [0], [1]]
    return all(function(guess) != output for guess in guesses if guess != given)
