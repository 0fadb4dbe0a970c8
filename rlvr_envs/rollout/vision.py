"""Turn images into the inputs of a vision-language model."""

import io
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from rlvr_envs.core.images import png_in
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.policy import Pictures, PolicyError
from rlvr_envs.util.extras import require_extra

_PLACEHOLDERS = ("image_token_id", "image_token_index", "video_token_id", "vision_start_token_id")


def placeholder_ids(config: Any) -> list[int]:
    """They stand for pixels, so a model cannot read back a reply that holds one. They are never sampled."""
    ids = {getattr(config, name, None) for name in _PLACEHOLDERS}
    return sorted(each for each in ids if isinstance(each, int) and each < config.get_text_config().vocab_size)


def opened_images(pictures: Pictures) -> list[Any]:
    from PIL import Image

    return [Image.open(io.BytesIO(png_in(url))) for url in pictures.urls]


class Vision:
    """A model's processor, with the settings that it is called with."""

    def __init__(self, model: str, config: Any, settings: object) -> None:
        import transformers

        if type(config) not in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING:
            raise PolicyError(
                f"{model!r} reads only text, but these problems show images; use a vision-language model, "
                "such as HuggingFaceTB/SmolVLM-256M-Instruct"
            )
        if not isinstance(settings, Mapping):
            raise PolicyError(f"processor_kwargs must be a mapping, not {settings!r}")
        require_extra("vision", "showing images to a local model")
        with loading(model):
            self.processor = transformers.AutoProcessor.from_pretrained(model, trust_remote_code=False)
        self._model, self.settings = model, settings
        self.placeholder_ids = placeholder_ids(config)
        marks = self.processor.tokenizer.convert_ids_to_tokens(self.placeholder_ids)
        self._marks = [str(mark) for mark in (*marks, getattr(self.processor, "image_token", None)) if mark]
        # The samples of a problem come one after another.
        self.processed = lru_cache(maxsize=4)(self._process)

    def without_placeholders(self, text: str) -> str:
        """A model can spell out a placeholder, which the processor would then take for one more image."""
        for mark in self._marks:
            text = text.replace(mark, f"{mark[0]} {mark[1:]}")
        return text

    def ids(self, pictures: Pictures) -> list[int]:
        """Of the text, with each image's placeholder repeated as the model needs it."""
        return list(self.processed(pictures)["input_ids"][0].tolist())

    def inputs(self, rows: Sequence[tuple[Pictures, int]], width: int, model: Any) -> dict[str, Any]:
        """What the model takes beside ids and their mask, for rows of given lengths that are padded on the left."""
        import torch

        parts: dict[str, list[Any]] = {}
        for pictures, length in rows:
            processed = self.processed(pictures)
            for name in processed.keys() - {"input_ids", "attention_mask"}:
                value = processed[name]
                if name.endswith("token_type_ids"):  # Whatever has been written since is text, of type 0.
                    value = torch.nn.functional.pad(value, (width - length, length - value.shape[1]))
                parts.setdefault(name, []).append(value.to(model.dtype) if value.is_floating_point() else value)
        return {name: torch.cat(values).to(model.device) for name, values in parts.items()}

    def _process(self, pictures: Pictures) -> Any:
        images = opened_images(pictures)
        settings = {"add_special_tokens": False, "return_tensors": "pt", **self.settings}
        try:
            return self.processor(text=[pictures.text], images=[images], **settings)
        except Exception as error:
            raise PolicyError(f"the processor of {self._model!r} failed: {error}") from error
