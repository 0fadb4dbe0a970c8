"""Tell a reply's own words from a copy of its question."""

import re

_WORD = re.compile(r"\w++")
_SHORTEST_COPY = 20
"""A shorter question, such as "2 + 3", may be part of any sentence."""


def without_copy(text: str, question: str) -> str:
    question = question.strip()
    if text.strip() == question:
        return ""
    return text.replace(question, "\n\n") if len(question) >= _SHORTEST_COPY else text


def is_part_of(text: str, question: str, answer: str) -> bool:
    """Whether the whole text, which says more than its answer, is a stretch of the question's words."""
    if not question or len(text) > 2 * len(question):
        return False
    words = _WORD.findall(text.casefold())
    if len(words) < len(_WORD.findall(answer)) + 3 or "answer" in words[:3]:  # The question may show how to answer.
        return False
    return f" {' '.join(words)} " in f" {' '.join(_WORD.findall(question.casefold()))} "


def is_only_a_copy(text: str, question: str) -> bool:
    """Whether the text has no word but the question's, once or repeated, in any case and punctuation."""
    words, asked = _WORD.findall(text.casefold()), _WORD.findall(question.casefold())
    return bool(words and asked) and words == asked * (len(words) // len(asked))
