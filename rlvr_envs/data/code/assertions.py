"""Tests that are written as Python assertions: which the question shows, and whether a constant passes them."""

import ast
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from rlvr_envs.data.code import in_tests, trials
from rlvr_envs.data.code.examples import Examples, require_varied, weights_for
from rlvr_envs.data.code.python_source import parsed
from rlvr_envs.data.code.rows import Trial
from rlvr_envs.data.code.statements import allowances_of

_ROUNDING = 1e-9
"""Right solutions differ by this much with the order of their arithmetic."""
_MAY_BE_INEXACT = re.compile(r"\d\.\d|\de-\d|\(")
_LIST_OR_WORD = re.compile(r'\[[\d, ]{1,200}\]|"[a-z]{1,200}"')
_LONGEST_READ = 100_000
_LITERALS_TRIED = 3


class Equality(NamedTuple):
    call: ast.Call
    expected: ast.expr
    value: object


class Assertion:
    """It is parsed only if need be, since a row may have hundreds."""

    def __init__(self, source: str, callers: Collection[str]) -> None:
        self.source, self._callers = source, callers

    @cached_property
    def _body(self) -> list[ast.stmt]:
        return parsed(self.source, "a test").body if len(self.source) < _LONGEST_READ else []

    @cached_property
    def equality(self) -> Equality | None:
        """If all that it asks is that one call give one literal."""
        match self._body:
            case [ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right]))]:
                for call, expected in ((left, right), (right, left)):
                    if isinstance(call, ast.Call) and self._is_ours(call):
                        with suppress(ValueError, TypeError, RecursionError):
                            return Equality(call, expected, ast.literal_eval(expected))
        return None

    def is_shown_in(self, examples: Examples, names: Sequence[str]) -> bool:
        # Most tests can be ruled out by their text, which is much quicker than parsing them.
        start = self.source.partition("(")[2].partition(")")[0]
        if not examples.may_show(start) or ((part := _LIST_OR_WORD.search(start)) and not examples.holds(part[0])):
            return False
        calls = [node for top in self._body for node in ast.walk(top) if isinstance(node, ast.Call)]
        calls = list(filter(self._is_ours, calls))
        if not calls or not isinstance(self._body[-1], ast.Assert):
            return False
        # The question may write a call, or give its arguments and its result in its own way.
        written = (ast.unparse(call).partition("(")[2] for call in calls)
        if all(any(examples.holds(f"{name}({arguments}") for name in names) for arguments in written):
            return True
        if not self.equality:
            return False
        call, expected, _ = self.equality
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        return examples.shows(list(map(ast.unparse, arguments)), ast.unparse(expected))

    def tolerant(self, is_loose: bool) -> str:
        """With `_agree` for `==`, where the expected value holds a float or, if `is_loose`, a tuple."""
        if _MAY_BE_INEXACT.search(self.source.rpartition("==")[2]) and self.equality:
            call, expected, _ = self.equality
            parts = list(ast.walk(expected))
            has_float = any(isinstance(part, ast.Constant) and isinstance(part.value, float) for part in parts)
            if has_float or (is_loose and any(isinstance(part, ast.Tuple) for part in parts)):
                return f"assert _agree({ast.unparse(call)}, {ast.unparse(expected)})"
        return self.source

    def literals(self) -> list[str]:
        """Those outside its calls of the reply, one of which is likely the answer."""
        found, waiting = [], list[ast.AST](self._body)
        for node in waiting:
            try:
                found.append(repr(ast.literal_eval(node)))
            except (ValueError, TypeError, RecursionError):
                waiting += [] if isinstance(node, ast.Call) and self._is_ours(node) else ast.iter_child_nodes(node)
        return found[:_LITERALS_TRIED]

    def _is_ours(self, call: ast.Call) -> bool:
        return isinstance(call.func, ast.Name) and call.func.id in self._callers


class Judged(NamedTuple):
    tests: list[str]
    setup: str
    """What the tests need besides the row's own."""
    weights: dict[str, list[float]]
    trial: Trial | None
    """If reading them does not settle whether a constant passes."""


def judged(
    sources: Sequence[str], question: str, names: Sequence[str], alias: str = "", is_loose: bool = False
) -> Judged:
    """The tests call the reply's functions by their `names`, or by an `alias`. Raises `Unjudgeable`."""
    if not sources:
        return Judged([], "", {}, trials.no_constant_passes)
    assertions, examples = [Assertion(source, (*names, alias)) for source in sources], Examples(question)
    shown = [assertion.is_shown_in(examples, names) for assertion in assertions]
    weights = weights_for(shown, (repr(each.equality.value) if each.equality else "?" for each in assertions))
    trial = _trial_for(assertions)
    # Tests that are not plain equalities may allow for several answers themselves.
    first = [assertion.equality for assertion in assertions[:_LITERALS_TRIED]]
    has_lists = any(each and isinstance(each.value, list | tuple) and len(each.value) > 1 for each in first)
    stated = allowances_of(question, has_lists).tolerance if all(first) or is_loose else None
    tests = [assertion.tolerant(is_loose) for assertion in assertions]
    setup = in_tests.comparison(stated or _ROUNDING**2, stated or _ROUNDING, loose=is_loose)
    return Judged(tests, setup if tests != list(sources) else "", weights, trial)


def _trial_for(assertions: Sequence[Assertion]) -> Trial | None:
    values: dict[Any, Equality] = {}
    equalities = []
    for assertion in assertions:
        if equality := assertion.equality:
            first = values.setdefault(ast.dump(equality.call.func), equality)
            if first.value != equality.value:
                return None
            equalities.append(equality)
    if len(equalities) == len(assertions) and len(values) == 1:
        require_varied([ast.dump(each.call) for each in equalities], [repr(equalities[0].value)])
        return None
    # A lone test's own answer is no guess.
    return partial(trials.no_constant_passes, guesses=assertions[0].literals() if len(assertions) > 1 else [])
