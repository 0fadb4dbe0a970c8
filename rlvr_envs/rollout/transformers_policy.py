"""Sample from a transformers model in this process, in batches."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from rlvr_envs.core.images import size_of
from rlvr_envs.rollout.chat import Chat, Context
from rlvr_envs.rollout.distribution import outside_nucleus, tempered, without
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.local_policy import LocalPolicy, Request
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_envs.rollout.vision import placeholder_ids


def auto_class(config: Any, images: bool) -> Any:
    """Without `images`, it builds only the language model, if the model has a class for that."""
    is_whole = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING and (
        images or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
    )
    return transformers.AutoModelForImageTextToText if is_whole else transformers.AutoModelForCausalLM


def load_model(name: str, device: Any, dtype: Any, images: bool = False) -> Any:
    with loading(name, f" on {device}"):
        auto = auto_class(transformers.AutoConfig.from_pretrained(name, trust_remote_code=False), images)
        return auto.from_pretrained(name, dtype=dtype, trust_remote_code=False).to(device).eval()


class TransformersPolicy(LocalPolicy):
    patience = 0.25

    def __init__(
        self, model: Any, chat: Chat, sampling: Sampling, batch_size: int | None = None, max_context: int | None = None
    ) -> None:
        super().__init__(chat, sampling, batch_size or 16, max_context or chat.max_context)
        self.model = model

    def describe(self) -> dict[str, Any]:
        where = {"engine": "transformers", "device": str(self.model.device), "dtype": str(self.model.dtype)}
        return where | super().describe()

    def _work(self) -> list[tuple[int, list[int], list[float]]]:
        first = next(iter(self._in_flight.values()))
        requests = [request for request in self._in_flight.values() if _batch_key(request) == _batch_key(first)]
        banned = placeholder_ids(self.model.config) if first.context.pictures else []
        drawer = _Drawer(requests, self.sampling, self.model.device, banned)
        rows = self._generate([request.context for request in requests], first.room, drawer)
        replies = []
        for request, ids, logprobs in zip(requests, rows, torch.stack(drawer.logprobs, 1).tolist(), strict=True):
            length = next((index + 1 for index, token in enumerate(ids) if token in self.chat.end_ids), len(ids))
            replies.append((request.key, ids[:length], logprobs[:length]))
        return replies

    def _generate(self, contexts: list[Context], room: int, drawer: "_Drawer") -> list[list[int]]:
        prompts = [context.ids for context in contexts]
        width, end_ids = max(map(len, prompts)), self.chat.end_ids
        padding = end_ids[0] if end_ids else 0
        ids = [[padding] * (width - len(prompt)) + prompt for prompt in prompts]
        mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
        shown = [(context.pictures, len(context.ids)) for context in contexts if context.pictures]
        pixels = self.chat.vision.inputs(shown, width, self.model) if self.chat.vision else {}
        # A checkpoint's own sampling defaults would apply without being recorded.
        defaults, self.model.generation_config = self.model.generation_config, transformers.GenerationConfig()
        try:
            output = self.model.generate(
                input_ids=torch.tensor(ids, device=self.model.device),
                attention_mask=torch.tensor(mask, device=self.model.device),
                max_new_tokens=room,
                eos_token_id=end_ids or None,
                pad_token_id=padding,
                logits_processor=transformers.LogitsProcessorList([drawer]),
                use_cache=True,
                **pixels,
            )
        except torch.cuda.OutOfMemoryError as error:
            raise PolicyError("out of GPU memory; sample fewer replies at once, or lower --max-tokens") from error
        finally:
            self.model.generation_config = defaults
        return list(output[:, width:].tolist())


def _batch_key(request: Request) -> object:
    """A prompt near the end of the context must not shorten other replies, and only images of one size stack."""
    pictures = request.context.pictures
    return request.room, pictures and list(map(size_of, pictures.urls))


class _Drawer:
    """Draws each row's token from its own seed, so that no reply depends on the rest of its batch."""

    def __init__(self, requests: Sequence[Request], sampling: Sampling, device: Any, banned: list[int]) -> None:
        self.sampling, self.banned = sampling, banned
        self.generators = [torch.Generator(device).manual_seed(request.seed) for request in requests]
        self.logprobs: list[Any] = []

    def __call__(self, _ids: Any, logits: Any) -> Any:
        logits = without(tempered(logits, self.sampling), self.banned)
        if (outside := outside_nucleus(logits, self.sampling)) is not None:
            logits = logits.masked_fill(outside, float("-inf"))
        logprobs = logits.log_softmax(-1)
        if logprobs.isnan().any():
            raise PolicyError("the model's logits are not finite; its weights may have diverged")
        if self.sampling.temperature == 0:
            drawn = logprobs.argmax(-1, keepdim=True)
        else:
            rows = zip(logprobs.exp(), self.generators, strict=True)
            drawn = torch.stack([torch.multinomial(row, 1, generator=generator) for row, generator in rows])
        self.logprobs.append(logprobs.gather(-1, drawn)[:, 0])
        # `generate` is greedy, so it takes the one token that is left.
        return torch.full_like(logits, float("-inf")).scatter(-1, drawn, 0.0)
