"""RLCR's reward for a stated confidence."""

import re
from collections import deque
from typing import Any

from rlvr_envs.core.tools.calls import DATA_FINDERS, text_of
from rlvr_envs.wrappers.base import Env, Info, Replacing, Step, followed_by, paid_as_right
from rlvr_verifiers.extraction import NoAnswer, final_start
from rlvr_verifiers.limits import OverLimit

_REQUEST = "After your final answer, give the chance that it is right, from 0 to 1, as <confidence>...</confidence>."
_TAG = re.compile(r"<confidence>([^<]{0,24})</confidence>", re.IGNORECASE)
_CHANCE = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*(%?)\s*")


class Calibration(Replacing):
    """Asks the model for its confidence, and pays `correct − (confidence − correct)²` in place of the env's reward.

    If a reply states no confidence, the square counts as 1.
    """

    layer = 4
    lowest_reward = -1.0
    # Full confidence would cost nothing on any attempt but the last.
    excludes = ("Calibration", "Retry")

    def __init__(self, env: Env) -> None:
        super().__init__(env)
        self._confidence: float | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        observation, info = super().reset(seed=seed, options=options)
        self._confidence = None
        return followed_by(observation, _REQUEST), info

    def step(self, action: Any) -> Step:
        rest, self._confidence = split_confidence(text_of(action), self.thinking and isinstance(action, str))
        return super().step(rest if isinstance(action, str) else {**action, "content": rest})

    def oracle(self) -> str:
        return f"{self.env.get_wrapper_attr('oracle')()}\n<confidence>1</confidence>"

    def _reward(self, info: Info) -> tuple[float, Info]:
        right = float(paid_as_right(info))
        if self._confidence is None:
            return right - 1.0, {"brier": 1.0}
        brier = (self._confidence - right) ** 2
        return right - brier, {"brier": brier, "confidence": self._confidence}


def split_confidence(reply: str, thinking: bool) -> tuple[str, float | None]:
    """The reply without its last confidence, which the plain format would take for the answer, and its value."""
    try:
        start = final_start(reply, thinking, DATA_FINDERS)
    except (NoAnswer, OverLimit):
        return reply, None
    if not (tags := deque(_TAG.finditer(reply, start), maxlen=1)):
        return reply, None
    before, after, chance = reply[: tags[0].start()], reply[tags[0].end() :], _CHANCE.fullmatch(tags[0][1])
    value = float(chance[1]) / (100 if chance[2] else 1) if chance else None
    rest = f"{before}\n{after}" if after.strip() else before.rstrip()
    return rest, value if value is not None and value <= 1 else None
