"""Sharded runs in real processes. Each launch does several runs, since starting one is slow."""

import gc
import json
import os
import shutil
import sys
import time
import weakref
from datetime import timedelta
from pathlib import Path

import pytest
import torch
from torch.distributed.tensor import DTensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from rlvr_baselines import reporter, train
from rlvr_baselines.errors import TrainingError
from rlvr_baselines.ranks import Ranks
from tests.baselines.helpers import TOY_RUN, WITH_TOYS, assert_same_run, metrics, weights
from tests.baselines.test_plan import SMALL, measured_share_of_the_plan
from tests.helpers import FIXTURES, free_port
from tests.tiny_model import save_tiny_model
from tests.tiny_vlm import save_tiny_vlm

pytestmark = [pytest.mark.distributed, pytest.mark.usefixtures("toys")]
RUNS = {
    "dapo": {"algorithm": "dapo", "kl_coef": 0.1, "minibatches": 2, "group_size": 2, "micro_batch_tokens": 40},
    "ppo": {"algorithm": "ppo", "critic_warmup_steps": 1, "lora_rank": 2, "gradient_checkpointing": True},
}
# One process gets the problem with an image, and the other the one without.
MIXED = {"env": ["VisualMaze", "Arithmetic"], "reward": "random", "problems_per_step": 2, "steps": 1, "eval_every": 0}
TWO_BY_ACCELERATE = (
    "accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port".split()
)
THREE_BY_TORCHRUN = "torch.distributed.run --nproc-per-node 3 --master-addr 127.0.0.1 --master-port".split()


def launch(fresh_python, launcher, steps):
    result = fresh_python("-m", *launcher, free_port(), "-m", __name__, steps, **WITH_TOYS)
    assert result.returncode == 0, result.stderr


def test_a_run_moves_between_one_two_and_three_processes_and_ends_where_one_does(
    tiny, fresh_python, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reporter, "draw_curve", lambda *_: None)
    for name, settings in RUNS.items():
        train(TOY_RUN | settings, model=tiny, out=f"{name}-whole", steps=8)
        train(TOY_RUN | settings, model=tiny, out=name, steps=2)
    shutil.copytree(FIXTURES / "run_v1", ".", dirs_exist_ok=True)
    shutil.copytree("run", "released-whole")
    train(out="released-whole", resume=True, steps=3)
    train(TOY_RUN | MIXED, model=save_tiny_vlm(tmp_path / "vlm", "idefics3"), out="mixed-whole")
    save_tiny_model(tmp_path / "small", **SMALL)

    launch(fresh_python, TWO_BY_ACCELERATE, 4)
    assert_same_run("run", "released-whole", tolerance=1e-3)
    assert metrics("mixed")[0]["grad_norm"] == pytest.approx(metrics("mixed-whole")[0]["grad_norm"], rel=1e-3)
    results = json.loads(Path("dapo/results.json").read_text())
    assert (results["processes"], results["sharding"]) == (2, "fsdp")
    files = {path.name for path in Path("dapo/checkpoints/step-4").iterdir()}
    assert {"model-00001.safetensors", "model-00002.safetensors", "optimizer.pt", "optimizer-2.pt"} <= files
    assert torch.equal(weights("dapo/checkpoints/step-4"), weights("dapo/final"))

    launch(fresh_python, THREE_BY_TORCHRUN, 6)
    for name in RUNS:
        train(out=name, resume=True, steps=8)
        assert_same_run(name, f"{name}-whole", tolerance=1e-3)
    assert max(row.get("groups", 0) for row in metrics("dapo")) > TOY_RUN["problems_per_step"]


class LiveTensors(TorchDispatchMode):
    """Adds up the tensors that are in use. The profiler would miss those that gloo's own threads free."""

    def __init__(self):
        super().__init__()
        self.storages, self.peak = weakref.WeakSet(), 0
        tensors = (each for each in gc.get_objects() if type(each) is torch.Tensor)
        # Whole weights are among them, with no bytes until they are gathered.
        self.before = {id(own): own for tensor in tensors if (own := tensor.untyped_storage()).nbytes()}

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if DTensor in types:
            return NotImplemented
        result = function(*args, **kwargs or {})
        seen = (each.untyped_storage() for each in tree_leaves((args, result)) if isinstance(each, torch.Tensor))
        self.storages.update(storage for storage in seen if id(storage) not in self.before)
        self.peak = max(self.peak, sum(storage.nbytes() for storage in self.storages))
        return result


def added_bytes(_, work):
    with LiveTensors() as live:
        work()
    return live.peak


def in_each_process(steps):
    reporter.draw_curve = lambda *_: None
    for name in RUNS:
        train(out=name, resume=True, steps=steps, sharding="fsdp", offload_optimizer=True)
    if os.environ["WORLD_SIZE"] != "2":
        return
    train(out="run", resume=True, steps=3, sharding="fsdp")
    train(TOY_RUN | MIXED, model="vlm", out="mixed", sharding="fsdp")
    for settings in ({}, {"precision": "bf16", "gradient_checkpointing": True}, {"precision": "bf16", "lora_rank": 8}):
        share = measured_share_of_the_plan("small", added_bytes, sharding="fsdp", **settings)
        assert 0.8 < share < 1.1, (settings, share)
    with pytest.raises(TrainingError, match="a disk that all the nodes share"):
        train(TOY_RUN, model="model", out=f"seen-only-by-{os.environ['RANK']}")
    # The group that computes has a short limit, as NCCL's does, and a slow process must not meet it.
    ranks = Ranks()
    torch.distributed.distributed_c10d._set_pg_timeout(timedelta(seconds=0.2))
    for wait in (ranks.wait, lambda: ranks.gather([1])):
        time.sleep(ranks.index)
        wait()


if __name__ == "__main__":
    in_each_process(int(sys.argv[1]))
