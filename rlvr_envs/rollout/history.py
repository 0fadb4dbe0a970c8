"""Hand earlier replies to a chat template in the parts that it takes: reasoning, content and tool calls."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from rlvr_envs.core.tools.bodies import Call
from rlvr_envs.core.tools.calls import DATA_FINDERS, REASONING_FIELDS, split_calls
from rlvr_envs.core.tools.toolbox import as_response
from rlvr_envs.rollout.policy import Message, PolicyError, Tools
from rlvr_verifiers.formats.final_text import without_framing
from rlvr_verifiers.formats.reasoning import split
from rlvr_verifiers.formats.table import table

Render = Callable[[list[Message], Tools], str]
"""Gives a conversation's text with no generation prompt, or raises `PolicyError`."""
_THOUGHT, _CONTENT = "rlvr-thought", "rlvr-content"
_CALLS = [Call("rlvr_first", {"rlvr_key": "a"}), Call("rlvr_second", {"rlvr_key": "b"})]
_PARAMETERS = {"type": "object", "properties": {"rlvr_key": {"type": "string", "description": "A key."}}}
_TOOLS = [{"type": "function", "function": {"name": "probe", "description": "A tool.", "parameters": _PARAMETERS}}]


class History:
    """What a template takes is found by rendering small conversations, so that no template needs to be known."""

    def __init__(self, render: Render) -> None:
        self._render = render
        self._arguments_as_text = not self._shows(_CALLS[:1], as_text=False) and self._shows(_CALLS[:1], as_text=True)
        self._takes_calls = self._shows(_CALLS[:1], self._arguments_as_text)
        self._takes_several_calls = self._shows(_CALLS, self._arguments_as_text)
        answer = self._probe(_assistant(_THOUGHT, _CONTENT))
        call = self._calling(_assistant(_THOUGHT, ""), _CALLS[:1], 0)
        thinking = answer if _THOUGHT in answer else self._probe(call, _TOOLS)
        self._takes_reasoning = _THOUGHT in thinking
        self._takes_all_parts = bool(self._probe(call | {"content": _CONTENT}, _TOOLS))
        self._around_thought = _spaces_around(_THOUGHT, thinking)
        self._around_content = _spaces_around(_CONTENT, answer) if _THOUGHT in answer else ("", "")
        closing = table().end_token.match(answer.partition(_CONTENT)[2])
        self._end_token = closing[0] if closing else ""

    def apart(self, messages: list[Message]) -> list[Message]:
        shown: list[Message] = []
        for at, message, results in _turns(messages):
            shown += self._turn(at, message, results) if _is_raw_reply(message) else [message, *results]
        return shown

    def _turn(self, at: int, message: Message, results: list[Message]) -> list[Message]:
        written = message["content"].removesuffix(self._end_token)
        parts = split(written, finders=DATA_FINDERS)
        start = len(written) if parts.final is None else parts.final
        reasoning, kept, final = None, written[:start], written[start:]
        said, calls = split_calls(final)
        are_readable = bool(calls) and not any(call.fault for call in calls)
        if self._takes_reasoning:
            thoughts = "\n\n".join(written[first:last] for first, last in parts.thoughts)
            reasoning, kept = _without(self._around_thought, thoughts) if parts.thoughts else None, ""
            # The template writes the headers itself, so a call that needs them is given in our own syntax.
            if table().headers.match(final):
                final = said + "".join(map(Call.text, calls)) if are_readable else without_framing(final)
            if parts.thoughts:
                final = final.removeprefix(self._around_content[0])
        if not (results and self._takes_calls):
            return [_assistant(reasoning, kept + final), *results]
        if not are_readable or len(calls) != len(results):
            return [_assistant(reasoning, kept + final), _as_user(results)]
        said = kept + said.strip()
        if reasoning is not None and not self._takes_all_parts:
            reasoning, said = f"{reasoning}\n\n{said}".strip(), ""
        return list(self._with_results(at, _assistant(reasoning, said), calls, results))

    def _with_results(self, at: int, reply: Message, calls: list[Call], results: list[Message]) -> Iterator[Message]:
        size = len(calls) if self._takes_several_calls else 1
        for first in range(0, len(calls), size):
            calling = self._calling(_assistant(None, "") if first else reply, calls[first : first + size], at + first)
            yield calling
            for call, result in zip(calling["tool_calls"], results[first:], strict=False):
                yield result | {"tool_call_id": call["id"]}

    def _calling(self, reply: Message, calls: Sequence[Call], first_id: int) -> Message:
        return reply | {"tool_calls": _listed(calls, first_id, self._arguments_as_text)}

    def _shows(self, calls: Sequence[Call], as_text: bool) -> bool:
        text = self._probe(_assistant(None, "") | {"tool_calls": _listed(calls, 0, as_text)}, _TOOLS)
        return all(call.name in text for call in calls)

    def _probe(self, reply: Message, tools: Tools = None) -> str:
        try:
            return self._render([{"role": "user", "content": "Hi"}, reply], tools)
        except PolicyError:
            return ""


def as_plain_chat(messages: list[Message]) -> list[Message]:
    """For when a template refuses what a model wrote. Replies keep only their words, and results come from the user."""
    shown: list[Message] = []
    for _, message, results in _turns(messages):
        if _is_raw_reply(message):
            start = split(message["content"], finders=DATA_FINDERS).final
            words = "" if start is None else without_framing(message["content"][start:])
            message = _assistant(None, table().end_token.sub(" ", words).strip() or "...")
        shown += [message, _as_user(results)] if results else [message]
    return shown


def _turns(messages: list[Message]) -> Iterator[tuple[int, Message, list[Message]]]:
    """Each message's place, and the results of tools that follow it."""
    for at, message in enumerate(messages):
        if message["role"] != "tool" or not at:
            yield at, message, list(takewhile(lambda each: each["role"] == "tool", messages[at + 1 :]))


def _is_raw_reply(message: Message) -> bool:
    return message.keys() == {"role", "content"} and message["role"] == "assistant" and type(message["content"]) is str


def _assistant(reasoning: str | None, content: str) -> Message:
    thought = {} if reasoning is None else dict.fromkeys(REASONING_FIELDS, reasoning)
    return {"role": "assistant", "content": content} | thought


def _as_user(results: list[Message]) -> Message:
    return {"role": "user", "content": "\n".join(as_response(result["content"]) for result in results)}


def _listed(calls: Sequence[Call], first_id: int, as_text: bool) -> list[dict[str, Any]]:
    """Mistral's templates demand ids of nine letters or digits."""
    return [
        {
            "id": f"call{first_id + index:05}",
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments, ensure_ascii=False) if as_text else call.arguments,
            },
        }
        for index, call in enumerate(calls)
    ]


def _spaces_around(word: str, text: str) -> tuple[str, str]:
    found = re.search(rf"(\s*){word}(\s*)", text)
    return (found[1], found[2]) if found else ("", "")


def _without(spaces: tuple[str, str], text: str) -> str:
    """The template writes these spaces again."""
    return text.removeprefix(spaces[0]).removesuffix(spaces[1])
