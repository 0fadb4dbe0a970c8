"""What a world offers for the `sft` layout: a player that goes by what the transcript has shown."""

from collections.abc import Generator
from typing import Any

from rlvr_verifiers.errors import UsageError

GamePlayer = Generator[tuple[str, str], str, None]
"""It yields its reasoning and an unmarked action, and is sent the observation."""
ToolPlayer = Generator[tuple[str, str, dict[str, Any]], str, None]
"""It yields its reasoning, a tool's name and the arguments, and is sent the call's result."""


class NoDemonstration(UsageError):
    """Any row for this problem would teach a model to skip the work. The message is the reason, as a clause."""
