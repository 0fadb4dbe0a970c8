"""Deal with chat templates, where a library hands over text that has been through one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rlvr_envs.rollout.policy import PolicyError
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.formats.final_text import without_end_tokens
from rlvr_verifiers.formats.reasoning import opened_by
from rlvr_verifiers.formats.table import table

_MARK = "rlvr-reply-mark"
_TAIL_CHARACTERS, _TAIL_TOKENS = 60, 32


def opened_by_ids(tokenizer: Any, prompt: Sequence[int]) -> str:
    return opened_by(_decoded(tokenizer, prompt[-_TAIL_TOKENS:]))


def text_of_ids(tokenizer: Any, sampled: Sequence[int]) -> str:
    written = sampled[:-1] if list(sampled[-1:]) == [tokenizer.eos_token_id] else sampled
    return _decoded(tokenizer, written)


def _decoded(tokenizer: Any, ids: Sequence[int]) -> str:
    """Special tokens stay, since the marks of reasoning and of calls are such in many models."""
    return str(tokenizer.decode(ids, skip_special_tokens=False, clean_up_tokenization_spaces=False))


def reply_within(query: str, prompt: str) -> str:
    """A query is the prompt and the reply, decoded together. The prompt's own example must never be scored."""
    if not prompt.strip():
        raise UsageError("a prompt is empty, so the reply cannot be told from the rest of its query")
    if query.startswith(prompt):
        return without_end_tokens(query[len(prompt) :])
    # Decoding may change spaces or add a start token, and a long prompt loses its beginning.
    tail = re.compile(r"\s*".join(map(re.escape, "".join(prompt.split())[-_TAIL_CHARACTERS:])))
    ends = [found.end() for _, found in zip(tail.finditer(prompt), tail.finditer(query), strict=False)]
    if not ends:
        raise UsageError("a query does not hold the end of its prompt, so the reply cannot be told from it")
    return without_end_tokens(query[ends[-1] :])


def text_between_turns(tokenizer: Any, observation: str, has_ended: bool, settings: Mapping[str, Any] = {}) -> str:
    """What the template puts between a reply and the next one. The earlier text is never rewritten."""
    if not tokenizer.chat_template:
        return f"\n\n{observation}\n\n"
    roles = zip(("user", "assistant", "user"), ("Hi", _MARK, observation), strict=True)
    messages = [{"role": role, "content": content} for role, content in roles]
    text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True, **settings)
    _, found, rest = str(text).partition(_MARK)
    if not found:
        raise PolicyError("the chat template drops earlier replies, so it cannot play several turns")
    return _after_the_end(tokenizer, rest) if has_ended else rest


def _after_the_end(tokenizer: Any, text: str) -> str:
    """The model has written the tokens that end its turn. Some families have several."""
    end = 0
    while token := table().known_end_token.match(text, end):
        end = token.end()
    if end:
        return text[end:]
    first = tokenizer(text, add_special_tokens=False)["input_ids"][0]
    return text.removeprefix(getattr(tokenizer.added_tokens_decoder.get(first), "content", ""))
