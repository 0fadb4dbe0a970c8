"""The command's flags and printing."""

import time
from importlib.metadata import version
from typing import Annotated

import typer

from rlvr_envs.cli import options, output
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.formats import header

FORMAT_VERSION = 1
_MARKS = {True: "ok", False: "FAIL", None: "-"}


def gpu_check_command(
    small: Annotated[bool, typer.Option("--small", help="Use a tiny model, which also runs on a CPU.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check that the trainer is right, fits and is fast on this GPU. Nothing is downloaded."""
    require_extra("train", "this", "torch", "transformers", "accelerate", "matplotlib", "peft")

    from rlvr_baselines.gpu_check.checks import device_name, findings

    start, device, rows = time.perf_counter(), device_name(small), []
    versions = {name: version(name) for name in ("torch", "transformers")}
    show = output.note if as_json else output.say
    show(f"Checking on {device}, with torch {versions['torch']} and transformers {versions['transformers']}.")
    for name, finding in findings(small):
        rows.append({"check": name, "passed": finding.passed, "finding": finding.words})
        if not as_json:
            show(f"{_MARKS[finding.passed]:<5}{name}: {finding.words}")
    failures, seconds = sum(row["passed"] is False for row in rows), round(time.perf_counter() - start)
    show(f"{failures or 'None'} of {len(rows)} checks failed, in {seconds} s.")
    if as_json:
        report = {"passed": not failures, "device": device, "small": small, **versions, "seconds": seconds}
        output.print_json(header(FORMAT_VERSION) | report | {"checks": rows})
    if failures:
        raise typer.Exit(1)
