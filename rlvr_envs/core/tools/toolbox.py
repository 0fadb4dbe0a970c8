"""Carry out calls, and word the results."""

import json
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from rlvr_envs.core.prompts import TOOLS_HEADING
from rlvr_envs.core.tools.bodies import FORM, Call
from rlvr_envs.core.tools.calls import MAX_CALLS
from rlvr_envs.core.tools.schema import Tool
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.verdict import Exhausted, Wrong, quoted

MAX_OUTPUT = 6_000
"""Characters in a result."""


class CallResult(NamedTuple):
    call: Call
    text: str
    is_valid: bool
    """The tool exists and the arguments fit, whatever it then said."""
    hit_a_limit: bool = False


class Toolbox:
    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for each in tools:
            if self._tools.setdefault(each.name, each) is not each:
                raise UsageError(f"two tools are named {each.name}")

    def schemas(self) -> list[dict[str, Any]]:
        return [each.schema() for each in self._tools.values()]

    def instructions(self, native: bool, ending: str) -> str:
        """The end of a prompt."""
        if native:
            return f"{TOOLS_HEADING}Use the tools that you are given. {ending}"
        listed = "\n".join(json.dumps(schema["function"], ensure_ascii=False) for schema in self.schemas())
        return f"{TOOLS_HEADING}{listed}\n\nCall a tool like this: {FORM}\nA reply may hold several calls. {ending}"

    def run(self, calls: Sequence[Call], has_ended: Callable[[], bool] = bool) -> list[CallResult]:
        """One result for each call, since chat APIs demand that."""
        results: list[CallResult] = []
        for count, call in enumerate(calls):
            reasons = {
                "The episode has ended": has_ended(),
                f"A turn may hold {MAX_CALLS} calls": count >= MAX_CALLS,
                # Or one turn could wait out a time limit for each call.
                "An earlier call hit a limit": any(result.hit_a_limit for result in results[:MAX_CALLS]),
            }
            reason = next((reason for reason, holds in reasons.items() if holds), None)
            results.append(
                CallResult(call, f"Error: {reason}, so this call was not run.", False) if reason else self._run(call)
            )
        return results

    def _run(self, call: Call) -> CallResult:
        is_valid = hit_a_limit = False
        try:
            found = self._find(call)
            arguments, is_valid = found.bind(call.arguments, call.values_are_text), True
            text = _as_text(found.function(**arguments))
        except Wrong as reason:
            text, hit_a_limit = f"Error: {reason}", isinstance(reason, Exhausted)
        return CallResult(call, shortened(text).encode(errors="replace").decode(), is_valid, hit_a_limit)

    def _find(self, call: Call) -> Tool:
        if call.fault:
            raise Wrong(call.fault)
        if call.name not in self._tools:
            close = "".join(f" Did you mean {name}?" for name in get_close_matches(call.name[:99], self._tools, 1, 0.8))
            raise Wrong(f"There is no tool {quoted(call.name)}.{close} The tools are {', '.join(self._tools)}.")
        return self._tools[call.name]


def _as_text(value: object) -> str:
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    except (TypeError, ValueError):
        return str(value)


def shortened(text: str) -> str:
    if (excess := len(text) - MAX_OUTPUT) <= 0:
        return text
    head = MAX_OUTPUT * 2 // 3
    return f"{text[:head]}\n[... {excess:,} characters cut ...]\n{text[head + excess :]}"


def observation_of(results: Sequence[CallResult]) -> str:
    return "\n".join(as_response(result.text) for result in results)


def as_response(text: str) -> str:
    return f"<tool_response>\n{text}\n</tool_response>"


def messages_of(results: Sequence[CallResult], turn: int, observation: str, note: str) -> list[dict[str, str]]:
    """What to add to a conversation. With no call to answer, the user speaks."""
    if not results:
        return [{"role": "user", "content": observation}]
    messages = [
        {"role": "tool", "tool_call_id": call.id or f"call_{turn}_{index}", "name": call.name, "content": text}
        for index, (call, text, *_) in enumerate(results)
    ]
    messages[-1]["content"] += note
    return messages
