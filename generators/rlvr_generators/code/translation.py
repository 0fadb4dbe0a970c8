"""Turn a pipeline's Python into a whole program in another language, so that each has a reference answer."""

import ast
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

_BRACES = {
    "assign": "{0} = {1};",
    "if": "if ({0}) {{",
    "elif": "}} else if ({0}) {{",
    "else": "}} else {{",
    "end": "}}",
    "or": "||",
    "unequal": "!=",
}
_INFIX = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Eq: "==",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_HELPERS = {ast.Mod: "modulo", ast.FloorDiv: "quotient", "min": "least", "max": "greatest", "abs": "magnitude"}
_LIST_STATEMENTS = {"out = []": "empty", "out = sorted(xs)": "sorted", "xs = out": "carry"}


def whole_program(function: str, language: str) -> str:
    """Empty for a user's own language."""
    if not (dialect := _dialects().get({"cpp": "c"}.get(language, language))):
        return ""
    if language != "python":
        function = "\n".join(_Translator(_BRACES | dialect).body(function))
    return dialect["program"].replace("$body", function)


@cache
def _dialects() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("dialects.toml").read_text())


class _Translator:
    def __init__(self, formats: dict[str, str]) -> None:
        self._formats = formats
        self._variables: dict[str, None] = {}

    def body(self, function: str) -> list[str]:
        [definition] = ast.parse(function).body
        assert isinstance(definition, ast.FunctionDef)
        lines = list(self._block(definition.body[:-1]))
        return [f"    {self._spell('variable', name)}" for name in self._variables] + lines

    def _block(self, statements: Sequence[ast.stmt]) -> Iterator[str]:
        return (f"    {line}" for statement in statements for line in self._statement(statement))

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        match node:
            case ast.Assign([ast.Name("xs" | "out")]):
                yield self._spell(_LIST_STATEMENTS[ast.unparse(node)])
            case ast.Assign([ast.Name(name)], value):
                yield self._assign(name, self._value(value))
            case ast.Expr(ast.Call(args=[value])):
                yield self._spell("append", self._value(value))
            case ast.For(ast.Name(name), ast.Call(args=ends), body):
                yield self._spell("for", name, *["0", *map(self._value, ends)][-2:])
                yield from (*self._block(body), self._spell("end"))
            case ast.For(ast.Name(name), _, body):
                yield self._spell("for", f"{name}_at", "0", self._spell("length", "xs"))
                yield "    " + self._assign(name, self._spell("item", "xs", f"{name}_at"))
                yield from (*self._block(body), self._spell("end"))
            case ast.If():
                keyword, rest = "if", list[ast.stmt]([node])
                while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
                    yield from (self._spell(keyword, self._value(branch.test)), *self._block(branch.body))
                    keyword, rest = "elif", branch.orelse
                yield from (*[self._spell("else")] * bool(rest), *self._block(rest), self._spell("end"))
            case _:
                raise NotImplementedError(ast.unparse(node))

    def _value(self, node: ast.expr) -> str:
        match node:
            case ast.BinOp(left, ast.Mod() | ast.FloorDiv() as operator, right):
                return f"{_HELPERS[type(operator)]}({self._value(left)}, {self._value(right)})"
            case ast.BinOp(left, operator, right):
                # Operations bracket only what they pass to % and //, so precedence does the rest.
                return f"{self._value(left)} {_INFIX[type(operator)]} {self._value(right)}"
            case ast.Compare(left, [comparison], [right]):
                return (
                    f"{self._value(left)} {_INFIX.get(type(comparison), self._spell('unequal'))} {self._value(right)}"
                )
            case ast.BoolOp(ast.Or(), values):
                return f" {self._spell('or')} ".join(map(self._value, values))
            case ast.Call(ast.Name("len"), [ast.Name(name)]):
                return self._spell("length", name)
            case ast.Call(ast.Name(name), arguments):
                return f"{_HELPERS[name]}({', '.join(map(self._value, arguments))})"
            case ast.Subscript(ast.Name(name), index):
                return self._spell("item", name, self._value(index))
            case ast.Name() | ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return ast.unparse(node)
        raise NotImplementedError(ast.unparse(node))

    def _assign(self, name: str, value: str) -> str:
        self._variables[name] = None
        return self._spell("assign", name, value)

    def _spell(self, construct: str, *parts: str) -> str:
        return self._formats[construct].format(*parts)
