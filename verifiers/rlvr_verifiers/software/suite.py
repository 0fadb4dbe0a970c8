"""Run a real repository's pytest suite in the sandbox."""

import json
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from rlvr_verifiers.code import failures
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.software import runner, shell
from rlvr_verifiers.verdict import Wrong

_CANARY = b"def test_passes():\n    assert [1] == [1]\n\n\ndef test_fails():\n    assert [1] == [2]\n"


class Report(msgspec.Struct):
    results: dict[str, str]
    messages: dict[str, str]
    """Of some failed tests."""
    coverage: dict[str, list[int]]
    """For each "path:line" that was traced, the places in `results` of the tests that ran it."""
    output: str = ""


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
    own = {
        f"{shell.OWN}/run/runner.py": Path(runner.__file__).read_bytes(),
        f"{shell.OWN}/settings": json.dumps({"nonce": nonce, "tests": tests, "trace": trace}).encode(),
        runner.CANARY: _CANARY,
    }
    command = f"python {shell.OWN}/run/runner.py {shell.OWN}/settings"
    ran = shell.run_in({**files, **own}, command, limits, ("pytest", *distributions))
    if failure := failures.limit_of(ran.outcome, limits):
        raise failure.raised("the tests were stopped: ")
    try:
        report = msgspec.convert(json.loads(ran.output.partition(nonce)[2].partition("\n")[0]), Report)
    except (ValueError, RecursionError, msgspec.ValidationError):
        raise SuiteBroken("The tests did not run to their end.", ran.output) from None
    if [report.results.pop(f"{runner.CANARY}::test_{name}", "") for name in ("passes", "fails")] != [
        "passed",
        "failed",
    ]:
        raise SuiteBroken("The tests did not run to their end, or their runner was changed.", ran.output)
    report.output = ran.output.partition(nonce)[0]
    return report


class SuiteBroken(Wrong):
    def __init__(self, feedback: str, output: str) -> None:
        super().__init__(feedback)
        self.output = output
        """It may show hidden tests, so it is no part of the feedback."""
