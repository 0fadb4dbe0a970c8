"""Checkers take every valid answer as models write it, and have one rejected reply for each rule.

A task's replies stand beside its solver, in tests/generators.
"""

import ast
import traceback
from pathlib import Path

import pytest

from rlvr_verifiers import SpecError, Wrong, rules, verify
from rlvr_verifiers.spec import Spec
from tests.generators.solving import declared
from tests.helpers import judge, tagged
from tests.verifiers.rules import general_kinds

REPLIES = declared().replies + general_kinds.REPLIES
RULES = Path(rules.__file__).parent
each_checker = pytest.mark.parametrize("replies", REPLIES, ids=lambda replies: type(replies.checker).__name__)


@each_checker
def test_each_reply_gets_its_verdict(replies):
    for answer in replies.accepted:
        verdict = judge(replies.checker, tagged(answer))
        assert verdict.reward == 1, f"{answer}: {verdict.feedback}"
    for answer, feedback in replies.rejected.items():
        verdict = judge(replies.checker, tagged(answer))
        assert (verdict.status, verdict.reward) == ("wrong", 0) and feedback in verdict.feedback, answer
    for answer, credit in replies.credit.items():
        assert judge(replies.checker, tagged(answer), reward="dense").reward == pytest.approx(credit), answer


@each_checker
def test_a_spec_with_nothing_in_it_is_refused(replies):
    spec = Spec(replies.checker).to_dict()
    with pytest.raises(SpecError):
        verify(spec | {"args": {name: type(value)() for name, value in spec["args"].items()}}, "")


def lines_that_reject(checker, answer):
    try:
        checker.check(answer)
    except Wrong as wrong:
        for error in filter(None, [wrong, wrong.__context__]):
            yield from ((Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__))


def test_every_rule_has_a_rejected_reply():
    reached = {line for each in REPLIES for answer in each.rejected for line in lines_that_reject(each.checker, answer)}
    missing = [
        f"add a reply to REPLIES in tests/generators/{path.relative_to(RULES)} that reaches {path}:{node.lineno}"
        for path in sorted(RULES.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Raise) and ast.unparse(node).startswith("raise Wrong(")
        if (path, node.lineno) not in reached
    ]
    assert not missing, "\n".join(missing)
