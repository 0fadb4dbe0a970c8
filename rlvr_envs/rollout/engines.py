"""Choose the engine that runs a local model."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from typing import Any

from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.local_policy import LocalPolicy
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_envs.rollout.vllm_policy import VllmPolicy, check_engine_args, vllm_device
from rlvr_envs.util.extras import require_extra
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import require_choice


def choose_engine(wanted: str, device: str | None, engine_args: Mapping[str, Any]) -> tuple[str, str]:
    """The engine's name, and a line for the log."""
    require_choice("engine", wanted, ("auto", "vllm", "transformers"))
    require_extra("train", "this", "torch", "transformers")
    if wanted == "transformers":
        return wanted, "Sampling with transformers."
    if wanted == "vllm":
        require_extra("vllm", "this")
    if not (obstacle := _obstacle_to_vllm(device)):
        check_engine_args(engine_args)
        return "vllm", "Sampling with vLLM."
    if wanted == "vllm":
        raise PolicyError(obstacle)
    return "transformers", f"Sampling with transformers, because {obstacle}."


def local_policy(
    model: str,
    sampling: Sampling,
    options: LocalOptions,
    tell: Callable[[str], None] = warn,
    chat_class: type[Chat] = Chat,
    images: bool = False,
) -> LocalPolicy:
    """`tell` is told which engine has loaded the model."""
    engine, reason = choose_engine(options.engine, options.device, options.engine_args)
    chat = chat_class.load(model, sampling.chat_template_kwargs, images)
    max_context = chat.limit(options.max_context)
    policy: LocalPolicy
    if engine == "vllm":
        policy = VllmPolicy(chat, sampling, options.batch_size, max_context, options.engine_args)
    else:
        import torch

        from rlvr_envs.rollout.transformers_policy import TransformersPolicy, load_model

        device = options.device or ("cuda" if torch.cuda.is_available() else "cpu")
        weights = load_model(model, device, torch.float32 if device == "cpu" else "auto", images)
        policy = TransformersPolicy(weights, chat, sampling, options.batch_size, max_context)
    tell(reason)
    return policy


def _obstacle_to_vllm(device: str | None) -> str | None:
    if find_spec("vllm") is None:
        return "vLLM is not installed"
    try:
        own = vllm_device()
    except Exception as error:
        return f"vLLM cannot be imported ({type(error).__name__}: {error})"
    if not own:
        return "the installed vLLM finds no device that it was built for"
    return f"the installed vLLM runs on {own}, not {device}" if device not in (None, own, f"{own}:0") else None
