"""A training run that is killed halfway through writing its second checkpoint."""

import multiprocessing
import os
import signal

import torch

from rlvr_baselines import reporter
from rlvr_envs.cli import main
from tests.toy_tasks import register_toys

SLOW_IMPORTS = ["matplotlib.figure", "peft", "transformers.models.llama.modeling_llama"]


def status_of_a_killed_run(*arguments):
    """Each run is forked from one clean process, so the libraries are imported only once."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(SLOW_IMPORTS)
    process = context.Process(target=train_until_killed, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def train_until_killed(*arguments):
    save, paths = torch.save, []

    def dying_save(state, path):
        save(state, path)
        paths.append(path)
        if len(paths) == 2:
            os.truncate(path, 100)
            os.kill(os.getpid(), signal.SIGKILL)

    torch.save, reporter.draw_curve = dying_save, lambda *_: None
    register_toys()
    main(["train", *arguments])
