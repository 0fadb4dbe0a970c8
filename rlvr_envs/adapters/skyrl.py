"""SkyRL: after `register()`, rows of the skyrl layout find their env."""

from typing import TYPE_CHECKING

from rlvr_envs.data.row_layouts import SKYRL_ENV
from rlvr_verifiers.loading import lazy_exports

if TYPE_CHECKING:
    from rlvr_envs.adapters.subclasses.skyrl import Env
else:
    __getattr__, __dir__ = lazy_exports(globals(), {"rlvr_envs.adapters.subclasses.skyrl": ["Env"]})

__all__ = ["Env", "register"]


def register() -> None:
    """Make our env known to SkyRL. Call this where the envs are made, which is the Ray task of your entry point."""
    from skyrl_gym.envs import registration

    if SKYRL_ENV not in registration.registry:
        registration.register(id=SKYRL_ENV, entry_point=f"{__name__}:Env")
