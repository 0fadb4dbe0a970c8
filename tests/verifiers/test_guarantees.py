"""Replies are data, scoring is bounded anywhere, and our own faults are loud."""

import ast
import asyncio
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlvr_envs
from rlvr_verifiers import ListOf, Number, SetOf, SpecError, Text, Verifier, Wrong, verify
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS, MAX_REPLY_CHARACTERS
from rlvr_verifiers.reading import number_lists, words
from rlvr_verifiers.spec import Spec
from tests.helpers import ROOT, judge, one_of_each_kind, tagged

EIGHT = Spec(Number(8)).to_dict()
PIECES = [
    *("\\boxed{", "<answer>", "</answer>", "<think>", "\\frac{", "\\text{", "\\begin{array}{", "\\\\", "\\", "**"),
    *("{", "}", "(", ")", "[", "]", "-", "- ", "+", "*", "/", "^", "=", ":", ",", ".", "|", "$", " ", "\n", "≈"),
    *("0", "1", "9", "1 ", ",111", "e", "st", "x1", "T", "U", "up", "answer", "ß", "²"),
]


@cache
def specs():
    general = [Spec(verifier).to_dict() for verifier in (Text("word"), ListOf([5, 6]), SetOf(["a b", "c"]))]
    found = general + [rlvr_envs.generate(env_id, 1, difficulty=3)[0].verifier for env_id in one_of_each_kind()]
    by_kind = {spec["kind"]: spec for spec in found}
    return [spec | {"answer_format": "plain", "reward": "dense"} for spec in by_kind.values()]


@given(st.one_of(st.text(st.characters()), st.lists(st.sampled_from(PIECES), max_size=30).map("".join)))
def test_any_text_gets_a_verdict(text):
    for spec in specs():
        for reply in (text, tagged(text)):
            verdict = verify(spec, reply)
            assert 0 <= verdict.reward <= 1
            assert bool(verdict) == verdict.correct == (verdict.reward == 1) == (verdict.status == "correct")
            assert verdict.feedback and verdict.feedback.isprintable()


@pytest.fixture
def shared_readers_run_once(monkeypatch):
    """Most kinds start with the same readers. Each kind's own code still gets all that these make of a text."""
    split_once = cache(words.split_words)
    monkeypatch.setattr(words, "split_words", lambda text: list(split_once(text)))
    for module, name in ((words, "without_markup"), (number_lists, "_item_matches")):
        monkeypatch.setattr(module, name, cache(getattr(module, name)))


