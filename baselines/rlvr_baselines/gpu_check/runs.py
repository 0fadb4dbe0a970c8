"""Checks of what goes between the trainer and its sampler: LoRA's update, a rising reward, and vLLM's sleep."""

import json
from collections.abc import Iterator
from statistics import fmean

import torch

from rlvr_baselines import grpo, sync_check
from rlvr_baselines.folder import METRICS, Folder
from rlvr_baselines.gpu_check.bench import TINY, Bench, Finding, save_random_model
from rlvr_baselines.launch import train
from rlvr_baselines.opening import open_run
from rlvr_baselines.planning.memory import GB
from rlvr_baselines.problems import Problems
from rlvr_envs.rollout.engines import choose_engine
from rlvr_envs.rollout.vllm_policy import VllmPolicy

_EARLY_UPDATE = 1e-4
"""The size of LoRA's second factor after its first steps."""
_LARGEST_GAP = 0.1


def lora_sync(bench: Bench) -> Iterator[Finding]:
    actor = bench.learner(bench.size.reply_tokens[0], lora_rank=32).actor
    assert actor.lora
    layers = {f"{name}.weight": layer for name, layer in actor.lora.layers.items()}
    for layer in layers.values():
        torch.nn.init.normal_(layer.lora_B["default"].weight, std=_EARLY_UPDATE)
    for place, dtype in (("the sampler", torch.bfloat16), ("the saved model", torch.float32)):
        arrived = whole = 0.0
        for name, weight in actor.weights(dtype):
            if name in layers:
                update = layers[name].get_delta_weight("default").detach()
                arrived += float(((weight.float() - layers[name].base_layer.weight) * update).sum())
                whole += float(update.square().sum())
        yield Finding(abs(arrived / whole - 1) < 0.03, f"{arrived / whole:.1%} of an early update reaches {place}")


def rising_reward(bench: Bench) -> Iterator[Finding]:
    """Through the whole trainer, a tiny model learns that every question has the answer 7."""
    data, out = bench.folder / "sevens.jsonl", bench.folder / "tiny-run"
    data.write_text("".join(json.dumps({"question": f"{n + 7} - {n}", "answer": "7"}) + "\n" for n in range(40)))
    model = save_random_model(bench.folder / "tiny", TINY, bench.device)
    sampling = {"problems_per_step": 2, "group_size": 64, "max_tokens": 1, "answer_format": "plain"}
    learning = {"steps": 12, "learning_rate": 1e-2, "eval_every": 0}
    train(sampling | learning, model=model, data=data, out=out, engine="transformers")
    rewards = [row["reward"] for row in Folder(out, False, False).rows(METRICS)]
    early, late = rewards[0], fmean(rewards[-2:])
    yield Finding(late > early + 0.5, f"a tiny model's reward goes from {early:.2f} to {late:.2f}")


def vllm(bench: Bench) -> Iterator[Finding]:
    engine, reason = choose_engine("auto", bench.device.type, {})
    if engine != "vllm":
        yield Finding(None, "not checked," + reason.partition(",")[2].removesuffix("."))
        return
    longest = bench.size.reply_tokens[0]
    few = {"problems_per_step": 2, "group_size": 4, "max_context": longest + 1024, "eval_every": 0}
    config = bench.settings(16, engine="vllm", precision="auto", **few)
    with open_run(config, Problems(config), Folder(bench.folder / "vllm-run", False, False)) as run:
        sampler, learner = run.sampler, run.learner
        assert isinstance(sampler.engine, VllmPolicy)
        sampler.draws()
        awake = _used_bytes(bench)
        sampler.rest()
        if bench.device.type == "cuda":
            freed, share = awake - _used_bytes(bench), run.config.engine_args["gpu_memory_utilization"]
            given = share * torch.cuda.mem_get_info()[1]
            yield Finding(freed > 0.8 * given, f"sleep frees {freed / GB:.1f} of the engine's {given / GB:.1f} GB")
        else:
            yield Finding(sampler.engine.engine.is_sleeping(), "the engine sleeps, which frees no memory on a CPU")
        with run.learning(bench.batch([longest] * 8).groups) as batch:
            grpo.learn(run.config, learner, batch)
        sampler.draws()
        sampler.rest()
        before = sampler.by_engine
        gap = sync_check.worst_gap(learner, before)
        yield Finding(gap < _LARGEST_GAP, f"woken after an update, the engine is {gap:.4f} from the trainer")
        for weight in learner.actor.parameters():
            if weight.ndim > 1:
                torch.nn.init.normal_(weight, std=0.8 * bench.size.width**-0.5)
        sampler.draws()
        sampler.rest()
        gap, stale = (sync_check.worst_gap(learner, episodes) for episodes in (sampler.by_engine, before))
        words = f"with new weights it is {gap:.4f} from the trainer, where the old ones are {stale:.2f} from it"
        yield Finding(gap < _LARGEST_GAP < stale, words)


def _used_bytes(bench: Bench) -> int:
    if bench.device.type != "cuda":
        return 0
    torch.cuda.empty_cache()
    free, total = torch.cuda.mem_get_info()
    return int(total - free)
