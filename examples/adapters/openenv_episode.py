"""Play one episode with OpenEnv's client. First run `rlvr serve`; then: python openenv_episode.py [URL]."""

import sys

from openenv.core import GenericEnvClient

with GenericEnvClient(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000").sync() as env:
    step = env.reset(env="mazewalk", difficulty=0, seed=0)
    while not step.done:
        step = env.step({"reply": "\\boxed{up}"})  # Your model goes here, given step.observation["text"].
    print(step.reward, step.observation["info"])
