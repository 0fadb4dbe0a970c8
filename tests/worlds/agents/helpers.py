import json
import re

import gymnasium as gym


def call(tool, /, **arguments):
    return f"<tool_call>{json.dumps({'name': tool, 'arguments': arguments})}</tool_call>"


def started(name, seed=0, **settings):
    env = gym.make(f"rlvr/{name}-v0", **settings)
    env.reset(seed=seed)
    return env


def result(env, tool, /, **arguments):
    """What one call gives."""
    return re.search(r"<tool_response>\n(.*)\n</tool_response>", env.step(call(tool, **arguments))[0], re.DOTALL)[1]


def finish(env, reply=None):
    """With the oracle, or with one reply over and over. Gives the rewards and the last step."""
    rewards = []
    while True:
        step = env.step(env.unwrapped.oracle() if reply is None else reply)
        rewards.append(step[1])
        if step[2] or step[3]:
            return rewards, step
