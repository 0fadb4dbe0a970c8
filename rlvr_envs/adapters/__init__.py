"""One module for each RL library: `from rlvr_envs.adapters import trl`. Each loads its library on first use."""

from importlib import import_module
from types import ModuleType

__all__ = ["openrlhf", "skyrl", "slime", "trl", "verifiers", "verl"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
