"""Check in a few minutes that training through vLLM works on this GPU: sleep, wake, weight sync and a rising reward.

    python scripts/gpu_smoke_test.py

With --allow-cpu it also runs on vLLM's CPU build, where sleep frees no memory and that check is skipped.
"""

import argparse
import sys
from statistics import fmean
from tempfile import TemporaryDirectory

import torch

from rlvr_baselines import grpo
from rlvr_baselines.batch import Batch
from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.folder import METRICS, Folder
from rlvr_baselines.problems import Problems
from rlvr_baselines.run import Run, open_run
from rlvr_envs import RlvrError

LARGEST_GAP = 0.1
"""In mean log-probability. bf16 rounding stays well below it, and training moves the model well beyond it."""


def check(name: str, passed: bool, finding: str) -> bool:
    print(f"{'ok  ' if passed else 'FAIL'} {name}: {finding}", flush=True)
    return passed


def used_gigabytes() -> float:
    torch.cuda.empty_cache()
    free, total = torch.cuda.mem_get_info()
    return (total - free) / 1e9


def gap(run: Run, batch: Batch) -> float:
    """Between the log-probabilities that the engine gave and those that the trainer gives now."""
    logprobs, _, _ = run.learner.survey(batch, batch.lengths > 0)
    return float((logprobs - batch.sampler_logprobs).abs().mean())


def checks(run: Run) -> list[bool]:
    device, engine, results = run.learner.ranks.device, run.sampler.vllm.engine, []
    first = Batch(run.sampler.groups(), device)
    awake = used_gigabytes() if device.type == "cuda" else None
    run.sampler.rest()
    results.append(check("sleep", engine.is_sleeping(), f"the engine says asleep={engine.is_sleeping()}"))
    if awake is None:
        print("skip memory: there is no GPU")
    else:
        asleep = used_gigabytes()
        results.append(check("memory", asleep < awake - 1, f"{awake:.1f} GB in use awake, {asleep:.1f} GB asleep"))
    woken = gap(run, Batch(run.sampler.groups(), device))
    results.append(check("wake", woken < LARGEST_GAP, f"engine and trainer are {woken:.4f} apart"))

    grpo.train(run)
    stale, fresh = gap(run, first), gap(run, Batch(run.sampler.groups(), device))
    finding = f"the trainer is {fresh:.4f} from the engine, and {stale:.4f} from the starting weights"
    results.append(check("weight sync", fresh < LARGEST_GAP < stale, finding))
    rewards = [row["reward"] for row in run.folder.rows(METRICS)]
    run.finish()
    early, late = fmean(rewards[:3]), fmean(rewards[-3:])
    return [*results, check("rising reward", late > early + 0.2, f"from {early:.2f} to {late:.2f}")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--allow-cpu", action="store_true")
    if not (parser.parse_args().allow_cpu or torch.cuda.is_available()):
        sys.exit("torch finds no GPU")
    config = resolve(read_settings("grpo-cpu"), {"engine": "vllm", "steps": 20, "eval_every": 0, "save_every": 20})
    try:
        with TemporaryDirectory() as out, open_run(config, Problems(config), Folder(out, False, False)) as run:
            passed = all(checks(run))
    except RlvrError as error:
        sys.exit(f"FAIL {error}")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
