"""One-token bugs in real source, and the places of tests."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_PAIRS = (
    *(("<", "<="), (">", ">="), ("==", "!="), ("+", "-"), ("+=", "-=")),
    *(("and", "or"), ("min", "max"), ("any", "all"), ("True", "False"), ("startswith", "endswith")),
)
_SWAPS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_SWAPS |= {"//": "*", "lower": "upper", "break": "continue", "not": ""}


class Mutation(NamedTuple):
    path: str
    line: int
    start: int
    end: int
    text: str

    def applied(self, source: str) -> str:
        lines = source.split("\n")
        line = lines[self.line - 1]
        lines[self.line - 1] = line[: self.start] + self.text + line[self.end + (not self.text) :]
        return "\n".join(lines)


def mutations(path: str, source: str) -> Iterator[Mutation]:
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    except (SyntaxError, tokenize.TokenError):
        return
    for token in tokens:
        text = str(int(token.string) + 1) if token.string.isdecimal() else _SWAPS.get(token.string)
        is_code = token.type in (tokenize.NAME, tokenize.OP, tokenize.NUMBER)
        if is_code and text is not None and (text or token.line[token.end[1] :].startswith(" ")):
            yield Mutation(path, *token.start, token.end[1], text)


def lines_of_test(source: bytes, names: list[str]) -> tuple[int, int] | None:
    """The first and last line of a test, named by its classes and itself. None if it is not defined there."""
    body, found = parsed(source), None
    for name in names:
        kinds = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
        matches = [node for node in body or () if isinstance(node, kinds) and node.name == name]
        if len(matches) != 1:
            return None
        found, body = matches[0], matches[0].body
    if not found or not found.end_lineno:
        return None
    return min(node.lineno for node in (found, *found.decorator_list)), found.end_lineno


def parsed(source: str | bytes) -> list[ast.stmt] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return None
