"""The inputs of a simulation. Data never changes at the same moment as a clock, so nothing races."""

import random
import re
from collections.abc import Iterator, Sequence

from rlvr_verifiers.code.verilog.ports import Port, without_comments

RUNS = 12
"""Stretches of the simulation, each with its own odds for every input."""
_EXHAUSTIVE_BITS = 11
_LITERAL = re.compile(r"(?:'[sS]?([bodhBODH])\s*([0-9a-fA-F_]{1,300})|\b(\d{1,18})\b(?!'))")
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}

Step = tuple[int, ...]
"""A value for each input."""


class Stimulus:
    def __init__(self, inputs: Sequence[Port], reference: str, cycles: int) -> None:
        self._inputs, self._random = inputs, random.Random(0).random
        self._constants = sorted(set(_literals(without_comments(reference)))) or [0]
        self._values = [0] * len(inputs)
        self._clocks = [place for place, port in enumerate(inputs) if port.role == "clock"]
        self.warm_up: list[Step] = list(self._reset()) if self._clocks else []
        """Its outputs are not compared."""
        self.runs = self._clocked(cycles) if self._clocks else self._combinational(2 * cycles)

    def _combinational(self, count: int) -> list[list[Step]]:
        bits = sum(port.width for port in self._inputs)
        if bits <= _EXHAUSTIVE_BITS:
            # Several times over and shuffled, so that a latch shows.
            numbers = [*range(1 << bits)] * max(1, 256 >> bits)
            steps = [self._split(number) for number in sorted(numbers, key=lambda _: self._random())]
            return [steps[run * len(steps) // RUNS : (run + 1) * len(steps) // RUNS] for run in range(RUNS)]
        return [[self._change(odds) for _ in range(count // RUNS + 1)] for odds in map(self._odds, range(RUNS))]

    def _clocked(self, cycles: int) -> list[list[Step]]:
        runs = []
        for run in range(RUNS):
            odds, steps = self._odds(run), list(self._reset()) if run else []
            # Long runs without a reset let counters wrap. Short ones meet the states that follow a reset.
            length, reset_odds = (cycles * 3 // 10, 0.0) if run < 2 else (cycles // 25 + 1, (0.0, 0.02, 0.1)[run % 3])
            for _ in range(2 * length):
                steps += [self._change(odds, reset_odds), self._tick()]
            runs.append(steps)
        return runs

    def soak(self, cycles: int) -> list[Step]:
        """After a reset, only the clock moves, with every enable on. Slow counters need it."""
        if not (cycles and self._clocks):
            return []
        odds = [0.0 if re.search("load|clear", port.name) else 1.0 for port in self._inputs]
        return [*self._reset(), self._change(odds), *[self._set_clocks(1), self._set_clocks(0)] * cycles]

    def _reset(self) -> Iterator[Step]:
        for _ in range(2):
            yield self._change([0.5] * len(self._inputs), 1.0)
            yield self._set_clocks(1)
            yield self._set_clocks(0)

    def _odds(self, run: int) -> list[float]:
        """Of a 1, for each input."""
        if run == 0:
            return [0.5] * len(self._inputs)
        if run == 1:
            return [0.02 if re.search("load|clear", port.name) else 0.95 for port in self._inputs]
        return [(0.05, 0.25, 0.5, 0.5, 0.75, 0.95)[self._below(6)] for _ in self._inputs]

    def _tick(self) -> Step:
        place = self._clocks[self._below(len(self._clocks))]
        self._values[place] ^= 1
        return tuple(self._values)

    def _set_clocks(self, level: int) -> Step:
        for place in self._clocks:
            self._values[place] = level
        return tuple(self._values)

    def _change(self, odds: Sequence[float], reset_odds: float = 0.0) -> Step:
        for place, port in enumerate(self._inputs):
            if port.role == "data":
                self._values[place] = self._value(place, port.width, odds[place]) % (1 << port.width)
            elif port.role != "clock":
                self._values[place] = int((self._random() < reset_odds) == (port.role == "reset_high"))
        return tuple(self._values)

    def _value(self, place: int, width: int, odds: float) -> int:
        if width == 1:
            return int(self._random() < odds)
        match self._below(12):
            case 0:
                return (0, -1, 1 << self._below(width), 1 << width - 1)[self._below(4)]
            case 1 | 2:  # Comparisons are decided at and beside these.
                return self._constants[self._below(len(self._constants))] + (0, 0, 1, -1)[self._below(4)]
            case 3:
                return self._values[self._below(len(self._values))] + (0, 0, 1, -1)[self._below(4)]
            case 4:
                return self._values[place]
            case 5 | 6 | 7:
                return sum((self._random() < odds) << bit for bit in range(width))
        return sum(self._below(1 << 32) << bit for bit in range(0, width, 32))

    def _split(self, number: int) -> Step:
        values = []
        for port in self._inputs:
            number, value = divmod(number, 1 << port.width)
            values.append(value)
        return tuple(values)

    def _below(self, limit: int) -> int:
        return int(self._random() * limit)


def _literals(source: str) -> Iterator[int]:
    for base, digits, decimal in _LITERAL.findall(source):
        try:
            yield int(digits.replace("_", ""), _BASES[base.lower()]) if base else int(decimal)
        except ValueError:
            continue
