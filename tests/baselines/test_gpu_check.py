"""The small form of `rlvr gpu-check` passes, and its checks fail when the trainer is broken."""

import json

import pytest
import torch
from torch.nn.attention import SDPBackend

from rlvr_baselines import attention, lora
from rlvr_baselines.gpu_check import checks, runs, updates
from rlvr_baselines.gpu_check.bench import SMALL, Bench
from rlvr_baselines.planning.memory import Memory
from tests.helpers import assert_one_line_error


def test_the_small_form_passes(rlvr):
    result = rlvr("gpu-check", "--small", "--json")
    report = json.loads(result.stdout)
    assert result.returncode == 0 and report["passed"], report
    assert {row["check"] for row in report["checks"] if row["passed"]} >= checks.CHECKS.keys() - {"speed", "vllm"}
    assert sum("times as fast" in row["finding"] for row in report["checks"]) == 3


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_the_full_form_needs_a_gpu(rlvr):
    assert_one_line_error(rlvr("gpu-check"), "--small")


@pytest.mark.parametrize(
    ("check", "owner", "name", "broken"),
    [
        (updates.gradients, attention, "_causal", attention._kernel),  # The triangle starts too early.
        (updates.attention_kernel, attention, "_KERNELS", [SDPBackend.MATH]),
        (updates.memory_plan, Memory, "_kept_by_a_layer", lambda *_: 0),
        (runs.lora_sync, lora, "rounded_without_bias", lambda exact, dtype, _: exact.to(dtype)),
    ],
    ids=["gradients", "attention", "memory", "lora"],
)
def test_a_check_sees_its_fault(tmp_path, monkeypatch, check, owner, name, broken):
    monkeypatch.setattr(owner, name, broken)
    assert next(check(Bench(tmp_path, SMALL))).passed is False


def test_a_check_that_breaks_fails_the_command_and_the_others_still_run(rlvr, monkeypatch):
    monkeypatch.setattr(checks, "CHECKS", {"first": lambda _: 1 / 0, "lora": runs.lora_sync})
    result = rlvr("gpu-check", "--small")
    assert result.returncode == 1 and "FAIL first: ZeroDivisionError" in result.stdout and "ok   lora" in result.stdout
