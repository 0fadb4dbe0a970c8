"""Forward passes and updates. How a batch is split over micro-batches and processes never changes a gradient."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from math import isfinite
from pathlib import Path

import torch

from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch, Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.network import Scores
from rlvr_baselines.packing import MicroBatch, micro_batches
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.tally import Tally
from rlvr_generators.identity import derive_seed

_STATE_FILE = "optimizer.pt"


class Learner:
    def __init__(self, config: Config, actor: Actor, ranks: Ranks, tally: Tally) -> None:
        self.config, self.actor, self.ranks, self.tally = config, actor, ranks, tally
        groups = [{"name": "grad_norm", "params": actor.parameters(), "peak": config.learning_rate}]
        self.value_head = torch.nn.Linear(actor.model.get_output_embeddings().in_features, 1, device=ranks.device)
        for parameter in self.value_head.parameters():
            torch.nn.init.zeros_(parameter)
        if config.family == "ppo":
            head = list(self.value_head.parameters())
            groups.append({"name": "value_grad_norm", "params": head, "peak": config.value_learning_rate})
        self.optimizer = torch.optim.AdamW(groups, config.learning_rate, weight_decay=config.weight_decay, fused=True)
        positions = getattr(actor.network.config, "max_position_embeddings", None)
        self.budget = min(config.micro_batch_tokens, positions or config.micro_batch_tokens)
        self.step = 0

    @property
    def seed(self) -> int:
        """For what is random in this step's updates."""
        return derive_seed(self.config.seed, self.step, "updates")

    def begin_step(self, step: int) -> None:
        config, self.step = self.config, step
        share = min(1.0, step / max(1, config.warmup_steps))
        if config.decay == "linear":
            share = min(share, (config.steps + 1 - step) / max(1, config.steps + 1 - max(1, config.warmup_steps)))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * share
        self.tally.mean("learning_rate", config.learning_rate * share)

    def values(self, hidden: Tensor) -> Tensor:
        # Unit length, so that one learning rate suits every model.
        return self.value_head(torch.nn.functional.normalize(hidden.float(), dim=-1))[:, 0]

    def survey(self, batch: Batch, episodes: Tensor, *, reference: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities, entropies and values of the batch's tokens, with no gradient. 0 outside `episodes`."""
        found = torch.zeros(3, batch.size, device=batch.device)
        with torch.no_grad(), self.actor.reference() if reference else nullcontext(self.actor.network) as network:
            for micro in self._micro_batches(batch, episodes):
                scores = network.score(micro)
                found[:, micro.places] = torch.stack([scores.logprobs, scores.entropy, self.values(scores.hidden)])
        logprobs, entropy, values = self.ranks.sum(found)
        return logprobs, entropy, values

    def update(
        self, batch: Batch, episodes: Tensor, loss: Callable[[Scores, Tensor], Tensor], *, policy: bool = True
    ) -> None:
        """One optimiser step. `loss` takes a micro-batch's scores and places, and its results are summed.

        With `policy` off, only the value head learns.
        """
        if not batch.lengths[episodes].any():
            return
        total = torch.zeros((), device=batch.device)
        self.actor.set_learning(True)
        for micro in self._micro_batches(batch, episodes):
            with torch.set_grad_enabled(policy):
                scores = self.actor.network.score(micro)
            part = loss(scores, micro.places)
            part.backward()
            total += part.detach()
            self.tally.total("computed_tokens", len(micro.ids))
        self.actor.set_learning(False)
        self._require_finite("loss", self.ranks.sum(total))
        for group in self.optimizer.param_groups[0 if policy else 1 :]:
            for parameter in group["params"]:
                # A process with no micro-batch still takes part in the sum.
                parameter.grad = self.ranks.sum(
                    torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
                )
            norm = torch.nn.utils.clip_grad_norm_(group["params"], self.config.max_grad_norm)
            self._require_finite(group["name"], norm)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def save(self, checkpoint: Path) -> None:
        self.actor.save(checkpoint)
        state = {"optimizer": self.optimizer.state_dict(), "value_head": self.value_head.state_dict()}
        torch.save(state, checkpoint / _STATE_FILE)

    def restore(self, checkpoint: Path) -> None:
        try:
            state = torch.load(checkpoint / _STATE_FILE, map_location="cpu", weights_only=True)
            self.optimizer.load_state_dict(state["optimizer"])
            self.value_head.load_state_dict(state["value_head"])
        except Exception as error:
            raise TrainingError(f"cannot read {checkpoint / _STATE_FILE}: {str(error)[:200]}") from error

    def _micro_batches(self, batch: Batch, episodes: Tensor) -> Iterator[MicroBatch]:
        ranks, sequences = self.ranks, batch.sequences_of(episodes)
        return micro_batches(sequences, self.budget, self.actor.longest_shared, ranks.device, ranks.index, ranks.count)

    def _require_finite(self, name: str, value: Tensor) -> None:
        if not isfinite(number := value.item()):
            raise TrainingError(
                f"{name} is {number} at step {self.step}, so the run stops before that update; its checkpoints are "
                "good. Check the rewards, or start again with a lower learning_rate"
            )
        self.tally.mean(name, number)
