"""Do the shipped CPU configs learn? Trains each with several seeds, and scores it on the test split.

    scripts/vllm-cpu/run.sh python benchmarks/learning.py

Finished runs in --out are kept, so the script can be stopped and started again.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rlvr_baselines.config import Config
from rlvr_baselines.config_files import read_settings, resolve
from rlvr_envs import load_problems, score
from rlvr_envs.core.registry import find
from rlvr_envs.episodes.episode import begin
from rlvr_envs.util.files import read_records
from rlvr_envs.util.rates import wilson_interval
from rlvr_generators.rng import Rng
from rlvr_verifiers.reading.moves import STEPS

EXPERIMENTS = {
    "grpo": ("grpo-cpu", {}),
    "ppo": ("ppo-cpu", {}),
    "grpo-random-rewards": ("grpo-cpu", {"reward": "random"}),
    "grpo-mazewalk": ("grpo-cpu-mazewalk", {}),
}
TEST_PROBLEMS = {"grpo-cpu": 300, "ppo-cpu": 300, "grpo-cpu-mazewalk": 150}


def rlvr(*words: object, **flags: object) -> None:
    pairs = [word for name, value in flags.items() for word in ("--" + name.replace("_", "-"), value)]
    command = [sys.executable, "-m", "rlvr_envs", *map(str, (*words, *pairs))]
    subprocess.run(command, check=True, stdout=sys.stderr)


def tested(config: Config, model: object, count: int, out: Path) -> tuple[int, int]:
    """Right answers and problems, greedily, with the prompts and limits of training."""
    if not (out / "results.json").exists():
        words = [word for name, value in config.knobs.items() for word in ("--knob", f"{name}={value}")]
        words += ["--system-prompt", config.system_prompt] if config.system_prompt else []
        same = {name: getattr(config, name) for name in ("difficulty", "answer_format", "max_tokens", "max_context")}
        rlvr("eval", *config.env, *words, "--overwrite", model=model, count=count, out=out, engine="vllm", **same)
    overall = json.loads((out / "results.json").read_text())["overall"]
    return overall["correct"], overall["episodes"]


def trained(name: str, seed: int, out: Path) -> float:
    """Minutes for the whole command."""
    timing = out / "minutes.txt"
    if not timing.exists():
        (config, overrides), start = EXPERIMENTS[name], time.perf_counter()
        rlvr("train", "--overwrite", config=config, seed=seed, out=out, engine="vllm", **overrides)
        timing.write_text(str((time.perf_counter() - start) / 60))
    return float(timing.read_text())


def with_interval(right: int, count: int) -> str:
    low, high = wilson_interval(right / count, count)
    return f"{right / count:.1%} ({max(0, low):.1%} to {high:.1%})"


def scripted_walkers(problem_file: Path) -> None:
    problems, rng, wins, tries = load_problems(problem_file), Rng(0), 0, 20
    for problem in problems * tries:
        episode = begin(problem)
        while episode.verdict is None:
            episode.step(rng.choice([move for move in STEPS if move in episode.referee.world.advice()]))
        wins += episode.verdict.correct
    print(f"| random valid moves | | {with_interval(wins / tries, len(problems))} | | |")
    best = max(sum(score(problem, [move] * 5).correct for problem in problems) for move in STEPS)
    print(f"| the best single move, repeated | | {with_interval(best, len(problems))} | | |")


def draw(runs: dict[str, list[Path]], path: Path) -> None:
    figure = Figure(figsize=(3.1 * len(runs), 3.1), layout="constrained")
    panels = figure.subplots(1, len(runs), sharey=True, squeeze=False)[0]
    for axes, (name, folders) in zip(panels, runs.items(), strict=True):
        logs = [[row for _, row in read_records(folder / "metrics.jsonl")] for folder in folders]
        for key, style, label in (("accuracy", "C0-", "train, sampled"), ("eval_accuracy", "C1o-", "validation")):
            steps = [row["step"] for row in logs[0] if key in row]
            values = np.array([[row[key] for row in rows if key in row] for rows in logs])
            axes.plot(steps, values.mean(0), style, label=label, markersize=3)
            axes.fill_between(steps, values.min(0), values.max(0), color=style[:2], alpha=0.2, linewidth=0)
        axes.set(title=name, xlabel="step", ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("accuracy")
    panels[0].legend(loc="lower right")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--out", type=Path, default=Path("runs/learning"))
    arguments = parser.parse_args()
    print("| run | seed | test accuracy (95% interval) | minutes | groups skipped |\n| --- | --- | --- | --- | --- |")
    runs, shown = {}, set()
    for name in arguments.only:
        shipped, overrides = EXPERIMENTS[name]
        config, count = resolve(read_settings(shipped), overrides), TEST_PROBLEMS[shipped]
        untrained = arguments.out / f"untrained-{config.env[0].partition('/')[2]}"
        if untrained not in shown:
            shown.add(untrained)
            print(f"| {untrained.name} | | {with_interval(*tested(config, config.model, count, untrained))} | | |")
            if find(config.env[0]).multi_turn:
                scripted_walkers(untrained / "problems.jsonl")
        runs[name] = [arguments.out / f"{name}-{seed}" for seed in arguments.seeds]
        for seed, out in zip(arguments.seeds, runs[name], strict=True):
            minutes, results = trained(name, seed, out), json.loads((out / "results.json").read_text())
            accuracy = with_interval(*tested(config, out / "final", count, out / "test"))
            skipped = results["groups_skipped"] / results["groups"]
            print(f"| {name} | {seed} | {accuracy} | {minutes:.1f} | {skipped:.0%} |", flush=True)
    draw(runs, arguments.out / "curves.png")


if __name__ == "__main__":
    main()
