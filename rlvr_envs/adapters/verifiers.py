"""Prime Intellect's verifiers: a taskset and a multi-turn env, under the id rlvr-envs."""

from importlib import import_module
from typing import TYPE_CHECKING

from rlvr_verifiers.loading import lazy_exports

_CLASSES = "rlvr_envs.adapters.subclasses.verifiers"
__all__ = ["RlvrEnv", "RlvrTaskset", "RlvrTasksetConfig", "register"]
if TYPE_CHECKING:
    from rlvr_envs.adapters.subclasses.verifiers import RlvrEnv, RlvrTaskset, RlvrTasksetConfig
else:
    __getattr__, __dir__ = lazy_exports(globals(), {_CLASSES: __all__[:-1]})


def register() -> None:
    """Make our taskset known to the library, which is needed only if you imported `rlvr_envs` before it.

    The library takes a taskset's id for the name of a top-level package, and looks through its `__all__`.
    """
    package, classes = import_module("rlvr_envs"), import_module(_CLASSES)
    for name in ("RlvrEnv", "RlvrTaskset"):
        if name not in package.__all__:
            setattr(package, name, getattr(classes, name))
            package.__all__.append(name)
