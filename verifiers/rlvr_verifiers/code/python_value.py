"""The answer is a Python value, written as a literal. Nothing is run."""

import ast
import re
import warnings
from dataclasses import dataclass

from rlvr_verifiers.reading.fences import code_blocks
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_TEXT_COMMAND = re.compile(r"\\(?:text|texttt|mathrm|mathtt)\{((?:[^{}\\]|\\.){0,2000}+)\}")
_ESCAPED_SIGN = re.compile(r"\\(?:left|right)(?![a-z])|\\([{}_%#&$ ])")
_LEAD_IN = re.compile(r"(?i)\A[\w *]{0,40}?(?:answer|output|result|returns)(?: is)?[*: ]{1,6}")
_NOT_A_VALUE = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError, OverflowError)


@dataclass(frozen=True)
class PythonValue(Verifier):
    """The answer must equal the literal `value`, as in Python, except that True is not 1.

    It may also be the right side of an assertion, as in `assert f(3) == [3]`.
    """

    kind = "python_value"

    value: str

    @property
    def many_answers(self) -> bool:
        return False

    def validate(self) -> None:
        try:
            _literal(self.value)
        except _NOT_A_VALUE:
            raise ValueError(f"{self.value[:60]!r} is not a Python literal") from None

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        # CRUXEval's own tags.
        _, opened, rest = text.rpartition("[ANSWER]")
        if opened and not last_mark(rest):
            return rest.partition("[/ANSWER]")[0] if "[/ANSWER]" in rest else None
        return super().find_answer(text, unmarked)

    def find_unmarked(self, text: str) -> str:
        if text.rstrip().endswith("```") and (blocks := code_blocks(text)):
            return blocks[-1].code
        return _LEAD_IN.sub("", text.strip().rpartition("\n")[2], count=1)

    def check(self, answer: str) -> bool:
        if answer.startswith("```") and (blocks := code_blocks(answer)):
            answer = blocks[-1].code
        bare = answer.strip().removesuffix(".").strip("`*$ ")
        # As written first, since a string may hold what looks like markup.
        for reading in (answer, bare, _ESCAPED_SIGN.sub(r"\1", _TEXT_COMMAND.sub(r"\1", bare))):
            try:
                return _are_equal(_literal(reading), _literal(self.value))
            except _NOT_A_VALUE:
                continue
        raise Wrong("The answer must be a Python literal, with quotes around text.")


def _literal(text: str) -> object:
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(text.strip()).body
    match statements:
        case [ast.Assert(test=expression) | ast.Expr(value=expression)]:
            match expression:
                case ast.Compare(ast.Call(), [ast.Eq()], [result]):
                    return ast.literal_eval(result)
            if isinstance(statements[0], ast.Expr):
                return ast.literal_eval(expression)
    raise ValueError


def _are_equal(given: object, wanted: object) -> bool:
    if given != wanted:
        return False
    if isinstance(given, list | tuple) and isinstance(wanted, list | tuple):
        return all(map(_are_equal, given, wanted))
    if isinstance(given, dict) and isinstance(wanted, dict):
        return all(_are_equal(given[key], value) for key, value in wanted.items())
    return isinstance(given, bool) == isinstance(wanted, bool)
