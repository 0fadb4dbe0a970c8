"""Run a real repository's pytest suite in the sandbox."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from rlvr_verifiers.code import failures
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.software import runner, shell
from rlvr_verifiers.verdict import Wrong

_CANARY = "def test_{}():\n    assert [1] == [1]\n\n\ndef test_{}():\n    assert [1] == [2]\n"
_CONFIGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")


class Report(msgspec.Struct):
    tests: list[str]
    messages: dict[str, str]
    """Of some failed tests."""
    coverage: dict[str, list[int]]
    """For each "path:line" that was traced, the places in `tests` of those that ran it."""
    uncollected: list[str]
    """The errors of the test files that could not be imported."""
    results: dict[str, str] = {}


def pytest_options(files: Mapping[str, bytes]) -> list[str]:
    """Of the project's own `addopts`, which often need plugins, only the import mode is kept."""
    mode = re.search(rb"--import-mode[= \"',]+(\w+)", b"".join(files.get(name, b"") for name in _CONFIGS))
    options = ["-q", "--tb=short", "-o", "addopts=", "--continue-on-collection-errors"]
    return options + ([f"--import-mode={mode[1].decode()}"] if mode else [])


def limits_for(seconds: float) -> Limits:
    return Limits(seconds, memory=2 << 30, processes=64, file_bytes=128 << 20, output_bytes=64 << 20)


def run_suite(
    files: Mapping[str, bytes],
    distributions: Sequence[str],
    seconds: float,
    tests: Sequence[str] = (),
    trace: Sequence[str] = (),
) -> Report:
    """All tests, if none are named. Raises `Wrong` unless pytest ran to its end and can still tell pass from fail."""
    nonce, limits = secrets.token_hex(16), limits_for(seconds)
    # Named at random, so that a forger cannot spare them.
    canary, passes, fails = f"test_{secrets.token_hex(4)}.py", secrets.token_hex(4), secrets.token_hex(4)
    settings = {"nonce": nonce, "canary": canary, "options": pytest_options(files), "tests": tests, "trace": trace}
    own = {
        f"{shell.OWN}/run/runner.py": Path(runner.__file__).read_bytes(),
        f"{shell.OWN}/settings": json.dumps(settings).encode(),
        canary: _CANARY.format(passes, fails).encode(),
    }
    command = f"exec python {shell.OWN}/run/runner.py {shell.OWN}/settings"
    ran = shell.run_in({**files, **own}, command, limits, ("pytest", *distributions))
    if failure := failures.limit_of(ran.outcome, limits):
        raise failure.raised("the tests were stopped: ")
    try:
        results, details, *_ = ran.output.partition(nonce)[2].split("\n")
        report = msgspec.convert(json.loads(details), Report)
        report.results = dict(zip(report.tests, results.split(), strict=True))
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise SuiteBroken("The tests did not run to their end.", ran.output) from None
    if [report.results.pop(f"{canary}::test_{name}", "") for name in (passes, fails)] != ["passed", "failed"]:
        raise SuiteBroken(
            "The tests did not run to their end, or their runner was changed.", ran.output.partition(nonce)[0]
        )
    report.messages.pop(f"{canary}::test_{fails}", None)
    return report


class SuiteBroken(Wrong):
    def __init__(self, feedback: str, output: str) -> None:
        super().__init__(feedback)
        self.output = output
        """It may show hidden tests, so it is no part of the feedback."""