@pytest.mark.parametrize("piece", PIECES)
def test_floods_of_one_piece_are_settled(piece, shared_readers_run_once):
    """Quadratic work on replies of this size would never finish."""
    longest_answer = tagged("1" + piece * (MAX_ANSWER_CHARACTERS // len(piece) - 3) + "st")
    assert not any(verify(spec, longest_answer) for spec in specs())
    long_reply = "1" + piece * (MAX_REPLY_CHARACTERS // 8 // len(piece)) + "st"
    assert not any(verify(spec, long_reply) for spec in (specs()[0], EIGHT | {"answer_format": "plain"}))


@pytest.mark.parametrize(
    "answer",
    [
        "8^{8^{8^8}}",
        "1000000000!",
        "nan",
        "1e999",
        "1e9999999999",
        "null",
        "{}",
        "(" * 5000 + "8" + ")" * 5000,
        "8" * 5000,
    ],
    ids=lambda answer: answer[:12],
)
def test_hostile_answers_fail_in_a_thread(answer):
    with ThreadPoolExecutor(1) as pool:
        assert not any(pool.map(lambda spec: verify(spec, f"\\boxed{{{answer}}}"), [EIGHT, *specs()]))


def test_past_a_limit_the_status_says_so():
    countdown = rlvr_envs.generate("Countdown", 1)[0]
    assert verify(EIGHT, tagged("8" * 5000)).status == "limit"
    assert verify(EIGHT, tagged("1e9999")).status == "limit"
    assert rlvr_envs.score(countdown, tagged("(" * 5000)).status == "limit"
    assert rlvr_envs.score(countdown, tagged("*".join(["99"] * 5000))).status == "limit"


def test_right_replies_pay_behind_hostile_ones_on_two_workers():
    replies = [r"\boxed{9^{9^{9^9}}}"] * 3 + [r"\boxed{8}"] * 300
    with ThreadPoolExecutor(2) as pool:
        assert [verdict.reward for verdict in pool.map(verify, [EIGHT] * 303, replies)] == [0] * 3 + [1] * 300


def test_scoring_works_in_asyncio_and_in_daemon_workers():
    assert asyncio.run(asyncio.to_thread(verify, EIGHT, r"\boxed{8}"))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(verify, (EIGHT, r"\boxed{8}"))


def test_a_reply_is_never_run_outside_the_sandbox(tmp_path):
    code = f"__import__('pathlib').Path({str(tmp_path / 'ran')!r}).touch()"
    assert not any(verify(spec, tagged(code)) for spec in specs())
    assert not (tmp_path / "ran").exists()


def test_the_source_uses_no_evaluator_and_no_signals():
    """Except inside the sandbox, to end its workers, and on a generator's own code."""
    allowed = {"inside/python.py": {"exec"}, "code/own_code.py": {"exec"}, "sandbox/worker.py": {"signal"}}
    allowed |= {"export/engines.py": {"signal"}}  # A dataset's workers leave Ctrl-C to their parent.
    allowed |= {f"inside/{name}.py": {"signal"} for name in ("confinement", "job", "supervisor")}
    # The audit sends a user's task to a child of its own, as multiprocessing would. It sees no model's reply.
    allowed |= {"auditing/processes.py": {"pickle"}}
    banned = {"eval", "exec", "sympify", "parse_expr", "pickle", "signal"}
    for folder in ("rlvr_envs", "generators", "verifiers"):
        for path in (ROOT / folder).rglob("*.py"):
            text = path.read_text()
            nodes = list(ast.walk(ast.parse(text))) if any(name in text for name in banned) else []
            names = {node.id for node in nodes if isinstance(node, ast.Name)}
            names |= {node.name for node in nodes if isinstance(node, ast.alias)}
            names -= allowed.get("/".join(path.parts[-2:]), set())
            assert not names & banned, path


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{", "broken verifier spec"),
        ({}, "missing required field `kind`"),
        (EIGHT | {"kind": "os:system"}, "unknown verifier kind"),
        (EIGHT | {"version": 2}, "upgrade"),
        (EIGHT | {"reward": "lots"}, "reward"),
        (EIGHT | {"args": {}}, "missing required field `value`"),
        (EIGHT | {"args": {"value": ""}}, "unreadable reference"),
        (EIGHT | {"args": {"value": "eight"}}, "unreadable reference"),
        (EIGHT | {"args": {"value": 8, "tolerance": 1}}, "unknown args"),
        ({"kind": "list", "version": 1, "args": {"items": ["a", "b*c"]}}, "punctuation"),
        ({"kind": "text", "version": 1, "args": {"value": " "}}, "empty"),
        ({"kind": "grid", "version": 1, "args": {"rows": [[1, 2], [1]]}}, "equally long"),
        ({"kind": "maze", "version": 1, "args": {"rows": ["S#G"]}}, "cannot be reached"),
        ({"kind": "sat", "version": 1, "args": {"variables": 1, "clauses": []}}, "must be clauses"),
        ({"kind": "sokoban", "version": 1, "args": {"rows": ["PO"]}}, "a box to move"),
    ],
)
def test_a_broken_spec_raises_even_with_no_answer(spec, message):
    with pytest.raises(SpecError, match=message):
        verify(spec, "")


@dataclass(frozen=True)
class Careless(Verifier):
    kind = "test.careless"

    def check(self, answer):
        if answer != "forgets":
            raise Wrong("Two\nlines.", float(answer))


def test_a_careless_checker_cannot_pay_in_full():
    with pytest.raises(TypeError, match="must return True or False"):
        judge(Careless(), tagged("forgets"))
    verdicts = [judge(Careless(), tagged(credit), reward="dense") for credit in ("7", "-1", "nan")]
    assert [verdict.reward for verdict in verdicts] == [0.99, 0, 0]
    assert verdicts[0].feedback == "Two lines."


def test_kinds_cannot_be_confused():
    class Stricter(Number):
        pass

    with pytest.raises(SpecError, match="of its own"):
        Spec(Stricter(8)).to_dict()
    with pytest.raises(SpecError, match="is taken"):
        type("Mine", (Verifier,), {"kind": "sokoban"})
