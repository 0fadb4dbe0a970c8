"""The optional dependencies, and the error for a missing one."""

from importlib.util import find_spec

from rlvr_verifiers.errors import RlvrError

EXTRAS = {
    "data": ("datasets", "pyarrow"),
    "paraphrase": ("sentence_transformers",),
    "ray": ("ray",),
    "serve": ("fastapi", "uvicorn", "websockets"),
    "swe": ("pytest",),
    "train": ("accelerate", "matplotlib", "peft", "torch", "transformers"),
    "vision": ("PIL",),
    "vllm": ("vllm",),
}


def install_advice(extra: str) -> str:
    return f"run `pip install '.[{extra}]'` in the rlvr-envs checkout"


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """`modules` defaults to all that the extra brings."""
    if missing := [module for module in modules or EXTRAS[extra] if not find_spec(module)]:
        raise RlvrError(f"{purpose} needs {', '.join(missing)}: {install_advice(extra)}")
