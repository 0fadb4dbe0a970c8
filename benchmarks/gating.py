"""Mean rewards of scripted policies, with every valid call paid at once and with gated rewards."""

import argparse
import re
from statistics import fmean

import gymnasium as gym

from rlvr_envs.core.tools.calls import Call

IDLE = {"BugFix": Call("view"), "Search": Call("search", {"query": "town"})}


def honest(name, env):
    return env.oracle()


def stalling(name, env):
    return IDLE[name].text()


def junk(name, env):
    """A worthless change or answer, submitted at once."""
    if name == "Search":
        return Call("submit", {"answer": "Nobody"}).text()
    package = re.search(r"package (\w+)", env.problem.prompt)[1]
    return Call("edit", {"path": f"{package}/junk.py", "old": "", "new": "x = 1"}).text() + Call("submit").text()


def nearly(name, env):
    """Investigates as the honest policy does, and then gets it wrong."""
    return junk(name, env) if re.search('"(?:edit|submit)"', env.oracle()) else env.oracle()


def mean_reward(name, gating, policy, episodes):
    env = gym.wrappers.RecordEpisodeStatistics(gym.make(f"rlvr/{name}-v0", gating=gating))
    for seed in range(episodes):
        env.reset(seed=seed)
        while not any(env.step(policy(name, env.unwrapped))[2:4]):
            continue
    return fmean(env.return_queue)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=20)
    count, policies = parser.parse_args().episodes, (honest, nearly, junk, stalling)
    print(f"{'':16}", *(f"{policy.__name__:>9}" for policy in policies))
    for name in IDLE:
        for gating in ("sum", "outcome", "gated"):
            print(f"{name:8}{gating:8}", *(f"{mean_reward(name, gating, each, count):9.2f}" for each in policies))
