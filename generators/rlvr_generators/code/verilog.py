"""A circuit from its description."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

from rlvr_generators.code.circuits import CLOCKED, COMBINATIONAL, Part
from rlvr_generators.code.own_code import function_of
from rlvr_generators.knobs import knob
from rlvr_generators.rng import Rng
from rlvr_generators.task import CodeTask, Draft
from rlvr_generators.wording import numbered
from rlvr_verifiers.code.verilog import verifier


class _Signal(NamedTuple):
    name: str
    part: Part
    fields: dict[str, Any]

    @property
    def sources(self) -> list[str]:
        return [self.fields[role] for role in "xypq" if f"{{{role}}}" in self.part.code]


class _Reset(NamedTuple):
    port: str
    words: str
    event: str
    condition: str


_TRIAL_CYCLES = 60
_RESETS = (
    _Reset("reset", "synchronous and active high", "", "reset"),
    _Reset("reset", "asynchronous and active high", " or posedge reset", "reset"),
    _Reset("reset_n", "synchronous and active low", "", "!reset_n"),
    _Reset("reset_n", "asynchronous and active low", " or negedge reset_n", "!reset_n"),
)


@dataclass(frozen=True)
class Verilog(CodeTask):
    """Write a Verilog module from its description. It is simulated against a reference."""

    measure_name = "signals to define, counting registers twice"
    partial_credit = "the share of outputs that are right, over twelve stretches of the simulation"

    parts: int = knob("signals to define", low=1, high=24)
    registers: int = knob("how many of them are clocked", low=0, high=24)

    @classmethod
    def at_level(cls, level: int) -> Self:
        return cls(parts=2 + level, registers=level // 2 + (level > 4))

    @property
    def toolchain(self) -> str:
        return "icarus"

    def implied_knobs(self, given: Any) -> dict[str, Any]:
        return {
            "registers": min(self.registers, given.get("parts", self.parts)),
            "parts": max(self.parts, given.get("registers", 0)),
        }

    def validate(self) -> None:
        if self.registers > self.parts:
            raise ValueError("there cannot be more registers than parts")

    def generate(self, rng: Rng) -> Draft:
        width = rng.between(3, 8)
        signals = next(found for _ in self.attempts() if _all_vary(found := self._signals(rng, width), width))
        reset = rng.choice(_RESETS) if self.registers else None
        used = {name for net in signals for name in net.sources}
        inputs = {"clk": 1, reset.port: 1} if reset else {}
        inputs |= {name: width if name in "abc" else 1 for name in "abcuv" if name in used}
        # Every third signal is shown too, or a fault early in a long chain would rarely reach an output.
        shown = [net for at, net in enumerate(signals) if net.name not in used or at % 3 == 2]
        outputs = {net.name: width if net.part.is_word else 1 for net in shown}
        ports = [("input", *port) for port in inputs.items()] + [("output", *port) for port in outputs.items()]
        module = _module(ports, signals, width, reset)
        return Draft(
            question=_description(ports, signals, width, reset),
            identity=module,
            answer=module,
            verifier=verifier.Verilog(module, cycles=400, soak=0, seconds=5),
            measure=self.parts + self.registers,
        )

    def _signals(self, rng: Rng, width: int) -> list[_Signal]:
        words, bits, signals = list("abc"), list("uv"), list[_Signal]()
        for clocked in rng.shuffled([True] * self.registers + [False] * (self.parts - self.registers)):
            # Each part reads the one before it. A part that would undo or repeat that one is left out.
            role = "" if not signals else "{x}" if signals[-1].part.is_word else "{p}"
            menu = [part for part in (CLOCKED if clocked else COMBINATIONAL) if role in part.code]
            part = rng.choice([part for part in menu if not signals or part != signals[-1].part])
            x, p = (names[-1] if len(names) > start else names[0] for names, start in ((words, 3), (bits, 2)))
            name = f"s{len(signals) + 1}"
            fields = {"s": name, "x": x, "p": p, "w": width, "t": width - 1, "bits": f"{rng.between(1, 6):03b}"}
            fields |= {
                "y": rng.choice([word for word in "abc" if word != x]),
                "q": rng.choice([b for b in "uv" if b != p]),
            }
            fields |= {
                "k": rng.between(1, width - 1),
                "n": rng.between(2, min((1 << width) - 2, 12 if clocked else 200)),
            }
            signals.append(_Signal(name, part, fields))
            (words if part.is_word else bits).append(name)
        return signals


def _all_vary(signals: list[_Signal], width: int) -> bool:
    """A part can undo another, as in "is the smaller of a and b greater than a"."""
    rng, ones = Rng(0), (1 << width) - 1
    values = {net.name: 0 for net in signals}
    pasts, changes = dict(values), dict(values)

    def next_value(net: _Signal) -> int:
        fields = net.fields
        operands = (*(values.get(fields[role], 0) for role in "sxypq"), pasts[net.name])
        value = _model(net.part.model)(*operands, fields["k"], fields["n"], fields["bits"], width, ones, ones // 2 + 1)
        pasts[net.name] = (2 * pasts[net.name] + values[fields["p"]]) % 4
        changes[net.name] += (value := int(value) & (ones if net.part.is_word else 1)) != values[net.name]
        return value

    for _ in range(_TRIAL_CYCLES):
        values |= {name: rng.below(ones + 1 if name in "abc" else 2) for name in "abcuv"}
        for net in signals:
            if not net.part.is_clocked:
                values[net.name] = next_value(net)
        values |= {net.name: next_value(net) for net in signals if net.part.is_clocked}
    return min(changes.values()) >= 4


@cache
def _model(expression: str) -> Callable[..., int]:
    return function_of(f"f = lambda s, x, y, p, q, past, k, n, bits, w, ones, top: {expression}")


def _description(ports: list[tuple[str, str, int]], signals: list[_Signal], width: int, reset: _Reset | None) -> str:
    listed = "\n".join(f"- {direction} {_range(bits)}{name}" for direction, name, bits in ports)
    sentences = (
        f"{net.name} ({f'{width} bits' if net.part.is_word else '1 bit'}) "
        + "is a register. At each edge it " * net.part.is_clocked
        + net.part.words.format(**net.fields)
        for net in signals
    )
    timing = reset and (
        f"\n\nRegisters change at the rising edge of clk, from the values just before it. {reset.port} is {reset.words}"
        ". It sets every register to 0, and also every remembered value from earlier edges. All other signals are "
        "combinational."
    )
    return (
        f"Write a Verilog module named TopModule with these ports:\n\n{listed}\n\nIt has these signals. Numbers are "
        f"unsigned unless said otherwise, and bit 0 is the lowest.\n\n{numbered(sentences)}{timing or ''}"
    )


def _module(ports: list[tuple[str, str, int]], signals: list[_Signal], width: int, reset: _Reset | None) -> str:
    kinds = {net.name: "reg" if net.part.is_clocked else "wire" for net in signals}
    header = ",\n".join(f"  {way} {kinds.get(name, 'wire')} {_range(bits)}{name}" for way, name, bits in ports)
    lines, updates = [], {}
    for name, part, fields in signals:
        if name not in (port[1] for port in ports):
            lines.append(f"{kinds[name]} {_range(width if part.is_word else 1)}{name};")
        if part.is_clocked:
            updates[name] = part.code.format(**fields)
        else:
            lines.append(f"assign {name} = {part.code.format(**fields)};")
        if part.history:
            lines.append(f"reg {_range(part.history)}{name}_past;")
            updates[f"{name}_past"] = f"{{{name}_past[0], {fields['p']}}}" if part.history > 1 else fields["p"]
    if reset:
        lines += [f"always @(posedge clk{reset.event})", f"  if ({reset.condition}) begin"]
        lines += [*(f"    {name} <= 0;" for name in updates), "  end else begin"]
        lines += [*(f"    {name} <= {value};" for name, value in updates.items()), "  end"]
    return "\n".join([f"module TopModule (\n{header}\n);", *(f"  {line}" for line in lines), "endmodule"])


def _range(width: int) -> str:
    return f"[{width - 1}:0] " * (width > 1)
