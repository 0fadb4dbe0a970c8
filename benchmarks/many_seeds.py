"""No seed raises or hangs: makes one problem from each of many seeds, and reports the slowest."""

import argparse
import time

from rlvr_envs.core.registry import find
from rlvr_envs.sources.selection import select_envs
from rlvr_envs.sources.source import Source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("envs", nargs="+")
    parser.add_argument("--level", type=int, default=4)
    parser.add_argument("--seeds", type=int, default=10_000)
    args = parser.parse_args()
    print("| env | mean ms | slowest ms |\n| --- | ---: | ---: |")
    for env_id in select_envs(args.envs):
        source, seconds = Source(find(env_id), args.level), []
        for seed in range(args.seeds):
            started = time.process_time()
            source.problem(seed, 0)
            seconds.append(time.process_time() - started)
        print(f"| {env_id} | {1000 * sum(seconds) / len(seconds):.1f} | {1000 * max(seconds):.0f} |", flush=True)


if __name__ == "__main__":
    main()
