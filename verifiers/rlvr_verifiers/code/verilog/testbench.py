"""A testbench that only applies inputs and prints outputs. It holds no reference and passes no judgement."""

import re
from collections.abc import Sequence

from rlvr_verifiers.code.toolchains import Files, source_bytes, toolchain_named
from rlvr_verifiers.code.verilog.ports import Port
from rlvr_verifiers.code.verilog.stimulus import Step
from rlvr_verifiers.sandbox.job import Limits, Outcome

_BENCH = "rlvr_testbench"
_SAMPLE = re.compile(rb"^@rlvr ([01xz ]+)$", re.MULTILINE)

Trace = bytes
"""A line for each step, with the bits of each output."""


def compile_alone(source: str, module: str) -> str:
    command = ["iverilog", "-g2012", "-s", module, "-o", "simulation", "design.sv"]
    built = toolchain_named("icarus").build({"design.sv": source_bytes(source)}, command)
    return built["simulation"].decode(errors="replace")


def stimulus_file(inputs: Sequence[Port], steps: Sequence[Step]) -> bytes:
    def packed(step: Step) -> int:
        number = 0
        for port, value in zip(inputs, step, strict=True):
            number = number << port.width | value
        return number

    return "".join(f"{packed(step):x}\n" for step in steps).encode()


def simulate(source: str, module: str, ports: Sequence[Port], stimulus: bytes, limits: Limits) -> tuple[Outcome, Trace]:
    """Raises `Wrong` if the source does not compile."""
    icarus = toolchain_named("icarus")
    files: Files = {
        "testbench.sv": source_bytes(_source(module, ports, stimulus.count(b"\n"))),
        "design.sv": source_bytes(source),
    }
    built = icarus.build(files, ["iverilog", "-g2012", "-s", _BENCH, "-o", "simulation", *files])
    outcome = icarus.run({"simulation": built.get("simulation", b""), "stimulus.hex": stimulus}, b"", limits)
    return outcome, b"\n".join(_SAMPLE.findall(outcome.stdout))


def _source(module: str, ports: Sequence[Port], steps: int) -> str:
    numbered = [(f"p{place}", port) for place, port in enumerate(ports)]
    outputs = [net for net, port in numbered if port.role == "output"]
    width = low = sum(port.width for port in ports if port.role != "output")
    lines = ["`timescale 1ns/1ps", f"module {_BENCH};", f"reg [{max(0, width - 1)}:0] steps [0:{steps - 1}], step;"]
    changes = []
    for net, port in numbered:
        lines.append(f"{'wire' if net in outputs else 'reg'} [{port.width - 1}:0] {net};")
        if net not in outputs:
            low -= port.width
            # One at a time, or a latch's data would race with its enable.
            changes.append(f"#1 {net} = step[{low} +: {port.width}];")
    connections = ", ".join(f".\\{port.name} ({net})" for net, port in numbered)
    lines += [
        f"{module} under_test({connections});",
        f'initial begin $readmemh("stimulus.hex", steps); for (int i = 0; i < {steps}; i++) begin',
        f"step = steps[i]; {' '.join(changes)}",
        f'#20 $display("\\n@rlvr{" %b" * len(outputs)}", {", ".join(outputs)});',
        "end $finish; end",
        "endmodule",
    ]
    return "\n".join(lines)
