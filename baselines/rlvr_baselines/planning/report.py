"""A plan in words and as JSON, with what to change if it does not fit."""

from collections.abc import Iterator
from dataclasses import replace as with_fields
from typing import Any

from msgspec.structs import replace

from rlvr_baselines.config import ENGINE_SIZES, Config
from rlvr_baselines.planning.memory import GB, longest_sequence
from rlvr_baselines.planning.plan import Plan, make_plan
from rlvr_envs.core.options import settings_of
from rlvr_envs.util.formats import header

FORMAT_VERSION = 1
_CHOICES = ("sharding", "offload_optimizer", "gradient_checkpointing", "micro_batch_tokens", "logit_chunk_tokens")
_MOST_GPUS, _LORA_RANK, _SHORTEST_CONTEXT = 1024, 32, 512


def as_record(plan: Plan, given: Config) -> dict[str, Any]:
    """`given` holds the settings as they were before the plan chose."""
    config, shape = plan.config, plan.memory.shape
    return {
        **header(FORMAT_VERSION),
        "fits": plan.fits,
        "model": config.model,
        "parameters": shape.weights,
        "gpus": plan.hardware.gpus,
        "gpu_gb": round(plan.hardware.gpu_bytes / GB, 2),
        "longest_sequence": longest_sequence(shape, config),
        **{name: getattr(config, name) for name in ("precision", *_CHOICES)},
        "engine": plan.engine,
        "engine_share": config.engine_args.get("gpu_memory_utilization") if plan.engine == "vllm" else None,
        "engine_sequences": plan.sequences,
        "learning_gb": _in_gigabytes(plan.learning),
        "sampling_gb": _in_gigabytes(plan.sampling),
        "shortfalls": plan.shortfalls,
        "remedies": [] if plan.fits else _remedies(plan, given),
    }


def choices(record: dict[str, Any]) -> str:
    recompute, offload = record["gradient_checkpointing"], record["offload_optimizer"]
    share = f" in {record['engine_share']:.0%} of the memory" if record["engine_share"] else ""
    return (
        f"The weights are {'' if record['sharding'] == 'fsdp' else 'not '}sharded, "
        f"the optimiser is {'' if offload else 'not '}offloaded, "
        f"and activations are {'' if recompute else 'not '}recomputed. "
        f"A micro-batch has {record['micro_batch_tokens']:,} tokens, with logits for {record['logit_chunk_tokens']:,} "
        f"at once. The engine runs a batch of {record['engine_sequences']:,}{share}."
    )


def verdict(record: dict[str, Any]) -> str:
    gpus = f"{record['gpus']:,} GPU{'s' * (record['gpus'] > 1)} of {record['gpu_gb']:.4g} GB"
    run = f"{record['model']} with sequences of up to {record['longest_sequence']:,} tokens"
    if record["fits"]:
        return f"{run} fits on {gpus}"
    needs = " and ".join(record["shortfalls"])
    remedies = ", or ".join(record["remedies"]) or "use a smaller model, or GPUs with more memory"
    return f"{run} does not fit on {gpus}, since {needs}; {remedies}"


def _in_gigabytes(parts: dict[str, int]) -> dict[str, float]:
    return {name: round(size / GB, 2) for name, size in (parts | {"total": sum(parts.values())}).items()}


def _remedies(plan: Plan, given: Config) -> list[str]:
    """Changes of which any one is enough. Each has been planned in turn."""
    defaults = {name: settings_of(Config)[name].default for name in (*_CHOICES, "sampling_batch_size")}
    pinned = {name: getattr(given, name) for name, default in defaults.items() if getattr(given, name) != default}
    sizes = [name for name in ENGINE_SIZES if name in given.engine_args]
    remedies = list(_larger_changes(plan, given))
    if not (pinned or sizes):
        return remedies
    other_args = {name: value for name, value in given.engine_args.items() if name not in sizes}
    free = replace(given, engine_args=other_args, **defaults)
    unpinned = make_plan(plan.memory.shape, free, plan.hardware, plan.engine)
    if not unpinned.fits:
        unpin = f"leave {', '.join([*pinned, *sizes])} to the plan"
        return remedies or [f"{unpin} and {change}" for change in _larger_changes(plan, free)]
    # With their values, since a flag can override a stored setting but cannot remove it.
    chosen = {name: getattr(unpinned.config, name) for name in pinned}
    steps = [f"set {name} to {str(value).lower()}" for name, value in chosen.items() if value != pinned[name]]
    return [" and ".join([*steps, *(f"take {name} out of engine_args" for name in sizes)]), *remedies]


def _larger_changes(plan: Plan, config: Config) -> Iterator[str]:
    shape, hardware = plan.memory.shape, plan.hardware

    def fits(gpus: int = hardware.gpus, engine: str = plan.engine, **changes: Any) -> bool:
        return make_plan(shape, replace(config, **changes), with_fields(hardware, gpus=gpus), engine).fits

    counts = (1 << power for power in range(hardware.gpus.bit_length(), _MOST_GPUS.bit_length()))
    if gpus := next(filter(fits, counts), None):
        yield f"use {gpus} GPUs"
    if not config.lora_rank and fits(lora_rank=_LORA_RANK):
        yield f"set lora_rank to {_LORA_RANK}"
    if config.kl_coef and fits(kl_coef=0.0):
        yield "set kl_coef to 0"
    if plan.engine == "vllm" and fits(engine="transformers"):
        yield "set engine to transformers"
    halved = (longest_sequence(shape, config) >> times for times in range(1, 8))
    if context := next((size for size in halved if size >= _SHORTEST_CONTEXT and fits(max_context=size)), None):
        yield f"set max_context to {context}" + (" with max_tokens below it" if config.max_tokens >= context else "")
