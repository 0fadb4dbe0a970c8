"""Tasks about a given Python function of a list of integers. Replies are data here: only the spec's code runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.code.base import CodeVerifier, RunsCode
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.sandbox.running import ask, service
from rlvr_verifiers.verdict import Wrong, quoted

MAX_VALUE = 999
_LIST = r"\[(?:-?\d{1,30}(?:,-?\d{1,30})*,?)?\]"
_ASSERTION = re.compile(rf"assert\(?f\(({_LIST})\)==({_LIST})\)?(?:,\(?f?[\"'].*)?")
_ASSERT = re.compile(r"(?:^|(?<=[;:]))[ \t]{0,40}(assert\b[^;\n]*)", re.MULTILINE)
_BREAK_IN_BRACKETS = re.compile(r"(?<=[\[(,])\s+|(?<=[\d\])])\s+(?=[\])])")
_LAST_LIST = re.compile(r"\[[^][]*\]")


@dataclass(frozen=True)
class FunctionInput(TextVerifier, RunsCode):
    """The answer is a list of at most `max_length` integers for which `f`, defined by `program`, returns `output`."""

    kind = "function_input"

    program: str
    output: Sequence[int]
    max_length: int

    def validate(self) -> None:
        if "def f(" not in self.program:
            raise ValueError("the program must define f")

    def find_unmarked(self, text: str) -> str:
        last_paragraph = text.strip().removesuffix("```").strip().rpartition("\n\n")[2]
        return "".join(_LAST_LIST.findall(last_paragraph)[-1:]) or super().find_unmarked(text)

    def is_right(self, answer: str) -> bool:
        """Finding the answer runs no code, so two different inputs are always a hedge."""
        return False

    def check(self, answer: str) -> bool:
        text = re.sub(r"^(?:xs=|f(?=\())", "", "".join(without_markup(answer).split())).strip("()")
        if not re.fullmatch(_LIST, text := text if text.startswith("[") else f"[{text}]") or re.search(
            r"\d\s+\d", answer
        ):
            raise Wrong("The answer must be a list of whole numbers, with commas.")
        [[result]] = _results([self.program], [_checked_input(text, self.max_length)])
        if result is None:
            raise Wrong("The function raises an exception for that input.")
        if result != list(self.output):
            raise Wrong("The function returns something else for that input.")
        return True


@dataclass(frozen=True)
class UnitTests(CodeVerifier):
    """The answer's assertions must hold for `f` in `program`, and one must fail for each mutant.

    A mutant is a line's number, from 0, and the text that replaces it.
    """

    kind = "unit_tests"

    program: str
    mutants: Sequence[tuple[int, str]]
    max_tests: int
    max_length: int

    @property
    def sign_of_solution(self) -> str:
        return r"\bassert\b"

    def validate(self) -> None:
        lines = self.program.count("\n") + 1
        if "def f(" not in self.program or not self.mutants or not all(0 <= at < lines for at, _ in self.mutants):
            raise ValueError("the program must define f, and there must be mutants of its lines")

    def run(self, code: str, dense: bool) -> None:
        inputs, outputs = zip(*self._assertions(code), strict=True)
        lines = self.program.split("\n")
        mutants = ["\n".join([*lines[:at], line, *lines[at + 1 :]]) for at, line in self.mutants]
        right, *wrong = _results([self.program, *mutants], inputs)
        for number, (result, claimed) in enumerate(zip(right, outputs, strict=True), 1):
            if result != claimed:
                raise Wrong(f"Assertion {number} fails on the right function.")
        if missed := wrong.count(right):
            raise Wrong(f"{missed} of {len(wrong)} faulty versions pass every assertion.", 1 - missed / len(wrong))

    def _assertions(self, code: str) -> list[tuple[list[int], list[int]]]:
        statements = _ASSERT.findall(_BREAK_IN_BRACKETS.sub("", re.sub(r"#.*|\\\n", "", code)))
        if not 1 <= len(statements) <= self.max_tests:
            raise Wrong(f"Write from 1 to {self.max_tests} assertions, not {len(statements)}.")
        found = []
        for statement in statements:
            if not (parts := _ASSERTION.fullmatch("".join(statement.split()))):
                raise Wrong(f"{quoted(statement)} must have the form assert f([...]) == [...], with whole numbers.")
            found.append((_checked_input(parts[1], self.max_length), _numbers(parts[2])))
        return found


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", text)]


def _checked_input(text: str, max_length: int) -> list[int]:
    numbers = _numbers(text)
    if len(numbers) > max_length or any(abs(number) > MAX_VALUE for number in numbers):
        raise Wrong(f"An input has at most {max_length} numbers, each from -{MAX_VALUE} to {MAX_VALUE}.")
    return numbers


def _results(programs: Sequence[str], lists: Sequence[list[int]]) -> list[list[object]]:
    request = service("apply", programs=list(programs), function="f", inputs=[[numbers] for numbers in lists])
    kind, results = ask(request, Limits(seconds=30))
    if kind != "results":
        raise SpecError(f"the spec's program does not run to its end ({results.ending}, status {results.code})")
    return results  # type: ignore[no-any-return]
