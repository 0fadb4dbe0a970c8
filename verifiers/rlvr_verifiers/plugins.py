"""Find outside tasks, verifier kinds and reply formats, from `RLVR_PLUGINS` and from entry points."""

import os
import re
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from rlvr_verifiers.errors import PluginError

ENTRY_POINT_GROUP = "rlvr_envs.plugins"
ENV_ID = re.compile(r"(?:[\w-]+/)?[\w.-]+-v\d+")


def listed_modules() -> list[str]:
    return os.environ.get("RLVR_PLUGINS", "").replace(",", " ").split()


@cache
def entry_points() -> dict[str, str]:
    """The `module` or `module:name` behind each entry point's name."""
    from importlib import metadata

    return {point.name: point.value for point in metadata.entry_points(group=ENTRY_POINT_GROUP)}


def import_plugin(target: str) -> None:
    module = target.partition(":")[0].strip()
    try:
        # Console scripts leave the working folder off the path, and a first task usually lives there.
        if module not in sys.modules and find_spec(module.partition(".")[0]) is None:
            sys.path.append(str(Path.cwd()))
        import_module(module)
    except Exception as error:
        raise PluginError(f"cannot import the plugin {module!r}: {type(error).__name__}: {error}") from error


def import_general_plugins() -> None:
    """An entry point that is named after an env waits until that env is asked for."""
    general = (target for name, target in entry_points().items() if not ENV_ID.fullmatch(name))
    for target in [*listed_modules(), *general]:
        import_plugin(target)


def import_all_plugins() -> None:
    for target in [*listed_modules(), *entry_points().values()]:
        import_plugin(target)
