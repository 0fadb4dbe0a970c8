"""Forward passes and updates. How a batch is split over micro-batches and processes never changes a gradient."""

from collections.abc import Callable, Iterator
from math import isfinite
from typing import Any

import torch

from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch, Tensor
from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.network import Network, Scores
from rlvr_baselines.packing import MicroBatch, laid_out, made_up, packed
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.sharding import whole
from rlvr_baselines.tally import Tally
from rlvr_generators.identity import derive_seed

MOMENTS = ("exp_avg", "exp_avg_sq")
"""AdamW's two tensors for each weight."""


class Learner:
    def __init__(self, config: Config, actor: Actor, ranks: Ranks, tally: Tally) -> None:
        self.config, self.actor, self.ranks, self.tally = config, actor, ranks, tally
        groups: list[dict[str, Any]] = [
            {"name": "grad_norm", "params": actor.parameters(), "peak": config.learning_rate}
        ]
        self.value_head = torch.nn.Linear(actor.model.get_output_embeddings().in_features, 1, device=ranks.device)
        for parameter in self.value_head.parameters():
            torch.nn.init.zeros_(parameter)
        if config.family == "ppo":
            head = list(self.value_head.parameters())
            groups.append({"name": "value_grad_norm", "params": head, "peak": config.value_learning_rate})
        self.optimizer = torch.optim.AdamW(groups, config.learning_rate, weight_decay=config.weight_decay, fused=True)
        # Made in the first step, these would sit among freed activations, and keep that memory from the engine.
        torch.cuda.empty_cache()
        for weight in (weight for group in groups for weight in group["params"]):
            moments = {name: torch.zeros_like(weight) for name in MOMENTS}
            self.optimizer.state[weight] = {"step": torch.zeros((), device=ranks.device), **moments}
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
        with self.tally.timing("seconds/scoring"), self.actor.scoring(reference) as network:
            for micro, is_filler in self._micro_batches(network, batch, episodes):
                scores = network.score(micro)
                if not is_filler:
                    found[:, micro.places] = torch.stack([scores.logprobs, scores.entropy, self.values(scores.hidden)])
            self.ranks.wait()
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
        with self.tally.timing("seconds/gradients"):
            for micro, is_filler in self._micro_batches(self.actor.network, batch, episodes):
                with self.actor.learning(len(micro.ids)) as network:
                    with torch.set_grad_enabled(policy):
                        scores = network.score(micro)
                    if not is_filler:
                        part = loss(scores, micro.places)
                        part.backward()
                        total += part.detach()
                        self.tally.total("computed_tokens", len(micro.ids))
                    elif policy:
                        (0 * scores.logprobs.sum()).backward()
            self.ranks.wait()
        self._require_finite("loss", self.ranks.sum(total))
        with self.tally.timing("seconds/optimizer"):
            self._step(policy)

    def move_optimizer(self, device: object) -> None:
        """If the plan offloads it, its moments wait on the host while the engine has the GPU."""
        if self.config.offload_optimizer:
            with self.tally.timing("seconds/offloading"):
                for state in self.optimizer.state.values():
                    state.update({name: state[name].to(device) for name in MOMENTS})

    def _step(self, policy: bool) -> None:
        [model, *value_head] = self.optimizer.param_groups
        for group in [model, *value_head] if policy else value_head:
            if not (group is model and self.actor.is_sharded):  # Shards were summed in the backward pass.
                for weight in group["params"]:
                    # A process with no micro-batch still takes part in the sum.
                    weight.grad = self.ranks.sum(torch.zeros_like(weight) if weight.grad is None else weight.grad)
            norm = torch.nn.utils.clip_grad_norm_(group["params"], self.config.max_grad_norm)
            self._require_finite(group["name"], whole(norm))
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _micro_batches(self, network: Network, batch: Batch, episodes: Tensor) -> Iterator[tuple[MicroBatch, bool]]:
        """This process's share. Shards are gathered for each pass, so one with less work adds filler passes."""
        ranks = self.ranks
        shares = packed(batch.sequences_of(episodes), self.config.micro_batch_tokens, network.sharing, ranks.count)
        for members in shares[ranks.index]:
            yield laid_out(members, ranks.device), False
        if self.actor.is_sharded:
            for _ in range(max(map(len, shares)) - len(shares[ranks.index])):
                yield made_up([5, 6], device=ranks.device), True

    def _require_finite(self, name: str, value: Tensor) -> None:
        if not isfinite(number := value.item()):
            raise TrainingError(
                f"{name} is {number} at step {self.step}, so the run stops before that update; its checkpoints are "
                "good. Check the rewards, or start again with a lower learning_rate"
            )
        self.tally.mean(name, number)
