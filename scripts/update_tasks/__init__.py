"""Bring everything that is made from the built-in tasks up to date: `python -m scripts.update_tasks`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "python -m scripts.update_tasks"


class Refusal(Exception):
    """Something that the command must not or cannot do. The message says what to change."""


def short_name(env_id: str) -> str:
    return env_id.removeprefix("rlvr/").rpartition("-v")[0]


def write(files: dict[Path, str]) -> None:
    for path, text in files.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8", newline="\n")
            print(f"Wrote {path}.")
