"""What is done to the command line before Typer reads it."""

from collections.abc import Iterable, Sequence
from typing import Any

from rlvr_verifiers.errors import UsageError

_TAKE_MANY_WORDS = ("--against", "--hold-out")
_ONCE_ONLY = {
    *("--config", "--control", "--data", "--recipe", "--suite"),
    *("--difficulty", "--percent", "--split"),
    *("--against-column", "--answer-column", "--choices-column", "--question-column", "--text-column"),
    *("--chat-template-kwargs", "--curriculum-options", "--engine-args", "--extra-body", "--verifier-options"),
    *("--system-prompt", "--wrappers"),
}
"""Their values are inputs, lists or tables, so a second one reads as an addition. Any other overrides the first."""


def with_each_value_flagged(arguments: Sequence[str]) -> list[str]:
    """Two flags take every word up to the next flag, as a shell pattern gives them. Typer has no such option."""
    flagged: list[str] = []
    for word in arguments:
        is_another_value = len(flagged) > 1 and flagged[-2] in _TAKE_MANY_WORDS and not word.startswith("-")
        flagged += [flagged[-2], word] if is_another_value else [word]
    return flagged


def refuse_lost_values(arguments: Sequence[str], parameters: Iterable[Any]) -> None:
    """Typer keeps only the last value of a flag that is not repeatable. `parameters` are the command's."""
    taking_values = {name: each for each in parameters if not getattr(each, "is_flag", True) for name in each.opts}
    seen: dict[str, str] = {}
    words = iter(arguments)
    for word in words:
        if word == "--":
            return
        name, equals, value = word.partition("=") if word.startswith("--") else (word[:2], word[2:], word[2:])
        if (parameter := taking_values.get(name)) is None:
            continue
        value = value if equals else next(words, "")
        for flag in () if parameter.multiple else _ONCE_ONLY.intersection(parameter.opts):
            if (first := seen.setdefault(flag, value)) != value:
                raise UsageError(f"{flag} takes one value, but got {first!r:.60} and {value!r:.60}; give it once")
