"""A whole GRPO run of ours beside one of TRL's, with the same model, vLLM, problems, batch, lengths and steps.

    scripts/vllm-cpu/run.sh python benchmarks/training_speed.py

Each is a process of its own, timed from its start to its saved model. Neither evaluates.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from rlvr_baselines import train
from rlvr_baselines.config import Config
from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.problems import Problems
from rlvr_envs import score
from rlvr_envs.rollout.vllm_policy import CPU_ENGINE_ARGS, import_vllm
from rlvr_envs.util.files import read_records


def run_ours(config: Config, out: Path) -> dict[str, object]:
    results = train("grpo-cpu", out=out, steps=config.steps, seed=config.seed, eval_every=0, save_every=config.steps)
    assert results["sampler"]["engine"] == "vllm"
    rows = [row for _, row in read_records(out / "metrics.jsonl")]
    return {
        "rewards": [row["reward"] for row in rows],
        "tokens": fmean(row["sampled_tokens"] for row in rows),
        "step_seconds": results["sampling_seconds"] + results["learning_seconds"],
        "skipped": results["groups_skipped"] / results["groups"],
    }


def run_trl(config: Config, out: Path) -> dict[str, object]:
    vllm = import_vllm()
    import datasets
    import trl
    from trl.generation import vllm_generation

    # TRL cannot pass these on, and its engine is to be the same as ours.
    vllm_generation.LLM = lambda **arguments: vllm.LLM(**arguments | CPU_ENGINE_ARGS)
    problems = list(map(Problems(config).train, range(config.steps * config.problems_per_step)))
    prompts = [[{"role": "user", "content": problem.prompt}] for problem in problems]

    def reward(completions: list[list[dict[str, str]]], place: list[int], **_: object) -> list[float]:
        return [score(problems[at], reply[0]["content"]).reward for at, reply in zip(place, completions, strict=True)]

    settings = trl.GRPOConfig(
        str(out),
        seed=config.seed,
        max_steps=config.steps,
        per_device_train_batch_size=config.problems_per_step * config.group_size,
        num_generations=config.group_size,
        max_completion_length=config.max_tokens,
        learning_rate=config.learning_rate,
        warmup_steps=config.warmup_steps,
        loss_type="grpo",
        shuffle_dataset=False,
        use_vllm=True,
        vllm_max_model_length=config.max_context,
        model_init_kwargs={"dtype": "float32"},
        # Its faster choices. The correction, which ours applies, would cost it another forward pass.
        vllm_importance_sampling_correction=False,
        gradient_checkpointing=False,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        logging_steps=1,
        report_to=[],
    )
    data = datasets.Dataset.from_dict({"prompt": prompts, "place": range(len(problems))})
    trainer = trl.GRPOTrainer(config.model, reward, settings, data)
    seconds = trainer.train().metrics["train_runtime"]
    trainer.save_model()
    rows = [row for row in trainer.state.log_history if "reward" in row]
    return {
        "rewards": [row["reward"] for row in rows],
        "tokens": fmean(row["completions/mean_length"] for row in rows),
        "step_seconds": seconds,
        "skipped": 0,
    }


SIDES = {"rlvr": run_ours, "trl": run_trl}


def timed(side: str) -> dict[str, object]:
    with TemporaryDirectory() as out:
        start = time.perf_counter()
        subprocess.run([sys.executable, *sys.argv, "--side", side, out], check=True, stdout=sys.stderr)
        return {"seconds": time.perf_counter() - start} | json.loads(Path(out, "side.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--steps", type=int, help="default: as in grpo-cpu")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--side", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.side:
        side, out = arguments.side
        config = resolve(read_settings("grpo-cpu"), {"steps": arguments.steps, "seed": arguments.seed})
        Path(out, "side.json").write_text(json.dumps(SIDES[side](config, Path(out))))
        return
    found = {side: timed(side) for side in SIDES}
    print("| trainer | whole run, s | steps alone, s | tokens a reply | groups skipped | reward, last 5 steps |")
    print("| --- " * 6 + "|")
    for side, run in found.items():
        figures = f"{run['seconds']:.0f} | {run['step_seconds']:.0f} | {run['tokens']:.1f} | {run['skipped']:.0%}"
        print(f"| {side} | {figures} | {fmean(run['rewards'][-5:]):.2f} |")
    for name in ("seconds", "step_seconds"):
        print(f"TRL's {name} over ours: {found['trl'][name] / found['rlvr'][name]:.2f}")


if __name__ == "__main__":
    main()
