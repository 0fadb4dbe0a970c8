"""How each language is compiled and run. Specs hold only a language's name, never a command."""

import os
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec

from rlvr_verifiers.errors import UsageError

WARM_PYTHON = "{python}"
_OTHER_TOOLCHAINS = ("icarus", "sqlite")

Words = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


class Language(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    source: Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*$")]
    run: Words
    compile: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    title: str = ""
    install: str = ""
    locate: tuple[str, ...] = ()
    readable: tuple[str, ...] = ()
    sample: str = ""
    processes: Annotated[int, msgspec.Meta(ge=1, le=4096)] = 32
    extra_memory_mb: Annotated[int, msgspec.Meta(ge=0, le=1 << 20)] = 0


def languages() -> dict[str, Language]:
    """Ours, and those of the files that RLVR_LANGUAGES names."""
    found = _read(Path(__file__).with_name("languages.toml"))
    for name in filter(None, os.environ.get("RLVR_LANGUAGES", "").split(os.pathsep)):
        found = found | _read(Path(name).expanduser().absolute())
    return found


def language_named(name: str) -> Language:
    if name not in (known := languages()):
        raise UsageError(
            f"language must be one of {', '.join(known)}, not {name!r}; RLVR_LANGUAGES may name a TOML file of others"
        )
    return known[name]


@lru_cache
def _read(path: Path) -> dict[str, Language]:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        entries = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read the languages in {path}: {error}") from None
    found = {}
    for name, entry in entries.items():
        try:
            if name in _OTHER_TOOLCHAINS:
                raise UsageError(f"{path}: the name {name!r} is taken")
            found[name] = msgspec.convert(entry, Language)
        except msgspec.ValidationError as error:
            raise UsageError(f"{path}, language {name!r}: {error}") from None
    return found
