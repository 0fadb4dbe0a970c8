"""A toy task with worked steps. Load as a plugin, or call `register_toy`."""

import os
from dataclasses import dataclass, replace

from rlvr_envs import register
from tests.toy_tasks import Shout


@dataclass(frozen=True)
class ShoutWithSteps(Shout):
    def generate(self, rng):
        return replace(super().generate(rng), worked_steps=["breathe in.", "stand up.", "get set.", "shout."])


def register_toy():
    register("toy/ShoutWithSteps-v0", ShoutWithSteps)


if __name__ in os.environ.get("RLVR_PLUGINS", ""):
    register_toy()
