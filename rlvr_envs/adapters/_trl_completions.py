"""Recover what a model wrote from what TRL gives a reward function."""

from collections.abc import Mapping, Sequence
from typing import Any

from rlvr_envs.adapters._rewards import with_unseen_prompts
from rlvr_envs.adapters._templates import text_of_ids
from rlvr_envs.adapters._trl_rollouts import chat_of
from rlvr_envs.core.problem import Problem
from rlvr_envs.core.tools.calls import reasoning_of, text_of
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.policy import Reply
from rlvr_verifiers.formats.reasoning import opened_by

Completion = str | Sequence[Mapping[str, Any]]


def replies_in(
    problems: Sequence[Problem], completions: Sequence[Completion], columns: Mapping[str, Any], chat: Chat | None
) -> list[list[str]]:
    """The turns of each completion. TRL's text lacks special tokens, so the ids are read wherever they can be."""
    turns = list(map(_turns, completions))
    prompts = columns.get("prompts") or [None] * (len(turns) or 1)
    single = [at for at, texts in enumerate(turns) if len(texts) == 1]
    chat, texts = _from_ids(chat, columns, {at: turns[at][0] for at in single})
    if chat or isinstance(prompts[0], str):
        written = [_opened(chat, prompts[at]) + text for at, text in texts.items()]
    else:
        written = with_unseen_prompts([problems[at] for at in texts], list(texts.values()))
    for at, text in zip(texts, written, strict=True):
        turns[at] = [text]
    return turns


def _from_ids(
    chat: Chat | None, columns: Mapping[str, Any], texts: dict[int, str]
) -> tuple[Chat | None, dict[int, str]]:
    if chat:
        return chat, {at: text_of_ids(chat.tokenizer, columns["completion_ids"][at]) for at in texts}
    # TRL passes no tokenizer, but its logging function is a method of the trainer.
    trainer = getattr(columns.get("log_metric"), "__self__", None)
    if not (hasattr(trainer, "processing_class") and "completion_ids" in columns):
        return None, texts
    chat = chat_of(trainer)
    tokenizer = chat.tokenizer
    is_parsed = any(getattr(tokenizer, name, None) for name in ("response_template", "response_schema"))

    def sampled(ids: Sequence[int], given: str) -> str:
        """A user's own reward function may have changed the text before calling ours."""
        is_unchanged = is_parsed or given == tokenizer.decode(ids, skip_special_tokens=True)
        return text_of_ids(tokenizer, ids) if is_unchanged else given

    return chat, {at: sampled(columns["completion_ids"][at], text) for at, text in texts.items()}


def _opened(chat: Chat | None, prompt: str | Sequence[Mapping[str, Any]] | None) -> str:
    """A template may go by the messages, as by /no_think in one of them."""
    if isinstance(prompt, str) or not chat:
        return opened_by(prompt)
    messages = [{"role": each["role"], "content": text_of(each)} for each in prompt or ()]
    return chat.opened(messages or [{"role": "user", "content": "Hi"}])


def _turns(completion: Completion) -> list[str]:
    if isinstance(completion, str):
        return [completion]
    return [_as_written(message) for message in completion if message.get("role", "assistant") == "assistant"]


def _as_written(message: Mapping[str, Any]) -> str:
    """TRL may have split the thinking and the tool calls off."""
    calls = list(message.get("tool_calls") or ())
    return Reply(text_of(message), reasoning=reasoning_of(message), tool_calls=calls).whole
