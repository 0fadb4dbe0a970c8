"""Play one row of the skyrl layout as SkyRL's generator does: python skyrl_episode.py data/train/part-00000.parquet."""

import sys

import pandas
import skyrl_gym

from rlvr_envs.adapters import skyrl

skyrl.register()
extras = pandas.read_parquet(sys.argv[1]).to_dict("records")[0]
env = skyrl_gym.make(extras.pop("env_class"), env_config={}, extras=extras)
messages, _ = env.init(list(extras.pop("prompt")))
step = {"done": False}
while not step["done"]:
    reply = "\\boxed{up}"  # Your model goes here.
    step = env.step(reply)
    messages += [{"role": "assistant", "content": reply}, *step["observations"]]
print(env.get_metrics())
