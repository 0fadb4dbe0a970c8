"""Sample with transformers when the trainer's weights are sharded, from a whole copy that they are streamed to."""

from collections.abc import Iterable
from typing import Any

from rlvr_baselines.batch import Tensor
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import TransformersPolicy, load_model


class Replica(TransformersPolicy):
    """Like vLLM's engine, it starts asleep, and holds weights only while it is awake."""

    def __init__(
        self, chat: Chat, sampling: Sampling, batch_size: int, max_context: int | None, device: Any, dtype: Any
    ) -> None:
        model = load_model(chat.model, "cpu", dtype, chat.vision is not None)
        super().__init__(model, chat, sampling, batch_size, max_context)
        self.sleep()
        self.model.to(device)

    def sleep(self) -> None:
        for weight in self.model.parameters():
            weight.data = weight.new_empty(0)

    def load_weights(self, weights: Iterable[tuple[str, Tensor]]) -> None:
        own = self.model.state_dict(keep_vars=True)
        for name, weight in weights:
            own[name].data = weight.to(own[name].dtype)
