"""An update of ours beside one of TRL's, on the same groups of long replies, with the same model.

    scripts/vllm-cpu/run.sh python benchmarks/long_replies.py

The prompts are real, and the replies are random tokens, all of one length, so TRL pads no reply. Every group has a
signal. Each trainer is a process of its own, and nothing is sampled. TRL runs twice: with its defaults for memory,
which recompute activations, and tuned to keep them, which it has room for with one sequence in each pass.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rlvr_baselines.config_files import resolve
from rlvr_envs import generate
from rlvr_envs.rollout.chat import Chat

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENVS = ["countdown", "knightsknaves", "zebra"]
Group = tuple[list[int], list[list[int]]]
"""A prompt's ids, and those of its replies. Every other reply is right."""


def groups_of(options: argparse.Namespace) -> list[Group]:
    chat, rng = Chat.load(MODEL, {}), random.Random(0)
    groups = []
    for problem in generate(ENVS, options.updates * options.groups):
        replies = [
            rng.choices(range(100, len(chat.tokenizer)), k=options.tokens - 1) for _ in range(options.group_size)
        ]
        prompt = chat.context([{"role": "user", "content": problem.prompt}]).ids
        groups.append((prompt, [[*reply, chat.end_ids[0]] for reply in replies]))
    return groups


def run_ours(groups: list[Group], options: argparse.Namespace, _: Path) -> tuple[float, float]:
    from rlvr_baselines import grpo
    from rlvr_baselines.actor import Actor
    from rlvr_baselines.batch import Batch
    from rlvr_baselines.learner import Learner
    from rlvr_baselines.planning.plan import without_a_gpu
    from rlvr_baselines.ranks import Ranks
    from rlvr_baselines.sampler import sampling_of
    from rlvr_baselines.tally import Tally
    from rlvr_envs.rollout.loop import Trajectory
    from rlvr_envs.rollout.policy import Reply, Tokens

    def episode(prompt: list[int], reply: list[int], reward: float) -> Trajectory:
        tokens = Tokens(prompt, reply, [0.0] * len(reply), "")
        return Trajectory(0, None, 0, replies=[Reply("", tokens=tokens)], rewards=[reward], reward=reward)

    # Random replies have no sampler to correct for.
    settings = {"model": MODEL, "env": ENVS, "max_tokens": options.tokens, "sampler_correction": "none"}
    config = without_a_gpu(resolve(settings, {}), "transformers")
    ranks = Ranks()
    learner = Learner(config, Actor(config, sampling_of(config), ranks), ranks, Tally(ranks))
    played = [[episode(prompt, reply, at % 2) for at, reply in enumerate(replies)] for prompt, replies in groups]
    start = time.perf_counter()
    for first in range(0, len(played), options.groups):
        grpo.learn(config, learner, Batch(played[first : first + options.groups], ranks.device))
    return time.perf_counter() - start, learner.tally.take()["grad_norm"]


def run_trl(groups: list[Group], options: argparse.Namespace, out: Path, is_tuned: bool) -> tuple[float, float]:
    import datasets
    import trl

    def rollout(prompts: list[str], trainer: object) -> dict[str, object]:
        own = [groups[int(prompt)] for prompt in prompts]
        replies = [replies[at % options.group_size] for at, (_, replies) in enumerate(own)]
        return {"prompt_ids": [prompt for prompt, _ in own], "completion_ids": replies, "logprobs": None}

    def reward(prompts: list[str], **_: object) -> list[float]:
        return [at % options.group_size % 2 for at in range(len(prompts))]

    batch = options.groups * options.group_size
    settings = trl.GRPOConfig(
        str(out),
        max_steps=options.updates,
        per_device_train_batch_size=1 if is_tuned else batch,
        gradient_accumulation_steps=batch if is_tuned else 1,
        num_generations=options.group_size,
        max_completion_length=options.tokens,
        lr_scheduler_type="constant",
        loss_type="grpo",
        shuffle_dataset=False,
        model_init_kwargs={"dtype": "float32"},
        gradient_checkpointing=not is_tuned,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        logging_steps=1,
        report_to=[],
    )
    data = datasets.Dataset.from_dict({"prompt": [str(at) for at in range(len(groups))]})
    trainer = trl.GRPOTrainer(MODEL, reward, settings, data, rollout_func=rollout)
    seconds = trainer.train().metrics["train_runtime"]
    norms = [row["grad_norm"] for row in trainer.state.log_history if "grad_norm" in row]
    return seconds, sum(norms) / len(norms)


SIDES = {"rlvr": run_ours, "trl": partial(run_trl, is_tuned=False), "trl, tuned": partial(run_trl, is_tuned=True)}


def measured(side: str) -> dict[str, float]:
    with TemporaryDirectory() as out:
        subprocess.run([sys.executable, *sys.argv, "--side", side, out], check=True, stdout=sys.stderr)
        return json.loads(Path(out, "side.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokens", type=int, default=2000, help="in each reply")
    parser.add_argument("--group-size", type=int, default=2)
    parser.add_argument("--groups", type=int, default=2, help="in each update")
    parser.add_argument("--updates", type=int, default=2)
    parser.add_argument("--side", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        side, out = options.side
        seconds, norm = SIDES[side](groups_of(options), options, Path(out))
        gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        found = {"seconds": seconds / options.updates, "gigabytes": gigabytes, "norm": norm}
        Path(out, "side.json").write_text(json.dumps(found))
        return
    runs = {side: measured(side) for side in SIDES}
    print("| trainer | an update, s | over ours | peak memory, GB | over ours | norm of the gradient |")
    print("| --- " * 6 + "|")
    for side, run in runs.items():
        figures = [f"{run[name]:.1f} | {run[name] / runs['rlvr'][name]:.2f}" for name in ("seconds", "gigabytes")]
        print(f"| {side} | {' | '.join(figures)} | {run['norm']:.4f} |")


if __name__ == "__main__":
    main()
