"""One-line errors for a model that cannot be loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rlvr_envs.rollout.policy import PolicyError


@contextmanager
def loading(model: str, where: str = "") -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = " ".join(str(error).split())[:400] or type(error).__name__
        cannot_be_a_hub_name = model.startswith(("/", ".")) or model.count("/") > 1
        if cannot_be_a_hub_name and not Path(model).is_dir():
            reason = "there is no such folder"
        raise PolicyError(f"cannot load the model {model!r}{where}: {reason}") from error
