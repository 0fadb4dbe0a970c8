"""What a server means when it refuses a request. The protocol has no codes for most of this, only words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

_MOST_CHARACTERS = 2000
_NOT_THE_SERVERS_WORDS = ("input", "body", "choices")
"""Where an error quotes the request, or holds a part of the reply."""


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_CONTEXT_FULL = _any_of(
    r"context[ _](length|size|window|limit)|model's context|max(imum)?[-_ ]model[-_ ]len",
    r"(prompt|input)( is)? too long",  # Anthropic, Bedrock
    r"exceeds the maximum number of tokens",  # Gemini
    r"maximum (prompt|input) length|exceeds the maximum allowed length",  # xAI, SGLang
    r"input tokens exceed|too many (input )?tokens|exceeded model token limit",
    r"`inputs` (tokens \+|must have less than)",  # Text Generation Inference
    r"reduce the length of the messages|range of input length|current length is \d+ while limit",
)
_RATE_LIMIT = _any_of(r"rate[ _]limit|per (minute|day)|please wait")
_ABOUT_THE_REPLY = _any_of(r"max_\w*tokens|completion|output|requested")
_CONTEXT_SIZE = _any_of(
    r"context (?:length|size|window)(?: is| of| is only)? \(?(\d+)",
    r"context limit: \d+ \+ \d+ > (\d+)",
    r"max_new_tokens` must be <= (\d+)",
)
_PROMPT_SIZE = _any_of(
    # vLLM's "at least" is only a bound, since it stops counting at the first token too many.
    r"(?<!at least )\b(\d+) (?:`?inputs?`? tokens|tokens from the input|in the messages, \d+ in the completion)",
    r"context limit: (\d+) \+",
)
_WHOLE_REQUEST_SIZE = _any_of(r"you requested (?:a total of |about )?(\d+) tokens")
_LONGEST_REPLY = _any_of(
    r"supports at most (\d+) completion tokens",  # OpenAI, SGLang
    r"range of max_tokens (?:is|should be) \[1, ?(\d+)\]",  # DeepSeek, Qwen
    r"max_tokens: \d+ > (\d+)",  # Anthropic
    r"max_\w*tokens=\d+ cannot be greater than [\w=]*=(\d+)",  # vLLM
    r"max_\w*tokens\W{1,3}must be (?:less than or equal to|at most|<=) \W?(\d+)",
)
_REPLY_CUT_OFF = _any_of(r"max_tokens or model output limit was reached")
_UNSUPPORTED = _any_of(
    r"unsupported|not support|unrecogni[sz]ed|unknown (name|field|param)|unexpected|deprecated",
    r"not (permitted|allowed)|extra_forbidden|cannot both|only be set to|only \S+ is allowed",
)
_NO_CREDIT = _any_of(r"insufficient_quota|credit balance is too low")


@dataclass(frozen=True)
class Complaint:
    text: str

    @classmethod
    def of(cls, answer: Any, raw: str) -> "Complaint":
        """`answer` is the body as JSON, or None."""
        return cls(" ".join(_words_in(answer) if isinstance(answer, dict | list) else [raw])[:_MOST_CHARACTERS])

    @property
    def is_context_full(self) -> bool:
        return bool(_CONTEXT_FULL.search(self.text)) and not _RATE_LIMIT.search(self.text)

    @property
    def blames_the_reply(self) -> bool:
        """Whether the prompt might fit with a shorter reply."""
        return bool(_ABOUT_THE_REPLY.search(self.text))

    @property
    def is_reply_cut_off(self) -> bool:
        """OpenAI may answer so when the reasoning has used every token."""
        return bool(_REPLY_CUT_OFF.search(self.text))

    @property
    def is_out_of_credit(self) -> bool:
        return bool(_NO_CREDIT.search(self.text))

    @property
    def lacks_tool_parser(self) -> bool:
        return "--enable-auto-tool-choice" in self.text

    @property
    def longest_reply(self) -> int | None:
        return self._number(_LONGEST_REPLY)

    def room(self, max_tokens: int) -> int | None:
        """The tokens that the context leaves for a reply, if the server gives the sizes."""
        context, prompt, whole = map(self._number, (_CONTEXT_SIZE, _PROMPT_SIZE, _WHOLE_REQUEST_SIZE))
        if whole is not None and whole > max_tokens:
            prompt = whole - max_tokens
        return None if context is None or prompt is None else context - prompt

    def unsupported(self, fields: Iterable[str]) -> str | None:
        """The first of the fields that the server does not take."""
        return self.first_named(fields) if _UNSUPPORTED.search(self.text) else None

    def first_named(self, fields: Iterable[str]) -> str | None:
        words = set(re.findall(r"\w+", self.text.lower()))
        return next((name for name in fields if name in words), None)

    def _number(self, pattern: re.Pattern[str]) -> int | None:
        match = pattern.search(re.sub(r"(?<=\d),(?=\d{3}\b)", "", self.text))
        return int(match[match.lastindex or 0]) if match else None


def _words_in(value: Any, depth: int = 8) -> Iterable[str]:
    if isinstance(value, dict):
        value = [each for key, each in value.items() if key not in _NOT_THE_SERVERS_WORDS]
    if isinstance(value, str):
        yield value
    elif depth and isinstance(value, list):
        for each in value:
            yield from _words_in(each, depth - 1)
