"""Prompt lengths in a model's tokens."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from rlvr_envs.rollout.loading import loading
from rlvr_envs.util.extras import require_extra
from rlvr_generators.identity import digest
from rlvr_verifiers.errors import UsageError


class Ruler:
    """Counts what the model would see: the chat template's text around the prompt too."""

    def __init__(self, name: str) -> None:
        require_extra("train", "--tokenizer", "transformers")
        import transformers

        with loading(name):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        self.fingerprint = digest(name, len(self._tokenizer), self._tokenizer.chat_template).hex()

    def lengths(self, conversations: Sequence[list[dict[str, Any]]]) -> list[int]:
        if not conversations:
            return []
        has_template = bool(self._tokenizer.chat_template)
        texts = ["\n\n".join(message["content"] for message in messages) for messages in conversations]
        try:
            if has_template:
                texts = self._tokenizer.apply_chat_template(conversations, tokenize=False, add_generation_prompt=True)
        except Exception as error:
            raise UsageError(f"the tokenizer's chat template failed: {error}") from error
        return list(map(len, self._tokenizer(texts, add_special_tokens=not has_template, verbose=False)["input_ids"]))


def length_summary(lengths: Counter[int]) -> dict[str, int]:
    values = sorted(lengths)
    reached = list(zip(values, accumulate(lengths[value] for value in values), strict=True))
    shares = {"min": 0, "median": 0.5, "p95": 0.95, "max": 1}
    return {
        name: next(value for value, count in reached if count >= share * reached[-1][1])
        for name, share in shares.items()
    }
