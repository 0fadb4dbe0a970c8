import re

from tests.generators.solving import solves

# W is the width, M is all ones, and S is the signal itself.
CIRCUITS = {
    r"is (\w+) plus (\w+), wrapping": r"(\1 + \2) % (M + 1)",
    r"is (\w+) minus the constant (\d+)": r"\1 + M + 1 - \2",
    r"is (\w+) plus (\w+), or all ones": r"\1 + \2 > M ? M : \1 + \2",
    r"is the absolute difference of (\w+) and (\w+)": r"\1 <= \2 ? \2 - \1 : \1 - \2",
    r"is the smaller of (\w+) and (\w+)": r"\1 >= \2 ? \2 : \1",
    r"is the mean of (\w+) and (\w+)": r"(\1 + \2) / 2",
    r"has a 1 wherever (\w+) has a 1 or (\w+) has": r"~(~\1 & \2)",
    r"is the bitwise exclusive or of (\w+) and the constant (\d+)": r"(\1 | \2) - (\1 & \2)",
    r"is (\w+) rotated towards its high end by (\d)": r"{\1, \1} >> (W - \2)",
    r"is the reflected binary Gray code of (\w+)": r"\1 ^ (\1 / 2)",
    r"is (\w+) shifted right by (\d)": r"{{W{\1[W-1]}}, \1} >> \2",
    r"is the two's complement negation of (\w+) while (\w+)": r"\2 ? ~\1 + 1 : \1",
    r"is (\w+) while (\w+) is 1, and (\w+)": r"!\2 ? \3 : \1",
    r"is (\w+) with its lowest 1 cleared": r"\1 - (\1 & -\1)",
    r"tells whether (\w+) is greater than (\w+)": r"\2 < \1",
    r"tells whether (\w+) is at least the constant (\d+)": r"!(\1 < \2)",
    r"tells whether (\w+) is less than (\w+) when": r"(\1 ^ (M + 1) / 2) < (\2 ^ (M + 1) / 2)",
    r"tells whether (\w+) has an odd": r"!(~^\1)",
    r"tells whether bit (\d) of (\w+) equals (\w+)": r"(\2 >> \1) % 2 == \3",
    r"tells whether exactly one of (\w+) and (\w+)": r"\1 + \2 == 1",
    r"takes the value of (\w+) if (\w+)": r"!\2 ? S : \1",
    r"grows by (\w+)": r"\1 + S",
    r"counts up if (\w+) is 1, going from (\d+)": r"(S + \1) % (\2 + 1)",
    r"counts up if (\w+) is 1 and down .* above (\d+)": r"\1 ? (S < \2 ? S + 1 : S) : (S > 0 ? S - 1 : 0)",
    r"shifts towards its high end, with (\w+)": r"2 * S + \1",
    r"loads (\w+) if (\w+) is 1, .* xor its bit (\d)": r"\2 ? \1 : S / 2 + (S[0] != S[\3]) * (M + 1) / 2",
    r"becomes the larger of itself and (\w+) if (\w+)": r"\2 ? (S >= \1 ? S : \1) : S / 2",
    r"flips if (\w+)": r"\1 ? !S : S",
    r"becomes 0 if (\w+) is 1; otherwise it becomes 1 if (\w+)": r"\1 ? 0 : \2 ? 1 : S",
    r"becomes 1 if (\w+) is 1 and was 0": r"\1 > H % 2",
    r"becomes 1 if the values of (\w+) at .* were (\d+)": r"H * 2 + \1 == 'b\2",
}


@solves("Verilog", levels=(0, 9), seeds=8)
def verilog(prompt):
    ports = re.findall(r"^- (input|output) (\[.*\] )?(\w+)", prompt, re.MULTILINE)
    signals = re.findall(r"^\d+\. (\w+) \((\d) bits?\) (is a register. At each edge it )?(.*)", prompt, re.MULTILINE)
    width = max([int(bits) for _, bits, *_ in signals] + [int(span[1]) + 1 for _, span, _ in ports if span])
    lines = [f"module TopModule({', '.join(name for *_, name in ports)});", f"localparam W = {width}, M = 2**W - 1;"]
    lines += [f"{way} {span}{name};" for way, span, name in ports]
    if timing := re.search(r"(\w+) is (a?)synchronous and active (high|low)", prompt):
        event = f", {'posedge' if timing[3] == 'high' else 'negedge'} {timing[1]}" * bool(timing[2])
        always = f"always @(posedge clk{event}) if ({timing[1]} == {int(timing[3] == 'high')})"
    for name, bits, clocked, words in signals:
        match, template = next((m, t) for pattern, t in CIRCUITS.items() if (m := re.match(pattern, words)))
        value = re.sub(r"\bH\b", f"{name}_seen", re.sub(r"\bS\b", name, match.expand(template)))
        span = f"[{int(bits) - 1}:0] " * (bits != "1")
        if clocked:
            lines += [f"reg {span}{name}; reg [1:0] {name}_seen;", f"{always} {name} <= 0; else {name} <= {value};"]
            lines.append(f"{always} {name}_seen <= 0; else {name}_seen <= {name}_seen * 2 + {match[1]};")
        else:
            lines.append(f"wire {span}{name}; assign {name} = {value};")
    return "\n".join([*lines, "endmodule"])
