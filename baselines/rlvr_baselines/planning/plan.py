"""Choose the fastest settings that fit. This is arithmetic alone: it reads no file and asks no device."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil
from typing import Any

from msgspec.structs import replace

from rlvr_baselines.config import Config
from rlvr_baselines.planning.memory import GB, Memory, longest_sequence
from rlvr_baselines.planning.shape import Shape

_MOST_EPISODES = {"vllm": 1024, "transformers": 32}
_MICRO_BATCHES = (16384, 8192, 4096, 2048, 1024)
_LOGIT_CHUNKS = (8192, 4096, 2048, 1024, 512)
_LARGEST_SHARE, _SHARE_IF_IT_NEVER_SLEEPS = 0.85, 0.4
_ENOUGH_SEQUENCES = 32
"""With fewer at once, sampling is so slow that slower updates are the better price for more room."""
_RESERVED = {"vllm": 4 * GB, "transformers": 2 * GB}
"""For CUDA's context, NCCL's buffers, and the graphs that vLLM keeps while it sleeps."""
_FRAGMENTATION = 0.15
"""The share of a pass's tensors that the allocator may hold on top of them."""
_SLACK = 0.04
"""The share of a GPU that is kept from the engine, for blocks that the allocator cannot give back."""


@dataclass(frozen=True)
class Hardware:
    gpus: int
    gpu_bytes: int
    """What the run may use of each."""
    card_bytes: int
    """All that each has, of which vLLM takes its share."""


