"""How an episode with tools is played and paid. These settings never change which problem is drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from rlvr_envs.core.gate import Gate
from rlvr_verifiers.errors import UsageError, require_choice, whole_number

GATE_SETTINGS = tuple(field.name for field in fields(Gate))
PLAY_SETTINGS = ("tools", "max_turns", *GATE_SETTINGS)


@dataclass(frozen=True)
class Play:
    gate: Gate
    native: bool
    max_turns: int | None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Play":
        for name in settings:
            require_choice("a setting", name, PLAY_SETTINGS)
        require_choice("tools", tools := settings.get("tools", "text"), ("text", "native"))
        if (max_turns := settings.get("max_turns")) is not None and whole_number("max_turns", max_turns) < 1:
            raise UsageError("max_turns must be at least 1")
        gate = Gate(**{name: settings[name] for name in GATE_SETTINGS if name in settings})
        return cls(gate, tools == "native", max_turns)
