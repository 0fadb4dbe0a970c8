"""Gymnasium spaces for text, and for text with an image."""

from typing import Any

import gymnasium as gym
import numpy as np


class AnyText(gym.Space[str]):
    """Every Unicode string. Gymnasium's own `Text` has a fixed alphabet and length."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        """A short run of printable ASCII."""
        if mask is not None or probability is not None:
            raise ValueError("text cannot be sampled with a mask or probabilities")
        codes = self.np_random.integers(32, 127, size=self.np_random.integers(1, 33))
        return "".join(map(chr, codes))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __hash__(self) -> int:
        return hash(AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


def observation_space(image_size: tuple[int, int] | None) -> gym.Space[Any]:
    if image_size is None:
        return AnyText()
    return gym.spaces.Dict({"text": AnyText(), "image": gym.spaces.Box(0, 255, (*image_size, 3), np.uint8)})


def text_in(observation: str | dict[str, Any]) -> str:
    return observation if isinstance(observation, str) else str(observation["text"])