@dataclass(frozen=True)
class Plan:
    memory: Memory
    hardware: Hardware
    engine: str

    @property
    def learning(self) -> dict[str, int]:
        """The bytes on each GPU at the peak of an update."""
        memory = self.memory
        passing = {"activations": memory.activations, "gathered_shards": memory.gathered}
        reserve = _RESERVED[self.engine] + int(_FRAGMENTATION * sum(passing.values()))
        states = {"weights": memory.weights, "gradients": memory.gradients, "optimizer": memory.optimizer}
        engine = {"engine": self._engine_bytes} if self._never_sleeps else {}
        return states | passing | engine | {"reserve": reserve}

    @property
    def sampling(self) -> dict[str, int]:
        """The bytes on each GPU while the engine is awake."""
        return self._beside_the_engine | {
            "engine": self.memory.engine(self.engine, self.sequences),
            "cache": self.cache,
        }

    @property
    def shortfalls(self) -> list[str]:
        """In words."""
        learning, sampling = sum(self.learning.values()), sum(self.sampling.values())
        least = sum(self._beside_the_engine.values()) + self._engine_bytes_needed
        found = [f"an update needs {learning / GB:.1f} GB on each"] if learning > self.hardware.gpu_bytes else []
        if max(sampling, least) > self.hardware.gpu_bytes:
            found.append(f"sampling needs {max(sampling, least) / GB:.1f} GB on each")
        elif self._engine_bytes_needed > self._engine_bytes:
            found.append(f"the engine needs {self._engine_bytes_needed / GB:.1f} GB, which is more than its share")
        return found

    @property
    def fits(self) -> bool:
        return not self.shortfalls

    @property
    def sequences(self) -> int:
        """How many the engine runs at once."""
        config = self.memory.config
        given = config.engine_args.get("max_num_seqs") if self.engine == "vllm" else config.sampling_batch_size
        return int(given or max(1, min(self._wanted_sequences, self._room_for_sequences)))

    @property
    def cache(self) -> int:
        memory, least = self.memory, self.memory.cache(self._longest)
        if self.engine != "vllm":
            return self.sequences * least
        left = self._engine_bytes - memory.engine(self.engine, self.sequences)
        return int(memory.config.engine_args.get("kv_cache_memory_bytes") or max(least, left))

    @property
    def engine_share(self) -> float:
        """Rounded down to whole hundredths."""
        return max(0, 100 * self._engine_bytes // self.hardware.card_bytes) / 100

    @property
    def config(self) -> Config:
        """The run's settings, with nothing left to choose."""
        config = self.memory.config
        if self.engine != "vllm":
            return replace(config, sampling_batch_size=self.sequences)
        chosen = {"gpu_memory_utilization": self.engine_share, "max_num_seqs": self.sequences}
        episodes = config.sampling_batch_size or _MOST_EPISODES["vllm"]
        return replace(config, sampling_batch_size=episodes, engine_args=chosen | config.engine_args)

    @property
    def samples_well(self) -> bool:
        return self._room_for_sequences >= min(self._wanted_sequences, _ENOUGH_SEQUENCES)

    def with_settings(self, **settings: Any) -> "Plan":
        memory = self.memory
        return Plan(Memory(memory.shape, replace(memory.config, **settings), memory.gpus), self.hardware, self.engine)

    @property
    def _longest(self) -> int:
        return longest_sequence(self.memory.shape, self.memory.config)

    @property
    def _beside_the_engine(self) -> dict[str, int]:
        memory = self.memory
        optimizer = 0 if memory.config.offload_optimizer else memory.optimizer
        reserve = _RESERVED[self.engine] + int(_SLACK * self.hardware.gpu_bytes)
        return {"weights": memory.weights, "optimizer": optimizer, "reserve": reserve}

    @property
    def _engine_bytes(self) -> int:
        """With its cache."""
        hardware = self.hardware
        if self.engine == "vllm" and (share := self.memory.config.engine_args.get("gpu_memory_utilization")):
            return int(share * hardware.card_bytes)
        share = _SHARE_IF_IT_NEVER_SLEEPS if self._never_sleeps else _LARGEST_SHARE
        return min(hardware.gpu_bytes - sum(self._beside_the_engine.values()), int(share * hardware.gpu_bytes))

    @property
    def _never_sleeps(self) -> bool:
        return self.engine == "vllm" and not self.memory.config.engine_args.get("enable_sleep_mode", True)

    @property
    def _engine_bytes_needed(self) -> int:
        """The cache is asleep while weights arrive, so they pass through its room."""
        return self.memory.engine(self.engine, self.sequences) + max(
            self.memory.cache(self._longest), self.memory.syncing
        )

    @property
    def _wanted_sequences(self) -> int:
        config = self.memory.config
        gpus = self.hardware.gpus
        training = ceil(config.problems_per_step / gpus) * config.group_size
        evaluating = ceil(config.eval_problems / gpus) if config.eval_every else 0
        most = config.sampling_batch_size or _MOST_EPISODES[self.engine]
        # vLLM refuses more sequences than it takes tokens in a pass.
        return int(min(max(training, evaluating), most, config.engine_args.get("max_num_batched_tokens") or most))

    @property
    def _room_for_sequences(self) -> int:
        # vLLM's sequences grow and end at different times, and it pauses some if the cache fills after all.
        tokens = ceil(self._longest / 2) if self.engine == "vllm" else self._longest
        if self.engine == "vllm" and (given := self.memory.config.engine_args.get("kv_cache_memory_bytes")):
            return int(given // self.memory.cache(tokens))
        fixed = self.memory.engine(self.engine, 0)
        each = self.memory.engine(self.engine, 1) - fixed + self.memory.cache(tokens)
        return (self._engine_bytes - fixed) // each


def make_plan(shape: Shape, config: Config, hardware: Hardware, engine: str) -> Plan:
    """Settings that the user gave are kept. If nothing fits, this is the plan that needs the least."""
    precision = "bf16" if config.precision == "auto" else config.precision
    undecided = Plan(Memory(shape, replace(config, precision=precision), hardware.gpus), hardware, engine)
    plans = [_with_offloading_if_it_pays(plan) for plan in _from_fastest_to_smallest(undecided)]
    fitting = [plan for plan in plans if plan.fits]
    if not fitting:
        return min(plans, key=lambda plan: sum(plan.learning.values()))
    return next((plan for plan in fitting if plan.samples_well), max(fitting, key=lambda plan: plan.sequences))


def without_a_gpu(config: Config, engine: str) -> Config:
    """The host's memory is not planned, so what is left to choose gets a value that suits a small model."""
    return replace(
        config,
        precision="fp32" if config.precision == "auto" else config.precision,
        sharding="none" if config.sharding == "auto" else config.sharding,
        offload_optimizer=bool(config.offload_optimizer),
        gradient_checkpointing=bool(config.gradient_checkpointing),
        micro_batch_tokens=config.micro_batch_tokens or 2048,
        logit_chunk_tokens=config.logit_chunk_tokens or 2048,
        sampling_batch_size=config.sampling_batch_size or _MOST_EPISODES[engine],
    )


def _from_fastest_to_smallest(plan: Plan) -> Iterator[Plan]:
    """Recomputing costs a third more, sharding costs less than that, and small passes cost the least."""
    config = plan.memory.config
    recomputing = [False, True] if config.gradient_checkpointing is None else [config.gradient_checkpointing]
    sharding: list[str] = ["none", "fsdp"] if config.sharding == "auto" else [config.sharding]
    if plan.hardware.gpus == 1:
        sharding = ["none"]
    # A longer sequence goes alone anyway, so a smaller micro-batch than that would save nothing.
    longest = longest_sequence(plan.memory.shape, config)
    micro_batches = [config.micro_batch_tokens] if config.micro_batch_tokens else _sizes(_MICRO_BATCHES, longest)
    for recompute, shard, tokens in product(recomputing, sharding, micro_batches):
        chunks = [size for size in _LOGIT_CHUNKS if size < 2 * max(tokens, longest)] or [tokens]
        for chunk in [config.logit_chunk_tokens] if config.logit_chunk_tokens else chunks:
            yield plan.with_settings(
                gradient_checkpointing=recompute, sharding=shard, micro_batch_tokens=tokens, logit_chunk_tokens=chunk
            )


def _sizes(sizes: tuple[int, ...], least: int) -> list[int]:
    return sorted({max(size, least) for size in sizes}, reverse=True)


def _with_offloading_if_it_pays(plan: Plan) -> Plan:
    """It takes seconds each way, so it must let the engine fit, or run a quarter more sequences."""
    if plan.memory.config.offload_optimizer is not None:
        return plan
    kept, offloaded = (plan.with_settings(offload_optimizer=choice) for choice in (False, True))
    pays = len(offloaded.shortfalls) < len(kept.shortfalls) or offloaded.sequences >= 1.25 * kept.sequences
    return offloaded if pays else kept
