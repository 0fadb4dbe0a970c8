"""Whether a reply can pass tests without solving the task: by copying the question's examples, or with a constant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from rlvr_envs.data.unjudgeable import Unjudgeable

ONE_CONSTANT = "one constant passes every test, so a reply that does nothing passes"
_GUESSES = {"", "0", "0.0", "1", "-1", "true", "false", "none", "null", "yes", "no", "impossible", "[]", "()", "{}"}
_TOKEN = re.compile(r"""\d+(?:\.\d+)?|[^\W\d]\w*|[^\w\s"'`$\\]""")
_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d]\w*")
_SPELLINGS = {"null": "none"}
_MOST_WORDS_BETWEEN, _DISTINCTIVE_TOKENS, _MOST_PLACES = 8, 6, 200


class Examples:
    """The text of a question, in which spacing, quotes and case do not count."""

    def __init__(self, question: str) -> None:
        self._question = question

    @cached_property
    def _text(self) -> str:
        return _spaced(self._question)

    @cached_property
    def _words(self) -> set[str]:
        return set(self._text.split())

    def may_show(self, text: str) -> bool:
        """A quick test, by its numbers alone."""
        if len(text) > 2 * len(self._question) + 200:
            return False
        return all(found[0] in self._words for found in _WORD.finditer(text) if found[0].isdigit())

    def holds(self, text: str) -> bool:
        return self.may_show(text) and _spaced(text) in self._text

    def shows(self, inputs: Sequence[str], output: str) -> bool:
        """Short values turn up by chance, so they count only close together."""
        if not all(map(self.may_show, (*inputs, output))):
            return False
        parts = [part for part in map(_spaced, (*inputs, output)) if part.strip()]
        if not (parts and all(part in self._text for part in parts)):
            return False
        if any(part.count(" ") > _DISTINCTIVE_TOKENS for part in parts[:-1]):
            return True
        return self._are_close(parts) or self._are_close([parts[-1], *parts[:-1]])

    def _are_close(self, parts: Sequence[str]) -> bool:
        ends = {start + len(parts[0]) - 1 for start in self._places(parts[0])}
        for part in parts[1:]:
            starts = ((end, self._text.find(part, end)) for end in ends)
            ends = {start + len(part) - 1 for end, start in starts if start >= 0 and self._is_short(end, start)}
        return bool(ends)

    def _is_short(self, start: int, end: int) -> bool:
        return end - start < 200 and len(_WORD.findall(self._text, start, end)) <= _MOST_WORDS_BETWEEN

    def _places(self, part: str) -> Iterator[int]:
        """From the end, where examples are."""
        start = len(self._text)
        for _ in range(_MOST_PLACES):
            if (start := self._text.rfind(part, 0, start + len(part) - 1)) < 0:
                return
            yield start


def weights_for(shown: Sequence[bool], outputs: Iterable[str] = ()) -> dict[str, list[float]]:
    """As args of a verifier: an example earns nothing by itself. Raises `Unjudgeable` if there is no other test."""
    if all(shown):
        raise Unjudgeable("the question shows every test, so a reply that copies them passes")
    if not any(shown):
        return {}
    # If one guess passes all the hidden tests, only the examples keep it from nearly full reward.
    hidden = (_as_guess(output) for output, is_shown in zip(outputs, shown, strict=False) if not is_shown)
    if (first := next(hidden, None)) in _GUESSES and all(other == first for other in hidden):
        return {}
    return {"weights": [float(not is_shown) for is_shown in shown]}


def require_varied(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """A lone test is sound unless its answer is one that a reply would guess."""
    first = outputs[0].split()
    if any(output.split() != first for output in outputs[1:]):
        return
    if len(set(inputs)) > 1 or _as_guess(outputs[0]) in _GUESSES:
        raise Unjudgeable(ONE_CONSTANT)


def _as_guess(output: str) -> str:
    return output.strip().strip("'\"").lower()


def _spaced(text: str) -> str:
    tokens = (_SPELLINGS.get(token, token) for token in _TOKEN.findall(text.lower()))
    return " " + "".join(f"{token} " for token in tokens)
