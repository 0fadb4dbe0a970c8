"""Send metrics to TensorBoard or Weights & Biases."""

import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import msgspec

from rlvr_baselines.config import Config
from rlvr_baselines.errors import TrainingError
from rlvr_envs.util.files import write_whole


class Tracker(Protocol):
    def log(self, step: int, metrics: dict[str, float]) -> None: ...

    def close(self) -> None: ...


class TensorBoard:
    def __init__(self, config: Config, folder: Path, done: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self.writer = SummaryWriter(str(folder / "tensorboard"), purge_step=done + 1 if done else None)

    def log(self, step: int, metrics: dict[str, float]) -> None:
        for name, value in metrics.items():
            self.writer.add_scalar(name, value, step)
        self.writer.flush()

    def close(self) -> None:
        self.writer.close()


class WeightsAndBiases:
    """The project, team and mode come from the usual WANDB_ variables."""

    def __init__(self, config: Config, folder: Path, done: int) -> None:
        import wandb

        id_file = folder / ".wandb-id"
        if not (done and id_file.exists()):
            write_whole(id_file, [uuid.uuid4().hex[:12]], overwrite=True)
        try:
            self.run = wandb.init(id=id_file.read_text(), name=folder.resolve().name, dir=folder, resume="allow")
        except wandb.Error as error:
            raise TrainingError(f"cannot start Weights & Biases: {error}") from error
        self.run.config.update(msgspec.structs.asdict(config), allow_val_change=True)
        # Its own step counter cannot go back to a checkpoint.
        self.run.define_metric("*", step_metric="step")

    def log(self, step: int, metrics: dict[str, float]) -> None:
        self.run.log({"step": step} | metrics)

    def close(self) -> None:
        self.run.finish()


TRACKERS: dict[str, Callable[[Config, Path, int], Tracker]] = {"tensorboard": TensorBoard, "wandb": WeightsAndBiases}
