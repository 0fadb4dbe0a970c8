"""Sample from a transformers model in this process, in batches."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from rlvr_envs.evaluation.chat import Chat
from rlvr_envs.evaluation.distribution import outside_nucleus, tempered
from rlvr_envs.evaluation.loading import loading
from rlvr_envs.evaluation.local_policy import LocalPolicy, Request
from rlvr_envs.evaluation.policy import PolicyError, Sampling


def load_model(name: str, device: Any, dtype: Any) -> Any:
    with loading(name, f" on {device}"):
        model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)
        return model.to(device).eval()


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
        # A prompt near the end of the context must not shorten the other replies, so it runs apart.
        room = next(iter(self._in_flight.values())).room
        requests = [request for request in self._in_flight.values() if request.room == room]
        drawer = _Drawer(requests, self.sampling, self.model.device)
        rows = self._generate([request.context.ids for request in requests], room, drawer)
        replies = []
        for request, ids, logprobs in zip(requests, rows, torch.stack(drawer.logprobs, 1).tolist(), strict=True):
            length = next((index + 1 for index, token in enumerate(ids) if token in self.chat.end_ids), len(ids))
            replies.append((request.key, ids[:length], logprobs[:length]))
        return replies

    def _generate(self, prompts: list[list[int]], room: int, drawer: "_Drawer") -> list[list[int]]:
        width, end_ids = max(map(len, prompts)), self.chat.end_ids
        padding = end_ids[0] if end_ids else 0
        ids = [[padding] * (width - len(prompt)) + prompt for prompt in prompts]
        mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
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
            )
        except torch.cuda.OutOfMemoryError as error:
            raise PolicyError("out of GPU memory; sample fewer replies at once, or lower --max-tokens") from error
        finally:
            self.model.generation_config = defaults
        return list(output[:, width:].tolist())


class _Drawer:
    """Draws each row's token from its own seed, so that no reply depends on the rest of its batch."""

    def __init__(self, requests: Sequence[Request], sampling: Sampling, device: Any) -> None:
        self.sampling = sampling
        self.generators = [torch.Generator(device).manual_seed(request.seed) for request in requests]
        self.logprobs: list[Any] = []

    def __call__(self, _ids: Any, logits: Any) -> Any:
        logits = tempered(logits, self.sampling)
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
