"""Group the samples of one problem by their answers, without looking at which are right."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import log2
from statistics import fmean
from typing import Any, NamedTuple

from rlvr_envs.core.problem import Problem, spec_of, takes_turns, unwrapped, wrappers_of
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.errors import RlvrError
from rlvr_verifiers.extraction import NoAnswer, extract, marked
from rlvr_verifiers.general.cells import Cells
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading.cells import read_marked
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import read_number
from rlvr_verifiers.reading.words import read_words
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_PIECE = re.compile(r"\w+|[^\w\s,]")
_UNORDERED = {"set": 1, "knapsack": 1, "mapping": 2, "cryptarithm": 2}
"""Kinds whose answers come in any order, and the words in each item."""
_FILLERS = ("is", "an", "and", "the", "has")


class Vote(NamedTuple):
    correct: float
    """The chance that the most common answer is right, when a coin breaks ties."""
    entropy: float | None
    """Of the answers, in bits. None if there is no answer."""


def vote_on(problem: Problem, records: Sequence[Mapping[str, Any]]) -> Vote | None:
    """None where an episode has no one answer to the problem to vote with, as when it takes turns."""
    if takes_turns(problem) or "self_verification" in wrappers_of(problem):
        return None
    spec = spec_of(unwrapped(problem))
    camps: dict[object, list[bool]] = {}
    spellings: dict[object, str] = {}
    for record in records:
        if (answer := _answer_in(record, spec)) is not None:
            key = answer if isinstance(spec.verifier, CodeVerifier) else _key(answer, spec.verifier)
            if key not in camps and spec.verifier.kind == "math":
                key = next((known for known, other in spellings.items() if _same_math(other, answer)), key)
            spellings.setdefault(key, answer)
            camps.setdefault(key, []).append(record["correct"])
    if not camps:
        return Vote(0.0, None)
    sizes = list(map(len, camps.values()))
    return Vote(
        fmean(fmean(camp) for camp in camps.values() if len(camp) == max(sizes)),
        sum(size / sum(sizes) * log2(sum(sizes) / size) for size in sizes),
    )


def _answer_in(record: Mapping[str, Any], spec: Spec) -> str | None:
    """A verdict holds its answer, and a transcript its reply."""
    if "replies" not in record:
        return record.get("answer")
    with suppress(NoAnswer, OverLimit):
        return extract(spec, "".join(record["replies"][-1:]))
    return None


def _key(answer: str, verifier: Verifier) -> object:
    if (kind := verifier.kind) in _UNORDERED:
        words = [word for word in read_words(answer) if word not in _FILLERS and (word, kind) != ("a", "mapping")]
        size = _UNORDERED[kind]
        return frozenset(tuple(words[start : start + size]) for start in range(0, len(words), size))
    with suppress(Wrong, OverLimit):
        if isinstance(verifier, Cells):
            return frozenset(read_marked(answer, verifier.height, verifier.width))
        return read_number(answer)
    return tuple(_PIECE.findall(without_markup(answer).casefold()))


def _same_math(one: str, other: str) -> bool:
    from rlvr_verifiers import verify_math

    with suppress(RlvrError):  # A reply need not be fit to serve as a reference.
        return verify_math(one, marked(other, "boxed")).correct
    return False
