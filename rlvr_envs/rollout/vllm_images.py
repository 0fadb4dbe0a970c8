"""Show vLLM an image with exactly the ids and pixels that the trainer scores."""

from functools import lru_cache
from typing import Any

from rlvr_envs.rollout.policy import Pictures, PolicyError
from rlvr_envs.rollout.vision import Vision, opened_images


def image_engine_args(vision: Vision) -> dict[str, Any]:
    return {
        "limit_mm_per_prompt": {"video": 0, "audio": 0},
        "mm_processor_kwargs": dict(vision.settings),
        # With its own cache, vLLM leaves the pixels out of a prompt if it has seen them, so none could be reused.
        "mm_processor_cache_gb": 0,
        "mm_device_do_normalize": False,
    }


class ImagePrompts:
    """vLLM lays out each model's pixels in its own way, so it runs the processor too. Its result is checked."""

    def __init__(self, vision: Vision, renderer: Any) -> None:
        self._vision, self._renderer = vision, renderer
        # The samples of a problem come one after another.
        self._rendered = lru_cache(maxsize=4)(self._render)

    def prompt(self, ids: list[int], pictures: Pictures) -> dict[str, Any]:
        """`ids` begin with those of `pictures`. vLLM does not expand the placeholders of such a prompt again."""
        return self._rendered(pictures) | {"prompt_token_ids": ids}

    def _render(self, pictures: Pictures) -> dict[str, Any]:
        unexpanded = self._vision.processor.tokenizer(pictures.text, add_special_tokens=False, verbose=False)
        request = {"prompt_token_ids": unexpanded["input_ids"], "multi_modal_data": {"image": opened_images(pictures)}}
        try:
            [rendered] = self._renderer.render_cmpl([request])
        except Exception as error:
            raise self._refusal(f"failed on an image ({str(error.__cause__ or error)[:400]})") from error
        end = max(place.offset + place.length for place in rendered["mm_placeholders"]["image"])
        if rendered["prompt_token_ids"][:end] != self._vision.ids(pictures)[:end]:
            raise self._refusal("and the model's processor give different tokens for an image")
        if _pixels_differ(self._vision.processed(pictures), rendered["mm_kwargs"]["image"]):
            raise self._refusal("and the model's processor give different pixels for an image")
        return {name: value for name, value in rendered.items() if name != "arrival_time"}

    def _refusal(self, problem: str) -> PolicyError:
        return PolicyError(f"vLLM {problem}; change processor_kwargs, or use --engine transformers")


def _pixels_differ(processed: Any, items: list[Any]) -> bool:
    """For a few models, vLLM renames the pixels or removes their padding. Those cannot be compared."""
    import torch

    if not all("pixel_values" in each for each in (processed, *items)):
        return False
    ours, parts = processed["pixel_values"], [item["pixel_values"].data for item in items]
    if not all(map(torch.is_tensor, (ours, *parts))):
        return False
    theirs = torch.cat([part.flatten() for part in parts]).cpu()
    return ours.numel() == theirs.numel() and not torch.allclose(ours.flatten().to(theirs.dtype), theirs, atol=1e-4)
