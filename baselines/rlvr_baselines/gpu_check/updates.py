"""Checks of the update itself: its gradient, its attention kernel, its memory and its speed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch

from rlvr_baselines import grpo
from rlvr_baselines.batch import Batch, Tensor
from rlvr_baselines.gpu_check.bench import REAL, SMALL, Bench, Finding, save_random_model
from rlvr_baselines.gpu_check.measuring import added_bytes, operators, seconds
from rlvr_baselines.gpu_check.plain import plain_backward
from rlvr_baselines.learner import MOMENTS, Learner
from rlvr_baselines.packing import laid_out, packed
from rlvr_baselines.planning.memory import GB, Memory

_KERNELS = {"flash": "flash", "efficient": "memory-efficient", "cudnn": "cuDNN", "attention_math": "unfused"}
_LEAST_OF_THE_PLAN, _MOST_OF_THE_PLAN = 0.7, 1.05


def gradients(bench: Bench) -> Iterator[Finding]:
    length = bench.size.reply_tokens[0] // 4
    yield _against_a_plain_pass(bench, "with full attention", bench.model, length)
    # An odd width, so that no size is one that a kernel prefers.
    window = {"use_sliding_window": True, "sliding_window": bench.size.prompt_tokens + 3, "max_window_layers": 1}
    windowed = save_random_model(bench.folder / "windowed", SMALL, bench.device, **window)
    yield _against_a_plain_pass(bench, "with a sliding window", windowed, 4 * length)


def attention_kernel(bench: Bench) -> Iterator[Finding]:
    length = bench.size.reply_tokens[0] // 4
    learner, batch = bench.learner(length), bench.batch(_uneven(length))
    names = operators(partial(_our_backward, learner, batch, torch.ones(batch.size, device=bench.device)))
    ran = [kernel for mark, kernel in _KERNELS.items() if any(mark in name and "attention" in name for name in names)]
    yield Finding(ran == ["flash"], f"replies that share a prompt ran on: {', '.join(ran) or 'no known kernel'}")


def memory_plan(bench: Bench) -> Iterator[Finding]:
    short, middle, _ = bench.size.reply_tokens
    yield _against_the_plan(bench, "as planned", middle)
    yield _against_the_plan(bench, "recomputing", middle, gradient_checkpointing=True, offload_optimizer=True)
    yield _against_the_plan(bench, "with LoRA", short, lora_rank=16)


def speed(bench: Bench) -> Iterator[Finding]:
    for length in bench.size.reply_tokens:
        yield _against_padding(bench, length)


def _against_a_plain_pass(bench: Bench, name: str, folder: str, length: int) -> Finding:
    """Ours may be a little further from fp32 than a plain bf16 pass is, and no more."""
    learner = bench.learner(length, model=folder, logit_chunk_tokens=length)
    model, batch = learner.actor.model, bench.batch(_uneven(length))
    factors = torch.randn(batch.size, generator=torch.Generator().manual_seed(0)).to(bench.device)

    def taken() -> Tensor:
        found = torch.cat([weight.grad.flatten() for weight in model.parameters()])
        model.zero_grad()
        return found

    plain_backward(model, batch, factors, 1, is_bf16=False)
    exact = taken()
    plain_backward(model, batch, factors, 1, is_bf16=True)
    plain_error = _distance(taken(), exact)
    _our_backward(learner, batch, factors)
    error = _distance(taken(), exact)
    words = f"{name}, ours in bf16 is {error:.2%} from a plain fp32 pass, and a plain bf16 pass is {plain_error:.2%}"
    return Finding(error < 1.5 * plain_error + 0.005, words)


def _against_the_plan(bench: Bench, name: str, length: int, **settings: Any) -> Finding:
    if bench.device.type != "cuda":  # Where no plan is made, these give a small model several passes and chunks.
        settings |= {"micro_batch_tokens": 2 * length + bench.size.prompt_tokens, "logit_chunk_tokens": length}
    learner = bench.learner(length, **settings)
    config, memory = learner.config, Memory(bench.shape, learner.config, 1)
    # As many replies as fill two micro-batches to the brim.
    room = config.micro_batch_tokens - bench.size.prompt_tokens
    count = -(-room // length)
    update = partial(grpo.learn, config, learner, bench.batch([room // count] * 2 * count))
    update()
    moments = [state[name] for state in learner.optimizer.state.values() for name in MOMENTS]
    measured = sum(tensor.nbytes for tensor in (*learner.actor.model.parameters(), *moments))
    del moments
    measured += added_bytes(bench.device, update)
    expected = memory.weights + memory.optimizer + memory.gradients + memory.activations
    words = f"{name}, the peak is {measured / 2**20:,.0f} MB, which is {measured / expected:.0%} of the plan's"
    passed = _LEAST_OF_THE_PLAN <= measured / expected <= _MOST_OF_THE_PLAN
    if config.offload_optimizer and bench.device.type == "cuda":
        before = torch.cuda.memory_allocated()
        learner.move_optimizer("cpu")
        freed = before - torch.cuda.memory_allocated()
        learner.move_optimizer(bench.device)
        update()
        passed, words = passed and freed > 0.99 * memory.optimizer, f"{words}; offloading frees {freed / GB:.1f} GB"
    return Finding(passed, words)


def _against_padding(bench: Bench, length: int) -> Finding:
    """Both recompute their activations, since the padded pass would not fit otherwise."""
    learner, batch = bench.learner(length, gradient_checkpointing=True), bench.batch(_uneven(length))
    factors = torch.full((batch.size,), 1 / batch.size, device=bench.device)
    rows_at_once = max(1, min(learner.config.micro_batch_tokens, bench.size.reply_tokens[-1]) // length)

    def padded_update() -> None:
        with learner.actor.learning(length):
            plain_backward(learner.actor.model, batch, factors, rows_at_once, is_bf16=True)
        torch.nn.utils.clip_grad_norm_(learner.actor.parameters(), learner.config.max_grad_norm)
        learner.optimizer.step()
        learner.optimizer.zero_grad()

    ours = seconds(bench.device, partial(grpo.learn, learner.config, learner, batch))
    words = f"replies of up to {length:,} tokens train at {batch.size / ours:,.0f} tokens a second"
    try:
        ratio = seconds(bench.device, padded_update) / ours
    except torch.cuda.OutOfMemoryError:
        return Finding(None, f"{words}, and a padded update does not fit")
    # A small model's time is all overhead, so its ratio says nothing.
    return Finding(ratio > 1 if bench.size is REAL else None, f"{words}, {ratio:.2f} times as fast as a padded update")


def _uneven(longest: int) -> list[int]:
    return [longest * eighths // 8 for eighths in (8, 7, 6, 5)]


def _our_backward(learner: Learner, batch: Batch, factors: Tensor) -> None:
    [share] = packed(batch.sequences, learner.config.micro_batch_tokens, sharing=True)
    for micro in (laid_out(members, batch.device) for members in share):
        with learner.actor.learning(len(micro.ids)) as network:
            (network.score(micro).logprobs @ factors[micro.places]).backward()


def _distance(found: Tensor, exact: Tensor) -> float:
    return float(found.sub_(exact).norm() / exact.norm())
