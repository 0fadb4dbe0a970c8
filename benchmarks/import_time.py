"""The cost of `import rlvr_envs` beside `import gymnasium`, each in a fresh process."""

import subprocess
import sys
from statistics import median

RUNS = 21
CASES = {
    "import gymnasium": "import gymnasium",
    "import rlvr_envs": "import rlvr_envs",
    "the same with 1,000 more ids": (
        "import rlvr_envs\nfor n in range(1000): rlvr_envs.register(f'extra/Task{n}-v0', f'extra.task{n}:Task')"
    ),
}


def seconds(code: str) -> float:
    program = f"import time\nstarted = time.perf_counter()\n{code}\nprint(time.perf_counter() - started)"
    return float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)


def main() -> None:
    rounds = [[seconds(code) for code in CASES.values()] for _ in range(RUNS)]
    medians = [median(column) for column in zip(*rounds, strict=True)]
    print("| | ms | ratio (target 1.5) |\n| --- | ---: | ---: |")
    for name, value in zip(CASES, medians, strict=True):
        print(f"| {name} | {value * 1000:.0f} | {value / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
