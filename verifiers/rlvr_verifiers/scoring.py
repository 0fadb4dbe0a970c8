"""The one path from a reply to a verdict."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.extraction import NoAnswer, extract, marks_only_in_reasoning
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.sandbox.settings import SandboxName, using
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Exhausted, Verdict, Wrong

MAX_PARTIAL_CREDIT = 0.99


def verify(spec: Mapping[str, Any] | str, reply: str, *, sandbox: SandboxName | None = None) -> Verdict:
    """Judge a reply against a stored verifier spec, given as a mapping or as JSON text."""
    with using(sandbox):
        return judge_reply(Spec.read(spec), reply)


def judge_reply(spec: Spec, reply: str) -> Verdict:
    spec.require_bare()
    try:
        answer = extract(spec, reply)
    except NoAnswer as reason:
        return Verdict(False, 0.0, "no_answer", None, str(reason))
    except OverLimit as reason:
        return Verdict(False, 0.0, "limit", None, str(reason))
    verdict = judge_answer(spec, answer)
    # Under the plain format any closing words are an answer, even "Done."
    is_guessed_at = spec.answer_format == "plain" and not isinstance(spec.verifier, CodeVerifier)
    if verdict.status == "wrong" and is_guessed_at and marks_only_in_reasoning(reply, spec.thinking):
        return replace(verdict, feedback=f"{verdict.feedback} An answer inside the thinking does not count.")
    return verdict


def judge_answer(spec: Spec, answer: str) -> Verdict:
    try:
        if isinstance(spec.verifier, CodeVerifier):
            spec.verifier.run(answer, dense=spec.reward == "dense")
            right = True
        else:
            right = spec.verifier.check(answer)
    except OverLimit as reason:
        return Verdict(False, 0.0, "limit", answer, str(reason))
    except Wrong as reason:
        return Verdict(
            False,
            _dense_reward(reason.credit, spec.credit_floor) if spec.reward == "dense" else 0.0,
            "limit" if isinstance(reason, Exhausted) else "wrong",
            answer,
            " ".join(str(reason).split()),
        )
    if right not in (True, False):
        raise TypeError(f"{type(spec.verifier).__name__}.check must return True or False, not {right!r}")
    if right:
        return Verdict(True, 1.0, "correct", answer, "Correct.")
    return Verdict(False, 0.0, "wrong", answer, "That is not the right answer.")


def _dense_reward(credit: float, floor: float) -> float:
    credit = min(credit, 1)
    # Written so that a NaN credit gives 0.
    return float(min((credit - floor) / (1 - floor), MAX_PARTIAL_CREDIT)) if credit > floor else 0.0
