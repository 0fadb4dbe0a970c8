"""The reference and the reply are simulated apart, and their outputs are compared outside."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise

from rlvr_verifiers.code import failures
from rlvr_verifiers.code.base import CodeVerifier
from rlvr_verifiers.code.failures import Failure
from rlvr_verifiers.code.verilog import testbench
from rlvr_verifiers.code.verilog.ports import Port, ports_of, without_comments
from rlvr_verifiers.code.verilog.stimulus import Stimulus
from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.sandbox.job import Limits
from rlvr_verifiers.verdict import Wrong

_OUTPUT_BYTES = 64 << 20
_SHORT_SOAK, _GLANCE = 1_100, 40
_SHAPE = bytes.maketrans(b"1xz", b"000")


@dataclass(frozen=True)
class Verilog(CodeVerifier):
    """The reply's `module` must give the same outputs as the one in `reference`, wherever those are 0 or 1.

    A reply that holds only the body goes on from `starter`. After `cycles` of random inputs, a clocked circuit runs
    undisturbed: for up to `soak` cycles, if that makes an output bit change which otherwise never does.
    """

    kind = "verilog"

    reference: str
    module: str = "TopModule"
    starter: str = ""
    cycles: int = 1_000
    soak: int = 100_000
    seconds: float = 20.0

    @property
    def toolchain(self) -> str:
        return "icarus"

    @property
    def fence_tags(self) -> tuple[str, ...]:
        return "verilog", "systemverilog", "sv", "v"

    @property
    def sign_of_solution(self) -> str:
        return rf"\bmodule\s{{1,200}}{self.module}\b"

    @property
    def _limits(self) -> Limits:
        return replace(failures.checked_limits(self.seconds, 1024), output_bytes=_OUTPUT_BYTES)

    def ignores_its_inputs(self) -> bool:
        """Whether the reference has inputs, and yet constant outputs pass. Raises `SpecError` if it cannot be run."""
        # A glance settles it for most circuits.
        with suppress(SpecError):
            if _simulated(self.reference, self.module, min(self.cycles, _GLANCE), 0, self._limits).changes:
                return False
        expected = _expected(self.reference, self.module, self.cycles, self.soak, self._limits)
        return not expected.changes and any(port.role != "output" for port in expected.ports)

    def validate(self) -> None:
        if not (re.fullmatch(r"[A-Za-z_]\w*", self.module) and re.search(self.sign_of_solution, self.reference)):
            raise ValueError(f"the reference has no module named {self.module!r}")
        if not 10 <= self.cycles <= 100_000:
            raise ValueError("cycles must be from 10 to 100,000")
        if not 0 <= self.soak <= 1_000_000:
            raise ValueError("soak must be from 0 to 1,000,000")
        failures.checked_limits(self.seconds, 1024)

    def run(self, code: str, dense: bool) -> None:
        limits = self._limits
        if not re.search(self.sign_of_solution, without_comments(code := self._whole(code))):
            raise failures.compile_error(f"there is no module named {self.module}")
        expected = _expected(self.reference, self.module, self.cycles, self.soak, limits)
        outcome, trace = testbench.simulate(code, self.module, expected.ports, expected.stimulus, limits)
        if failure := failures.limit_of(outcome, limits):
            raise failure.raised()
        if not outcome.succeeded or trace.translate(_SHAPE) != expected.trace.translate(_SHAPE):
            raise Wrong("Exception: the simulation did not run to its end.")
        if trace != expected.trace:
            failures.tally(expected.failures_of(trace), len(expected.tests), expected.weights, dense)

    def _whole(self, code: str) -> str:
        text = without_comments(code)
        first_keyword = re.search(r"\b(?:end)?module\b", text)
        if not self.starter or (first_keyword and first_keyword[0] == "module"):
            return code
        return f"{self.starter}\n{code}" + "\nendmodule" * (not first_keyword)


@dataclass(frozen=True)
class _Expected:
    ports: list[Port]
    stimulus: bytes
    trace: testbench.Trace
    tests: list[tuple[range, int]]
    """The steps of a run, and an output."""
    weights: list[float]

    @property
    def changes(self) -> bool:
        """Whether some bit of an output is both 0 and 1 in the steps that count."""
        lines = self.trace.splitlines()[self.tests[0][0].start :]
        return any({*column} >= {*b"01"} for column in zip(*set(lines), strict=True))

    def failures_of(self, trace: testbench.Trace) -> Iterator[Failure | None]:
        names = [port.name for port in self.ports if port.role == "output"]
        wanted, given = _samples(self.trace), _samples(trace)
        for steps, output in self.tests:
            agrees = all(_agree(wanted[step][output], given[step][output]) for step in steps)
            yield None if agrees else Failure(f"wrong value on {names[output]}")


def _samples(trace: testbench.Trace) -> list[list[bytes]]:
    return [line.split() for line in trace.splitlines()]


def _agree(wanted: bytes, given: bytes) -> bool:
    return wanted == given or all(bit in b"xz" or bit == other for bit, other in zip(wanted, given, strict=True))


@lru_cache(maxsize=256)
def _expected(reference: str, module: str, cycles: int, soak: int, limits: Limits) -> _Expected:
    short = _simulated(reference, module, cycles, min(soak, _SHORT_SOAK), limits)
    if soak > _SHORT_SOAK and any(port.role == "clock" for port in short.ports) and (stuck := _stuck_bits(short.trace)):
        # With a quarter of the time, so that a right reply which is slower than the reference still fits.
        with suppress(SpecError):
            long = _simulated(reference, module, cycles, soak, replace(limits, seconds=limits.seconds / 4))
            return long if _stuck_bits(long.trace) < stuck else short
    return short


def _stuck_bits(trace: testbench.Trace) -> int:
    return sum(len({*column} & {*b"01"}) == 1 for column in zip(*set(trace.splitlines()), strict=True))


def _simulated(reference: str, module: str, cycles: int, soak: int, limits: Limits) -> _Expected:
    try:
        ports = ports_of(module, reference, testbench.compile_alone(reference, module))
        inputs = [port for port in ports if port.role != "output"]
        stimulus = Stimulus(inputs, reference, cycles)
        stimulus.runs += filter(None, [stimulus.soak(soak)])
        steps = [step for run in (stimulus.warm_up, *stimulus.runs) for step in run]
        file = testbench.stimulus_file(inputs, steps)
        outcome, trace = testbench.simulate(reference, module, ports, file, limits)
    except (Wrong, ValueError) as reason:
        raise SpecError(f"the reference cannot be simulated: {reason}") from None
    if not outcome.succeeded or len(samples := _samples(trace)) != len(steps):
        raise SpecError(f"the reference's simulation stops early ({outcome.ending}, status {outcome.code})")
    runs = [range(*ends) for ends in pairwise(accumulate(map(len, stimulus.runs), initial=len(stimulus.warm_up)))]
    pairs = [(run, output) for run in runs for output in range(len(ports) - len(inputs))]
    if not (
        tests := [(run, output) for run, output in pairs if any(samples[step][output].strip(b"xz") for step in run)]
    ):
        raise SpecError("the reference's outputs are never 0 or 1, so any module would pass")
    # A constant output must earn nothing, so only runs in which the output changes have weight.
    weights = [float(len({samples[step][output] for step in run}) > 1) for run, output in tests]
    return _Expected(ports, file, trace, tests, weights if any(weights) else [])
