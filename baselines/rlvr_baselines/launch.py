"""Check a run's settings, and only then load torch and train."""

import os
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from rlvr_baselines.config import Config
from rlvr_baselines.config_files import read_settings, resolve
from rlvr_baselines.folder import Folder
from rlvr_baselines.problems import Problems
from rlvr_baselines.wrapping import check_wrappers
from rlvr_envs.core.options import settings_of
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.files import PathLike, new_run_path
from rlvr_verifiers.errors import UsageError


def train(
    config: PathLike | Mapping[str, Any] | None = None,
    *,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Train a model, as `rlvr train` does.

    Args:
        config: A TOML or JSON file, a mapping, or the name of a shipped config or an algorithm, such as "grpo".
        out: The folder for the model, the metrics and the checkpoints.
        resume: Go on from the last checkpoint in `out`, or start if there is none.
        overwrite: Replace an earlier run in `out`.
        **settings: Any flag of `rlvr train`, such as `model`, `env` or `steps`. They override the config.

    Returns:
        What `results.json` holds. Of several processes, all but the first return an empty dict.
    """
    if out is None and (resume or os.environ.get("WORLD_SIZE", "1") != "1"):
        raise UsageError("give --out when you resume, or train in several processes")
    if resume and overwrite:
        raise UsageError("give --resume or --overwrite, not both")
    folder = Folder(new_run_path("train") if out is None else out, resume, overwrite)
    stored = read_settings(folder.config_file) if resume and folder.holds_run else None
    if resume and stored is None and config is None and not any(map(settings.get, ("env", "data", "mix", "model"))):
        raise UsageError(f"{folder.path} holds no run to resume")
    resolved = resolve((stored or {}) if config is None else read_settings(config), settings)
    if stored is not None:
        _check_unchanged(resolve(stored, {}), resolved)
    folder.check(resolved)
    problems = Problems(resolved)
    if resolved.wrappers or resolved.datasets:
        check_wrappers(resolved, problems.examples())
    require_extra(
        "train", "this", "torch", "transformers", "accelerate", "matplotlib", *["peft"] * bool(resolved.lora_rank)
    )
    for tracker in resolved.log_to:
        if find_spec(tracker) is None:
            raise UsageError(f"log_to needs {tracker}: run `pip install {tracker}`")

    from rlvr_baselines.opening import open_run

    with open_run(resolved, problems, folder) as run:
        import_module(f"rlvr_baselines.{resolved.family}").train(run)
        return run.finish()


def plan(config: PathLike | None, gpus: int | None, **settings: Any) -> dict[str, Any]:
    """The memory plan, as `rlvr train --plan --json` prints it. It reads the model's config, and no weights."""
    resolved = resolve({} if config is None else read_settings(config), settings, needs_problems=False)
    require_extra("train", "this", "torch", "transformers", "accelerate")

    from rlvr_baselines.planning.hardware import plan_ahead

    return plan_ahead(resolved, gpus)


def _check_unchanged(stored: Config, given: Config) -> None:
    for name, setting in settings_of(Config).items():
        before, now = getattr(stored, name), getattr(given, name)
        if before != now and not setting.free:
            raise UsageError(f"this run began with {name} = {before!r}, so it cannot resume with {now!r}")
