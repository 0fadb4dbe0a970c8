"""The judgement calls that users differ on."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Options:
    rounding: int | None = 4
    """Significant digits with which a decimal may stand for a value that never ends. None: it never may."""
    ordered: bool = False
    """Whether a bare list must keep the gold's order."""
    units: Literal["optional", "required"] = "optional"
    """Whether the gold's unit, degree sign or base may be left out."""
    percent: Literal["lenient", "strict"] = "lenient"
    """Whether 25% also matches 25. It always matches 0.25."""
    log_base: Literal["10", "e"] = "10"
    """Of a log that names none."""
    unevaluated: bool = True
    """Whether 5 + 3 may stand for a gold that is a plain number."""
