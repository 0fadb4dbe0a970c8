"""Milliseconds a problem at the 99th percentile, for every env and level, on the train and test splits."""

import argparse
import time

import gymnasium as gym
import numpy as np

import rlvr_envs


def percentile_99(env_id: str, level: int, split: str, draws: int) -> float:
    env = gym.make(env_id, difficulty=level, split=split)
    env.reset(seed=0)
    seconds = []
    for _ in range(draws):
        started = time.perf_counter()
        env.reset()
        seconds.append(time.perf_counter() - started)
    return float(np.percentile(seconds, 99)) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("envs", nargs="*", default=rlvr_envs.list_envs())
    parser.add_argument("--draws", type=int, default=300)
    args = parser.parse_args()
    print(f"| train / test | {' | '.join(map(str, range(10)))} |\n| --- |{' ---: |' * 10}")
    for env_id in args.envs:
        cells = [
            " / ".join(f"{percentile_99(env_id, level, split, args.draws):.0f}" for split in ("train", "test"))
            for level in range(10)
        ]
        print(f"| {env_id.removeprefix('rlvr/').rpartition('-v')[0]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
