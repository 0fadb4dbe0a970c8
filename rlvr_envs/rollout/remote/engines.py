"""Tell vLLM and SGLang from other servers, and ask them what the protocol leaves out."""

from contextlib import suppress
from typing import Any

from rlvr_envs.rollout.remote.connection import Connection

_OWNERS = ("vllm", "sglang")
_TOKENS_AT_THE_END = 64


def lists_an_engine(connection: Connection) -> bool:
    with suppress(LookupError, TypeError, AttributeError):
        return any(model.get("owned_by") in _OWNERS for model in connection.models()["data"])
    return False


def comes_from_an_engine(completion: Any) -> bool:
    """For one behind a router, which has its own list of models. Each engine adds a field to its choices."""
    with suppress(LookupError, TypeError, AttributeError):
        return bool(completion["choices"][0].keys() & {"stop_reason", "matched_stop"})
    return False


def end_of_prompt(connection: Connection, body: dict[str, Any]) -> str | None:
    """The text that the server's chat template ends a request's prompt with."""
    names = ("model", "messages", "chat_template", "chat_template_kwargs")
    with suppress(LookupError, TypeError, AttributeError):
        tokens = connection.ask_engine("/tokenize", {name: body[name] for name in names if name in body})["tokens"]
        last = {"model": body["model"], "tokens": tokens[-_TOKENS_AT_THE_END:], "skip_special_tokens": False}
        decoded = connection.ask_engine("/detokenize", last)
        return str(decoded.get("prompt") or decoded["text"])
    return None
