"""The fields of a request, fitted to what the server takes."""

import threading
from collections.abc import Callable
from typing import Any

from rlvr_envs.rollout.policy import Message, Sampling, Sent, Tools
from rlvr_envs.rollout.remote.complaints import Complaint
from rlvr_envs.rollout.remote.completions import SERVER_REASONING_FIELDS

Body = dict[str, Any]
LIMITS = ("max_tokens", "max_completion_tokens")
_AS_IN_A_LOCAL_RUN = {
    "top_k": -1,
    "min_p": 0.0,
    "repetition_penalty": 1.0,
    "presence_penalty": 0.0,
    "frequency_penalty": 0.0,
    # Some families' marks of reasoning are special tokens.
    "skip_special_tokens": False,
}
"""vLLM and SGLang take what a request leaves out from the checkpoint's generation_config.json."""


class Fields:
    """Shared by all requests. What the user put in `extra_body` is sent as it is."""

    def __init__(self, model: str, sampling: Sampling, extra_body: Body, tell: Callable[[str], None]) -> None:
        self._extra_body, self._tell, self._told = extra_body, tell, 0
        self._fields: Body = {
            "model": model,
            "max_tokens": None if extra_body.get("max_completion_tokens") else sampling.max_tokens,
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "top_k": sampling.top_k,
            "chat_template_kwargs": sampling.chat_template_kwargs or None,
        }
        # The least important come first. A top_k or template arguments that the user gave are never dropped.
        neutral = [name for name in _AS_IN_A_LOCAL_RUN if self._fields.get(name) is None]
        self._optional = [name for name in (*neutral, "seed", "top_p", "temperature") if name not in extra_body]
        self._dropped: set[str] = set()
        self._accepted: set[str] = set()
        self._tool_choice: str | None = None
        self._changes: list[str] = []
        self._lowest_limit: int | None = None
        self._lock = threading.Lock()

    def body(self, messages: list[Message], seed: int, tools: Tools) -> Body:
        with self._lock:
            kept = [self._without_dropped(message) for message in messages]
            choice = self._tool_choice if tools else None
            return self._merged({"messages": kept, "tools": tools, "tool_choice": choice, "seed": seed % 2**31})

    def sent(self) -> Sent:
        """What was really sent, beside each request's messages, tools and seed."""
        with self._lock:
            return Sent(self._merged({}), self._changes[: self._told], self._lowest_limit)

    def override_checkpoint_defaults(self) -> None:
        with self._lock:
            self._fields |= {name: value for name, value in _AS_IN_A_LOCAL_RUN.items() if name in self._optional}

    def accept(self, body: Body, is_shortened: bool) -> None:
        """The request has got a reply. A field that has worked once stays, so that all replies are sampled alike."""
        with self._lock:
            self._accepted |= body.keys()
            if is_shortened:
                self._note("Where the context has no room for max_tokens, a reply gets the room that is left.")
            for limit in (body[name] for name in LIMITS if isinstance(body.get(name), int)):
                self._lowest_limit = min(limit, self._lowest_limit or limit)
            for change in self._changes[self._told :]:
                self._tell(change)
            self._told = len(self._changes)

    def adapt(self, complaint: Complaint, body: Body) -> None:
        """Change what the server complains of in the `body`, if that is ours to change."""
        with self._lock:
            free = [name for name in self._optional if name in body and name not in self._accepted]
            # Text Generation Inference wants a top_p below 1, or none.
            neutral = [name for name in free if name in _AS_IN_A_LOCAL_RUN or (name, body[name]) == ("top_p", 1)]
            echoed = [
                name for name in SERVER_REASONING_FIELDS if any(name in message for message in body.get("messages", ()))
            ]
            limit = next((name for name in LIMITS if self._fields.get(name) and name not in self._extra_body), None)
            if complaint.lacks_tool_parser:
                self._tool_choice = "none"
                self._note("The server has no tool parser, so tool_choice is none, and calls are read from the text.")
            elif limit and 0 < (longest := complaint.longest_reply or 0) < self._fields[limit]:
                self._fields[limit] = longest
                self._note(f"The server allows {longest:,} tokens in a reply, so {limit} is lowered to that.")
            elif limit == "max_tokens" and "max_completion_tokens" in complaint.text and complaint.unsupported([limit]):
                self._fields["max_completion_tokens"] = self._fields.pop(limit)
                self._note("The server refuses max_tokens, so it is sent as max_completion_tokens.")
            elif name := complaint.first_named(neutral) or complaint.unsupported([*free, *echoed]):
                self._dropped.add(name)
                self._note(f"The server refuses {name}, so it is not sent.")

    def _merged(self, own: Body) -> Body:
        fields = self._without_dropped(self._fields | own) | self._extra_body
        return {name: value for name, value in fields.items() if value is not None}

    def _without_dropped(self, fields: Body) -> Body:
        return {name: value for name, value in fields.items() if name not in self._dropped}

    def _note(self, change: str) -> None:
        if change not in self._changes:
            self._changes.append(change)
