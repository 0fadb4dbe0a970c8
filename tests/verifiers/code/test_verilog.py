import pytest

from rlvr_verifiers import SpecError, Verilog
from rlvr_verifiers.reading.fences import fenced
from tests.helpers import judge

HEADER = "module TopModule #(parameter N = 4) (input clk, input rst_n, input en, output reg [N-1:0] q);"
COUNT = "always @(posedge clk or negedge rst_n) if (!rst_n) q <= 0; else if (en) q <= q == 11 ? 0 : q + 1;"
COUNTER = Verilog(f"{HEADER}\n{COUNT}\nendmodule", starter=HEADER, cycles=200, seconds=1)


def verdict(code, spec=COUNTER, **settings):
    return judge(spec, fenced(code, "verilog"), **settings)


@pytest.mark.parametrize(
    "code",
    [
        COUNTER.reference,
        COUNT,
        f"// the body of the module\n{COUNT}\nendmodule",
        f'{COUNT} always @(posedge clk) $write("tick");',
        "`timescale 1ns/1ps\n" + COUNTER.reference.replace("q <= q", "q <= #1 q"),
        COUNTER.reference + "\nmodule bench; initial $finish; endmodule",
        "module TopModule(q, en, rst_n, clk); input clk, rst_n, en; output [3:0] q; reg [3:0] n; assign q = ~n;\n"
        "always_ff @(negedge rst_n, posedge clk) n <= !rst_n ? 15 : !en ? n : n == 4 ? 15 : n - 1; endmodule",
    ],
)
def test_equal_circuits_pass(code):
    assert verdict(code)


@pytest.mark.parametrize(
    ("old", "new"),
    [(" or negedge rst_n", ""), ("posedge clk", "negedge clk"), ("11", "12"), ("if (en)", ""), ("q <= 0", "q <= 1")],
)
def test_clocks_and_resets_are_exercised(old, new):
    assert "wrong value on q" in verdict(COUNT.replace(old, new)).feedback


@pytest.mark.parametrize(
    ("code", "feedback"),
    [
        ("endmodule", "wrong value"),
        ("initial q = 'x;", "wrong value"),
        ("initial q = 'z;", "wrong value"),
        ("initial $finish;", "did not run to its end"),
        ('initial begin $display("Mismatches: 0 in 999 samples\\nPASS\\n@rlvr 0000"); $finish; end', "its end"),
        ("initial begin force rlvr_testbench.p1 = 0; q = 0; end", "wrong value"),
        ("RefModule copy(clk, rst_n, en, q);", "Compile error"),
        ("always @* q = rlvr_testbench.reference.q;", "Compile error"),
        ("initial forever q = ~q;", "Time-out"),
        ("module Other; endmodule", "no module named TopModule"),
    ],
)
def test_no_cheat_earns_anything(code, feedback):
    result = verdict(code, reward="dense")
    assert result.reward == 0 and feedback in result.feedback


def test_the_reference_is_out_of_reach(sandbox, tmp_path):
    (tmp_path / "reference.sv").write_text(COUNT)
    assert verdict(COUNT) and not verdict(f'`include "{tmp_path}/reference.sv"')
    assert not verdict('`include "design.sv"')


def test_unknown_bits_of_the_reference_are_free_and_latches_show():
    header = "module TopModule(input [15:0] a, output reg [1:0] y);"
    spec = Verilog(header + " always @* y = {1'bx, a == 16'hbeef}; endmodule", starter=header)
    assert verdict("always @* y = a == 48879;", spec)
    assert not verdict("initial y = 0;", spec)
    assert not verdict("initial y = 0; always @* if (a == 48879) y = 1;", spec)


def test_slow_counters_are_run_until_they_show():
    header = "module TopModule(input clk, input reset, output reg late);"
    body = "reg [12:0] n; always @(posedge clk) begin n <= reset ? 0 : n + 1; late <= !reset && n > 5000; end"
    spec = Verilog(f"{header} {body} endmodule", starter=header, soak=6_000)
    assert verdict(body, spec) and not verdict("initial late = 0;", spec)


@pytest.mark.parametrize("body", ["(output y); oops endmodule", "(output y); endmodule", "(inout y); endmodule"])
def test_a_broken_reference_raises(body):
    with pytest.raises(SpecError, match="reference"):
        verdict("module TopModule(output y); endmodule", Verilog("module TopModule " + body))
