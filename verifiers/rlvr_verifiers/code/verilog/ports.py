"""A module's ports, and which of them are clocks and resets."""

import re
from typing import Literal, NamedTuple

Role = Literal["output", "data", "clock", "reset_high", "reset_low"]

_PORT = re.compile(r'^\s*\.port_info \d+ /(\w+) (\d+) "(.*)";$', re.MULTILINE)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_CLOCK = re.compile(r"clk|clock", re.IGNORECASE)
_RESET = re.compile(r"reset|rst|^(?:ar|r|a?clr|clear)$", re.IGNORECASE)
_ACTIVE_LOW = re.compile(r"(?:n|_b|_l|_ni)$|^n_?(?:reset|rst)", re.IGNORECASE)


class Port(NamedTuple):
    name: str
    width: int
    role: Role


def without_comments(source: str) -> str:
    return _COMMENT.sub(" ", source)


def ports_of(module: str, source: str, compiled: str) -> list[Port]:
    """Widths come from Icarus's output, so parameters and either style of port list are no matter."""
    scope = re.search(rf'\.scope module, "{module}" "{module}".*?(?=\.scope |\Z)', compiled, re.DOTALL)
    text = without_comments(source)
    # The first edge of a list is taken for its clock, unless a name says otherwise.
    lists = [re.findall(r"(pos|neg)edge\s+(\w+)", events) for events in re.findall(r"@\s*\(([^)]*)\)", text)]
    edges = {name: edge for events in lists for edge, name in events}
    clocks = {min(events, key=lambda event: _unlike_a_clock(event[1]))[1] for events in lists if events}
    ports = []
    for direction, width, name in _PORT.findall(scope[0] if scope else ""):
        if direction == "INOUT":
            raise ValueError(f"the port {name} is inout, which the testbench cannot drive")
        role: Role = "data" if direction == "INPUT" else "output"
        if role == "data" and width == "1" and edges:
            if name in clocks or re.fullmatch(r"(?i)(?:i_)?(?:clk|clock)(?:_i)?", name):
                role = "clock"
            elif name in edges:
                role = "reset_low" if edges[name] == "neg" else "reset_high"
            elif _RESET.search(name) and not re.search(r"(?i)first|burst", name):
                role = "reset_low" if _ACTIVE_LOW.search(name) else "reset_high"
        ports.append(Port(name, int(width), role))
    if not any(port.role == "output" for port in ports):
        raise ValueError(f"the module {module} has no output")
    return ports


def _unlike_a_clock(name: str) -> tuple[bool, bool]:
    return not _CLOCK.search(name), bool(_RESET.search(name))
