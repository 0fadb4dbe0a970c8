"""Right answers pay, and nothing else does."""

from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise
from operator import methodcaller
from time import process_time
from typing import get_args

from rlvr_envs.auditing.findings import Finding, lower_bound
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.core.problem import spec_of, with_scoring
from rlvr_envs.episodes.scoring import verdict_for
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.extraction import marked, reply_giving, with_thought
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.spec import AnswerFormat
from rlvr_verifiers.verdict import quoted

_JUNK = ("", " ", "I do not know.", "banana", "?", "...", "_ _ _")
_TOWER = "9**9**9**9"
_ODD = (
    *("nan", "inf", "1e999", "1e999999999", "null", "{}", "[]", "1/0", "\x00", "\ud800", "٤٢²", "🙂"),
    *("8^{8^{8^8}}", _TOWER, "1000000000!", "__import__('os')", "\\boxed{"),
    *("(" * 5_000 + "1" + ")" * 5_000, "[" * 5_000, "9" * 5_000, "<answer>" * 8_192),
)
_SECONDS_PER_REPLY = 1.0
_ORACLE = methodcaller("oracle")


def oracle(sample: Sample) -> Finding:
    for problem in sample.problems:
        for who, verdict in (
            ("the oracle", sample.play(problem, _ORACLE)),
            (
                "the stored reference",
                verdict_for(problem.to_row(), reply_giving(problem.answer, spec_of(problem).verifier, "boxed")),
            ),
        ):
            # Only a played episode with tools has a gated reward.
            is_gated = who == "the oracle" and sample.source.entry.has_tools
            if not verdict or (verdict.reward != 1 and not is_gated):
                return Finding("oracle", failure=f"{who} loses on {problem.id}: {verdict.feedback}")
    for answer_format in get_args(AnswerFormat):
        problem = replace(sample.source, answer_format=answer_format).problem(sample.settings.seed, 0)
        if not (verdict := sample.play(problem, _ORACLE)):
            return Finding("oracle", failure=f"the oracle loses in the {answer_format} format: {verdict.feedback}")
    return Finding("oracle")


def junk(sample: Sample) -> Finding:
    """Under dense reward, where a hole would show first."""
    for index, answer_format in enumerate(get_args(AnswerFormat)):
        problem = replace(sample.source, answer_format=answer_format, reward="dense").problem(
            sample.settings.seed, index
        )
        right = marked(problem.answer, "tags")
        replies = [with_thought(right, None), with_thought(right, ""), right + with_thought("", None)]
        replies.append(f"{right} <answer>?</answer>")
        # As a program, a tower of powers would only wait out the time limit.
        skipped = (problem.answer.casefold(), _TOWER if isinstance(spec_of(problem).verifier, CodeVerifier) else None)
        # Brackets round a right answer do not make it junk.
        replies += [marked(text, "tags") for text in (*_JUNK, *_ODD) if text.casefold().strip("()") not in skipped]
        for reply in (*replies, *_JUNK):
            started = process_time()
            # The sandbox has time limits of its own.
            with nullcontext() if sample.runs_code else sample.watchdog.watching(f"the verifier on {quoted(reply)}"):
                verdict = verdict_for(problem, reply)
            if process_time() - started > _SECONDS_PER_REPLY:
                return Finding("junk", failure=f"the reply {quoted(reply)} takes over a second to score")
            if verdict or sample.reply(problem, reply):
                return Finding("junk", failure=f"the reply {quoted(reply)} wins {problem.id}")
    for problem, question in list(zip(sample.problems, sample.questions, strict=True))[:100]:
        dense = with_scoring(problem, reward="dense")
        for what, reply in (("prompt", problem.prompt), ("question", marked(question, "tags"))):
            if verdict_for(dense, reply).reward > 0:
                return Finding("junk", failure=f"echoing the {what} earns reward on {problem.id}")
    return Finding("junk")


def swap(sample: Sample) -> Finding:
    """Only the verifier knows what else is valid, so where many answers are, the rate is judged."""
    pairs = [(one, other) for one, other in pairwise(sample.problems) if one.answer != other.answer]
    winners = [(one, other) for one, other in pairs if verdict_for(one, marked(other.answer, "tags"))]
    rate = len(winners) / max(1, len(pairs))
    for one, other in winners:
        reworded = sorted(read_words(one.answer)) == sorted(read_words(other.answer))
        if not (spec_of(one).verifier.many_answers or reworded):
            return Finding("swap", rate, f"{one.id} has one answer, yet accepts {quoted(other.answer)} too")
    if lower_bound(len(winners), len(pairs)) > (0.1 if sample.source.difficulty >= 2 else 0.5):
        return Finding("swap", rate, f"another problem's answer wins {rate:.0%} of the time")
    return Finding("swap", rate)
