"""The parts of a circuit, each in words and in Verilog.

In both, {s} is the part's signal, {x} and {y} are words, {p} and {q} are bits, {k} is a bit's position, {n} is a
number that fits a word, {w} is the width, and {t} is the top bit's position.
"""

from typing import NamedTuple


class Part(NamedTuple):
    is_word: bool
    words: str
    code: str
    """An expression for a combinational part, and for a clocked one its next value."""
    model: str
    """The same in Python, before it is cut to its width. It serves only to spot a signal that never changes."""
    is_clocked: bool = False
    history: int = 0
    """Earlier values of {p} that it keeps in {s}_past, the latest lowest."""


COMBINATIONAL = (
    Part(True, "is {x} plus {y}, wrapping around.", "{x} + {y}", "x + y"),
    Part(True, "is {x} minus the constant {n}, wrapping around.", "{x} - {w}'d{n}", "x - n"),
    Part(
        True,
        "is {x} plus {y}, or all ones if the sum does not fit.",
        "{x} > ~{y} ? ~{w}'d0 : {x} + {y}",
        "min(x + y, ones)",
    ),
    Part(True, "is the absolute difference of {x} and {y}.", "{x} > {y} ? {x} - {y} : {y} - {x}", "abs(x - y)"),
    Part(True, "is the smaller of {x} and {y}.", "{x} < {y} ? {x} : {y}", "min(x, y)"),
    Part(
        True,
        "is the mean of {x} and {y}, rounded down, with no overflow.",
        "({{1'b0, {x}}} + {y}) >> 1",
        "(x + y) // 2",
    ),
    Part(True, "has a 1 wherever {x} has a 1 or {y} has a 0.", "{x} | ~{y}", "x | ~y"),
    Part(True, "is the bitwise exclusive or of {x} and the constant {n}.", "{x} ^ {w}'d{n}", "x ^ n"),
    Part(True, "is {x} rotated towards its high end by {k}.", "{x} << {k} | {x} >> ({w} - {k})", "x << k | x >> w - k"),
    Part(True, "is the reflected binary Gray code of {x}.", "{x} ^ {x} >> 1", "x ^ x >> 1"),
    Part(
        True,
        "is {x} shifted right by {k}, with copies of its top bit shifted in.",
        "$signed({x}) >>> {k}",
        "(x ^ top) - top >> k",
    ),
    Part(True, "is {x} while {p} is 1, and {y} otherwise.", "{p} ? {x} : {y}", "x if p else y"),
    Part(
        True,
        "is the two's complement negation of {x} while {p} is 1, and {x} otherwise.",
        "{p} ? -{x} : {x}",
        "-x if p else x",
    ),
    Part(True, "is {x} with its lowest 1 cleared, if it has one.", "{x} & ({x} - 1'b1)", "x & x - 1"),
    Part(False, "tells whether {x} is greater than {y}.", "{x} > {y}", "x > y"),
    Part(False, "tells whether {x} is at least the constant {n}.", "{x} >= {w}'d{n}", "x >= n"),
    Part(
        False,
        "tells whether {x} is less than {y} when both are read as signed.",
        "$signed({x}) < $signed({y})",
        "x ^ top < y ^ top",
    ),
    Part(False, "tells whether {x} has an odd number of ones.", "^{x}", "x.bit_count()"),
    Part(False, "tells whether bit {k} of {x} equals {p}.", "{x}[{k}] == {p}", "x >> k & 1 == p"),
    Part(False, "tells whether exactly one of {p} and {q} is 1.", "{p} ^ {q}", "p ^ q"),
)

CLOCKED = (
    Part(
        True,
        "takes the value of {x} if {p} is 1, and otherwise keeps its own.",
        "{p} ? {x} : {s}",
        "x if p else s",
        True,
    ),
    Part(True, "grows by {x}, wrapping around.", "{s} + {x}", "s + x", True),
    Part(
        True,
        "counts up if {p} is 1, going from {n} back to 0, and otherwise holds.",
        "!{p} ? {s} : {s} == {w}'d{n} ? {w}'d0 : {s} + 1'b1",
        "(s + p) % (n + 1)",
        True,
    ),
    Part(
        True,
        "counts up if {p} is 1 and down otherwise, but never above {n} or below 0.",
        "{p} ? {s} + ({s} != {w}'d{n}) : {s} - ({s} != {w}'d0)",
        "min(s + 1, n) if p else max(s - 1, 0)",
        True,
    ),
    Part(True, "shifts towards its high end, with {p} entering as bit 0.", "{s} << 1 | {p}", "s << 1 | p", True),
    Part(
        True,
        "loads {x} if {p} is 1, and otherwise shifts right, with its bit 0 xor its bit {k} entering on top.",
        "{p} ? {x} : {{{s}[0] ^ {s}[{k}], {s}[{t}:1]}}",
        "x if p else s >> 1 | (s ^ s >> k) % 2 * top",
        True,
    ),
    Part(
        True,
        "becomes the larger of itself and {x} if {p} is 1, and otherwise is halved, rounding down.",
        "!{p} ? {s} >> 1 : {x} > {s} ? {x} : {s}",
        "max(s, x) if p else s >> 1",
        True,
    ),
    Part(False, "flips if {p} is 1.", "{s} ^ {p}", "s ^ p", True),
    Part(
        False,
        "becomes 0 if {p} is 1; otherwise it becomes 1 if {q} is 1, and else holds.",
        "!{p} & ({q} | {s})",
        "~p & (q | s)",
        True,
    ),
    Part(
        False,
        "becomes 1 if {p} is 1 and was 0 at the edge before, and 0 otherwise.",
        "{p} & !{s}_past",
        "p & ~past",
        True,
        1,
    ),
    Part(
        False,
        "becomes 1 if the values of {p} at the last three edges, this one last, were {bits}, and 0 otherwise.",
        "{{{s}_past, {p}}} == 3'b{bits}",
        "(2 * past + p) % 8 == int(bits, 2)",
        True,
        2,
    ),
)
