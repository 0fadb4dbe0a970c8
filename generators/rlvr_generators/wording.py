"""Small pieces of prompt text."""

from collections.abc import Iterable

from rlvr_generators.identity import derive_seed
from rlvr_generators.rng import Rng

NAMES = (
    *("Ada", "Bram", "Cleo", "Dev", "Esme", "Farid", "Gwen", "Hugo", "Ines", "Jonah", "Kira", "Luca"),
    *("Mei", "Nils", "Omar", "Priya", "Quinn", "Rosa", "Sven", "Tariq", "Uma", "Vera", "Wen", "Yusuf"),
)


def wording_rng(identity: object) -> Rng:
    """For wording that the verifier depends on, so that one id has one spec under every seed."""
    return Rng(derive_seed("wording", identity))


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def joined(items: Iterable[object], word: str = "and") -> str:
    *others, last = items
    return f"{listed(others)} {word} {last}" if others else str(last)


def numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def drawn(rows: Iterable[Iterable[object]]) -> str:
    """A grid, with spaces so that each cell tends to be one token."""
    return "\n".join(" ".join(map(str, row)) for row in rows)
