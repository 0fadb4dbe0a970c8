"""The memory of 256 open BugFix episodes, and the cost of a reset beside a plain pytest run of the repository."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

import gymnasium as gym

import rlvr_envs
from rlvr_envs.core.problem import spec_of
from rlvr_envs.core.tools.calls import Call
from rlvr_verifiers.sandbox.settings import in_parallel


def resident_megabytes(pid):
    """With all its descendants, and shared pages counted in each."""
    with suppress(OSError):
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        return own + sum(map(resident_megabytes, children))
    return 0


def plain_pytest_seconds(problem):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in spec_of(problem).verifier.workspace().items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(data)
        environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": "src"}
        started = perf_counter()
        command = [sys.executable, "-m", "pytest", "-q", "-o", "addopts="]
        assert b" passed" in subprocess.run(command, cwd=folder, env=environment, capture_output=True).stdout
        return perf_counter() - started


def measure(label, make):
    envs, resets = [make() for _ in range(256)], []
    for seed, env in enumerate(envs):
        started = perf_counter()
        env.reset(seed=seed)
        resets.append(perf_counter() - started)
    command = Call("shell", {"command": "echo note > note.txt"}).text()
    assert all("exit status 0" in step[0] for step in in_parallel(lambda env: env.step(command), envs))
    plain, reset = median(plain_pytest_seconds(env.unwrapped.problem) for env in envs[:9]), median(resets)
    print(
        f"{label}: {resident_megabytes(os.getpid()):.0f} MB for 256 episodes; a reset takes {reset * 1e3:.0f} ms "
        f"(at most {max(resets) * 1e3:.0f}), pytest {plain * 1e3:.0f} ms: {reset / plain:.2f} runs"
    )


def check_rewards(path):
    def rewards(problem):
        env = gym.make(problem.env_id)
        env.reset(options={"problem": problem})
        while not any((step := env.step(env.unwrapped.oracle()))[2:4]):
            continue
        source = problem.verifier["args"]["source_files"][0]
        idle = Call("shell", {"command": f"printf '\\n_unused = 1\\n' >> {source}"}).text()
        return step[4]["correct"], rlvr_envs.score(problem, [Call("submit").text()]), rlvr_envs.score(problem, [idle])

    results = list(in_parallel(rewards, rlvr_envs.load_problems(path)))
    oracle, empty, idle = (sum(map(bool, column)) for column in zip(*results, strict=True))
    print(f"{path.name}: of {len(results)}, the oracle wins {oracle}, an empty patch {empty}, and an idle one {idle}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", nargs="*", type=Path, help="files from `rlvr swe-build`, in place of generated levels")
    if built := parser.parse_args().built:
        for path in built:
            measure(path.name, lambda path=path: gym.make("rlvr/Dataset-v0", path=path))
            check_rewards(path)
    else:
        for level in (2, 9):
            measure(f"level {level}", lambda level=level: gym.make("rlvr/BugFix-v0", difficulty=level))
