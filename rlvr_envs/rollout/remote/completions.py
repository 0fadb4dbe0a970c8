"""Read a chat completion. Only what the model itself wrote and ended becomes a reply."""

import json
from contextlib import suppress
from typing import Any

from rlvr_envs.rollout.policy import Reply

SERVER_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks")
"""Of an assistant message. DeepSeek, and others behind a gateway, refuse a tool's result unless these come back."""
_ENDED = {
    *("stop", "end", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed", "finished"),
    *("tool_calls", "tool_call", "function_call", "tool_use"),
}
_CUT_OFF = {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "repetition"}
"""vLLM ends a model that loops with the last. That is the model's doing, so it counts."""
_FAILED_UPSTREAM = {
    *("error", "abort", "network_error", "insufficient_system_resource", "server_interrupted"),
    *("malformed_response", "missing_thought_signature"),
}


class NoReply(Exception):
    """The server's answer holds nothing to judge. Asking again may help."""


def reply_in(completion: Any) -> Reply:
    try:
        choice = completion["choices"][0]
        if completion.get("error") or choice.get("error"):
            raise NoReply("an error in place of a reply")
        reason = _finish_reason(choice)
        reply = _reply(choice["message"], reason in _CUT_OFF)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoReply("no chat completion") from None
    if not (reason or reply.text or reply.tool_calls):
        raise NoReply("an empty reply with no finish reason")
    return reply


def prompt_tokens_in(completion: Any) -> object:
    with suppress(LookupError, TypeError):
        return completion["usage"]["prompt_tokens"]
    return None


def _finish_reason(choice: dict[str, Any]) -> str:
    """Servers keep adding ways to fail, so the good endings are listed, and not the bad ones."""
    reason = (choice.get("finish_reason") or "").lower()
    # A gateway reports "stop" for any ending that it does not know, with the provider's own word beside it.
    native = str((choice.get("provider_specific_fields") or choice).get("native_finish_reason")).lower()
    if native in _FAILED_UPSTREAM or (reason == "stop" and native in _CUT_OFF):
        reason = native
    if reason and reason not in _ENDED | _CUT_OFF:
        raise NoReply(f"the finish reason {reason!r:.60}")
    return reason


def _reply(message: dict[str, Any], cut_off: bool) -> Reply:
    if not message.keys() & {"role", "content", "tool_calls", *SERVER_REASONING_FIELDS}:
        raise ValueError("not a message")
    thoughts = [message[name] for name in SERVER_REASONING_FIELDS if isinstance(message.get(name), str)]
    text = "" if message.get("content") is None else message["content"]
    if isinstance(text, list):
        thoughts += [_text_of(part["thinking"]) for part in text if part["type"] == "thinking"]
    text, reasoning = _text_of(text), max(thoughts, key=len, default=None)
    if cut_off and reasoning and text.strip() == reasoning.strip():
        text = ""  # Some servers fill the content with the reasoning when there is nothing else.
    return Reply(
        text,
        cut_off,
        reasoning or None,
        tool_calls=[_well_formed(call, index) for index, call in enumerate(message.get("tool_calls") or ())],
        extra={name: message[name] for name in SERVER_REASONING_FIELDS if message.get(name) is not None},
    )


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise TypeError("neither a text nor a list of parts")
    return "".join(part["text"] for part in content if part["type"] == "text")


def _well_formed(call: dict[str, Any], index: int) -> dict[str, Any]:
    """It is sent back with the next request, and servers refuse arguments that are not JSON."""
    name, arguments = str(call["function"]["name"]), call["function"].get("arguments") or "{}"
    try:
        json.loads(arguments)
    except (ValueError, TypeError, RecursionError):
        arguments = json.dumps({"not valid JSON": arguments} if isinstance(arguments, str) else arguments)
    # Gemini signs its reasoning there, and wants the signature back.
    signature = {key: call[key] for key in ("extra_content", "provider_specific_fields") if call.get(key)}
    return {
        "id": call.get("id") or f"call_{index}",
        "type": "function",
        "function": {"name": name, "arguments": arguments},
        **signature,
    }
