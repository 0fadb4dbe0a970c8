"""Sample from a transformers model in this process, in batches."""

from typing import Any

from rlvr_envs.evaluation.policy import Message, Policy, PolicyError, Reply, Sampling


class TransformersPolicy(Policy):
    def __init__(self, model: str, sampling: Sampling, batch_size: int = 16, device: str | None = None) -> None:
        try:
            import torch
            import transformers
        except ImportError as error:
            raise PolicyError(
                f"a local model needs {error.name}: run `pip install '.[train]'` in the rlvr-envs checkout, "
                "or pass --base-url"
            ) from error
        self.name, self.sampling, self.capacity = model, sampling, batch_size
        device = device or ("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(model)
            dtype = torch.float32 if device == "cpu" else "auto"
            self.model: Any = transformers.AutoModelForCausalLM.from_pretrained(model, dtype=dtype)
            self.model.to(device).eval()
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            raise PolicyError(f"cannot load the model {model!r} on {device}: {reason}") from error
        ends = self.model.generation_config.eos_token_id
        self.end_ids = sorted({*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None})
        # A checkpoint's own sampling defaults would apply without being recorded.
        self.model.generation_config = transformers.GenerationConfig()
        self.context: int | None = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        self.opens_thinking = self._render([{"role": "user", "content": "Hi"}]).rstrip().endswith("<think>")
        self.pending: dict[int, list[int]] = {}
        torch.manual_seed(sampling.seed)

    def submit(self, key: int, messages: list[Message], seed: int) -> None:
        add_special_tokens = not self.tokenizer.chat_template
        encoded = self.tokenizer(self._render(messages), add_special_tokens=add_special_tokens, verbose=False)
        self.pending[key] = encoded["input_ids"]

    def collect(self) -> list[tuple[int, Reply | None]]:
        # A prompt near the end of the context must not shorten the other replies, so it runs apart.
        room = self._room(next(iter(self.pending.values())))
        keys = [key for key, prompt in self.pending.items() if self._room(prompt) == room]
        prompts = [self.pending.pop(key) for key in keys]
        if not room:
            return [(key, None) for key in keys]
        return list(zip(keys, self._generate(prompts, room), strict=True))

    def describe(self) -> dict[str, Any]:
        return {
            "engine": "transformers",
            "model": self.name,
            "device": str(self.model.device),
            "dtype": str(self.model.dtype),
            "batch_size": self.capacity,
            "chat_template": bool(self.tokenizer.chat_template),
        }

    def _render(self, messages: list[Message]) -> str:
        if not self.tokenizer.chat_template:
            return "".join(f"{message['content']}\n\n" for message in messages)
        try:
            return str(
                self.tokenizer.apply_chat_template(
                    messages, **{"tokenize": False, "add_generation_prompt": True, **self.sampling.chat_template_kwargs}
                )
            )
        except Exception as error:
            raise PolicyError(f"the chat template of {self.name!r} failed: {error}") from error

    def _room(self, prompt: list[int]) -> int:
        most = self.sampling.max_tokens
        return most if self.context is None else max(0, min(most, self.context - len(prompt)))

    def _generate(self, prompts: list[list[int]], room: int) -> list[Reply]:
        import torch

        sampling, width = self.sampling, max(map(len, prompts))
        padding = self.end_ids[0] if self.end_ids else 0
        ids = [[padding] * (width - len(prompt)) + prompt for prompt in prompts]
        mask = [[0] * (width - len(prompt)) + [1] * len(prompt) for prompt in prompts]
        randomness = {"temperature": sampling.temperature, "top_p": sampling.top_p, "top_k": sampling.top_k or 0}
        try:
            output = self.model.generate(
                input_ids=torch.tensor(ids, device=self.model.device),
                attention_mask=torch.tensor(mask, device=self.model.device),
                max_new_tokens=room,
                eos_token_id=self.end_ids or None,
                pad_token_id=padding,
                do_sample=sampling.temperature > 0,
                **(randomness if sampling.temperature > 0 else {}),
            )
        except torch.cuda.OutOfMemoryError as error:
            raise PolicyError("out of GPU memory; lower --batch-size or --max-tokens") from error
        return [self._reply(tokens) for tokens in output[:, width:].tolist()]

    def _reply(self, tokens: list[int]) -> Reply:
        end = next((index for index, token in enumerate(tokens) if token in self.end_ids), None)
        # Special tokens stay, since </think> is one in some models.
        return Reply(self.tokenizer.decode(tokens[:end], skip_special_tokens=False), cut_off=end is None)
