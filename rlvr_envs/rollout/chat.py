"""Turn conversations into token ids, and sampled ids into replies."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from rlvr_envs.rollout.history import History, as_plain_chat
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.policy import Message, Pictures, PolicyError, Reply, Tokens, Tools, images_in
from rlvr_envs.rollout.vision import Vision
from rlvr_envs.util.extras import require_extra
from rlvr_verifiers.formats.reasoning import opened_by


@dataclass(frozen=True)
class Context:
    ids: list[int]
    text: str
    pictures: Pictures | None = None


@dataclass(frozen=True)
class Chat:
    """A model's tokenizer, template and end tokens."""

    model: str
    tokenizer: Any
    end_ids: list[int]
    max_context: int | None
    """As the model's config gives it."""
    template_kwargs: dict[str, Any]
    vision: Vision | None = None
    """Set if the model was loaded to be shown images."""

    @classmethod
    def load(cls, model: str, template_kwargs: dict[str, Any], images: bool = False) -> "Chat":
        require_extra("train", "this", "torch", "transformers")
        import transformers

        with loading(model):
            whole_config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
            config = whole_config.get_text_config()
            tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
        ends = getattr(config, "eos_token_id", None)
        with suppress(OSError):  # Not every model has this file.
            ends = transformers.GenerationConfig.from_pretrained(model).eos_token_id
        end_ids = sorted({*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None})
        vision = Vision(model, whole_config, template_kwargs.get("processor_kwargs", {})) if images else None
        return cls(model, tokenizer, end_ids, getattr(config, "max_position_embeddings", None), template_kwargs, vision)

    def save(self, path: Path) -> None:
        """With the template in use, so that the saved model is prompted as this one is."""
        for part in (self.tokenizer, self.vision.processor) if self.vision else (self.tokenizer,):
            saved = deepcopy(part)
            if self.template_kwargs.get("chat_template"):
                saved.chat_template = self.template
            saved.save_pretrained(path)

    @property
    def template(self) -> Any:
        """The one that `template_kwargs` gives or names, or else what the model has: one, several by name, or None."""
        own, given = self._templater.chat_template, self.template_kwargs.get("chat_template")
        if isinstance(own, dict) and isinstance(given, str) and given in own:
            return own[given]
        return given or own

    @property
    def opens_thinking(self) -> bool:
        return bool(self.opened([{"role": "user", "content": "Hi"}]))

    def opened(self, messages: list[Message]) -> str:
        """The mark with which the prompt for the next reply opens its reasoning, if it does."""
        return opened_by(self._prompt(messages, None))

    def limit(self, max_context: int | None) -> int | None:
        """The limit that the user asked for, if any, lowered to the model's own."""
        return min(max_context, self.max_context or max_context) if max_context else None

    def context(self, messages: list[Message], previous: Reply | None = None, tools: Tools = None) -> Context:
        """The ids to sample from. Earlier ids are kept as they are, unless the template rewrites that text."""
        if (urls := images_in(messages)) and not self.vision:
            raise PolicyError(f"{self.model!r} was loaded for text alone, so it cannot be shown an image")
        text = self._prompt(messages, tools)
        if previous and (last := previous.tokens) and urls == (last.pictures.urls if last.pictures else ()):
            known = last.context_text + previous.text
            if text.startswith(known):
                # The template writes the end of the turn, whether or not the model did.
                written = last.sampled if previous.cut_off else last.sampled[:-1]
                return Context([*last.context, *written, *self._encode(text[len(known) :], False)], text, last.pictures)
        if urls and self.vision:
            pictures = Pictures(text, urls)
            return Context(self.vision.ids(pictures), text, pictures)
        return Context(self._encode(text, add_special_tokens=not self.template), text)

    def reply(self, context: Context, sampled: list[int], logprobs: list[float]) -> Reply:
        cut_off = sampled[-1] not in self.end_ids
        # Special tokens stay, since the marks of reasoning and of calls are such in many models.
        text = self.tokenizer.decode(
            sampled if cut_off else sampled[:-1], skip_special_tokens=False, clean_up_tokenization_spaces=False
        )
        tokens = Tokens(context.ids, sampled, logprobs, context.text, context.pictures)
        return Reply(text, cut_off, tokens=tokens, opened=opened_by(context.text))

    def _encode(self, text: str, add_special_tokens: bool) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=add_special_tokens, verbose=False)["input_ids"])

    @property
    def _templater(self) -> Any:
        return self.vision.processor if self.vision else self.tokenizer

    @cached_property
    def _history(self) -> History:
        return History(partial(self._render, add_generation_prompt=False))

    def _prompt(self, messages: list[Message], tools: Tools) -> str:
        if not any(message["role"] == "assistant" for message in messages):
            return self._render(messages, tools)
        try:
            return self._render(self._history.apart(messages), tools)
        except PolicyError:
            # Some templates raise on certain text, and nothing that a model writes may end a run.
            return self._render(as_plain_chat(messages), tools)

    def _render(self, messages: list[Message], tools: Tools, **overrides: bool) -> str:
        if tools and "tools" not in str(self.template):
            raise PolicyError(f'the chat template of {self.model!r} does not show tools; use tools="text"')
        if not (self.template or self.vision):
            return "".join(f"{message['content']}\n\n" for message in messages)
        try:
            settings: dict[str, Any] = {
                "tokenize": False,
                "add_generation_prompt": True,
                **self.template_kwargs,
                **overrides,
            }
            settings |= {"tools": tools} if tools else {}
            settings.pop("processor_kwargs", None)
            settings["chat_template"] = settings.get("chat_template") or None
            shown = [_in_parts(message, self.vision) for message in messages] if self.vision else messages
            return str(self._templater.apply_chat_template(shown, **settings))
        except Exception as error:
            raise PolicyError(f"the chat template of {self.model!r} failed: {error}") from error


def _in_parts(message: Message, vision: Vision) -> Message:
    """As the templates of processors take it. Some would drop a plain text without a word."""
    content = message["content"]
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    shown = [
        {"type": "image"} if part["type"] == "image_url" else part | {"text": vision.without_placeholders(part["text"])}
        for part in parts
    ]
    return message | {"content": shown}
