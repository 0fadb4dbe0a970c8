"""Sample from a vLLM engine in this process. Requests join and leave its batch token by token."""

import dataclasses
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from math import inf
from typing import Any

from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.local_policy import LocalPolicy, Request
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_envs.rollout.vllm_images import ImagePrompts, image_engine_args
from rlvr_envs.util.terminal import warn
from rlvr_verifiers.errors import UsageError

CPU_ENGINE_ARGS = {
    "dtype": "float32",  # Most processors emulate bfloat16 slowly.
    "enforce_eager": True,
    "kv_cache_memory_bytes": 1 << 30,
    "gpu_memory_utilization": 0.1,
    # Prompts are shared in whole blocks, and the default of 128 is longer than many prompts.
    "block_size": 32,
    # When it splits a prompt between steps, vLLM rewinds the request's generator, which a CPU's cannot do.
    "enable_chunked_prefill": False,
}
_TEXT_ENGINE_ARGS = {"skip_tokenizer_init": True, "language_model_only": True}
_OURS = (
    "model",
    "logprobs_mode",
    "generation_config",
    "max_model_len",
    "distributed_executor_backend",
    "mm_processor_kwargs",
    "mm_processor_cache_gb",
    "mm_device_do_normalize",
)
_FEWEST_BATCHED_TOKENS = 2048
"""Of vLLM's defaults for `max_num_batched_tokens`, which `max_num_seqs` may not exceed."""


def import_vllm() -> Any:
    # Weights can be handed over in memory only to an engine in this process.
    os.environ["VLLM_ENABLE_V1_MULTIPROCESSING"] = "0"
    os.environ.setdefault("VLLM_LOGGING_LEVEL", "ERROR")
    os.environ.setdefault("VLLM_LOGGING_STREAM", "ext://sys.stderr")
    import vllm

    return vllm


def vllm_device() -> str:
    """The kind of device that the installed build can use here, or "" if there is none."""
    import_vllm()
    from vllm.platforms import current_platform

    return str(current_platform.device_type)


def check_engine_args(engine_args: Mapping[str, Any]) -> None:
    known = {field.name for field in dataclasses.fields(import_vllm().EngineArgs)}
    for name in engine_args:
        if name in _OURS:
            raise UsageError(f"engine_args cannot set {name!r}, which is derived from other settings")
        if name not in known:
            raise UsageError(f"engine_args: this vLLM has no argument {name!r}")


class VllmPolicy(LocalPolicy):
    def __init__(
        self,
        chat: Chat,
        sampling: Sampling,
        batch_size: int | None = None,
        max_context: int | None = None,
        engine_args: Mapping[str, Any] = {},
        *,
        colocated: bool = False,
        launched: bool = False,
    ) -> None:
        """`colocated`: a trainer shares the device. `launched`: this process is one rank of several."""
        self.vllm, self.device = import_vllm(), vllm_device()
        batch_size = batch_size or 256
        arguments: dict[str, Any] = {
            "model": chat.model,
            "max_model_len": max_context or -1,  # -1: as long as the model and the memory allow.
            "logprobs_mode": "processed_logprobs",
            "generation_config": "vllm",
            # A hybrid model needs a state in the cache for each sequence, and does not start with too few.
            "max_num_seqs": min(batch_size, engine_args.get("max_num_batched_tokens") or _FEWEST_BATCHED_TOKENS),
            # A recurrent state is cached only by splitting prompts.
            "enable_prefix_caching": self.device != "cpu" or not _has_recurrent_layers(chat.model),
            "use_tqdm_on_load": False,
            **(image_engine_args(chat.vision) if chat.vision else _TEXT_ENGINE_ARGS),
            **engine_args,
        }
        if self.device == "cpu":
            arguments = CPU_ENGINE_ARGS | arguments
            self.patience = 0.05
        if colocated:
            arguments["distributed_executor_backend"] = "external_launcher" if launched else "uni"
            arguments.setdefault("enable_sleep_mode", self.device != "cpu")
        self.can_sleep = self.device == "cpu" or arguments.get("enable_sleep_mode", False)
        with loading(chat.model, " in vLLM (--engine transformers does without it)"):
            self.llm = self.vllm.LLM(**arguments)
        self.engine = self.llm.llm_engine
        self._images = ImagePrompts(chat.vision, self.engine.renderer) if chat.vision else None
        context = self.engine.model_config.max_model_len
        if not max_context and context < (full := self.engine.model_config.get_and_verify_max_len(-1)):
            warn(
                f"vLLM has memory for a context of {context:,} tokens, not the model's {full:,}, so longer episodes "
                "are truncated. Set --max-context, or raise gpu_memory_utilization or kv_cache_memory_bytes in "
                "--engine-args."
            )
        super().__init__(chat, sampling, batch_size, context)

    def describe(self) -> dict[str, Any]:
        where = {"engine": "vllm", "device": self.device, "dtype": str(self.engine.model_config.dtype)}
        return where | {"vllm_version": self.vllm.__version__} | super().describe()

    def sleep(self) -> None:
        """Give the GPU's memory back. The weights are dropped, so only `load_weights` wakes the engine."""
        if self.can_sleep and not self.engine.is_sleeping():
            self.llm.sleep(level=2)

    def load_weights(self, weights: Iterable[tuple[str, Any]]) -> None:
        """Replace every weight, by its name in a checkpoint, and leave the engine awake.

        `weights` is read once and to its end, even if loading fails, since other processes may take part in making it.
        """
        from rlvr_envs.rollout.vllm_reload import reload_weights

        remaining, config = iter(weights), self.engine.vllm_config
        asleep = self.engine.is_sleeping()
        # The cache's memory is taken last, which leaves room for the copies that loading makes.
        if asleep:
            self._wake(["weights"])
        with loading(self.chat.model, " from the trainer into vLLM (--engine transformers does without it)"):
            try:
                [missed] = self.llm.apply_model(lambda model: reload_weights(model, config, remaining))
            finally:
                deque(remaining, maxlen=0)
        if asleep:
            self._wake(["kv_cache"])
        if missed:
            more = f" and {len(missed) - 8:,} more" if len(missed) > 8 else ""
            raise PolicyError(
                f"vLLM did not get these weights of {self.chat.model!r} from the trainer: "
                f"{', '.join(missed[:8])}{more}; --engine transformers does without vLLM"
            )
        self.engine.reset_encoder_cache()
        if not self.llm.reset_prefix_cache():
            raise PolicyError("vLLM kept its prefix cache, which the new weights have made stale")

    @contextmanager
    def building_plain_models(self) -> Iterator[None]:
        """vLLM patches the transformers classes that it serves. They then need its config to be built."""
        from vllm.config import CompilationMode, set_current_vllm_config

        config = copy(self.engine.vllm_config)
        config.compilation_config = copy(config.compilation_config)
        config.compilation_config.mode = CompilationMode.NONE
        with set_current_vllm_config(config):
            yield

    def close(self) -> None:
        # Shutting down unmaps memory that sleep has already unmapped. A failure here must not hide an earlier one.
        if self.engine.is_sleeping():
            with suppress(RuntimeError):
                self._wake(None)
        self.engine.engine_core.shutdown()

    def _wake(self, parts: list[str] | None) -> None:
        import torch

        torch.cuda.empty_cache()  # What torch holds in reserve is what the engine wakes into.
        self.llm.wake_up(tags=parts)

    def _start(self, request: Request) -> None:
        context = request.context
        prompt: dict[str, Any] = {"type": "token", "prompt_token_ids": context.ids}
        banned = None
        if context.pictures and self._images and self.chat.vision:
            prompt = self._images.prompt(context.ids, context.pictures)
            banned = dict.fromkeys(self.chat.vision.placeholder_ids, -inf)
        try:
            self.engine.add_request(str(request.key), prompt, self._params(request, banned))
        except self.vllm.exceptions.VLLMValidationError as error:
            raise PolicyError(f"vLLM refused a request (--engine transformers does without it): {error}") from error

    def _params(self, request: Request, banned: dict[int, float] | None) -> Any:
        sampling = self.sampling
        return self.vllm.SamplingParams(
            max_tokens=request.room,
            temperature=sampling.temperature,
            top_p=sampling.top_p or 1e-9,  # vLLM refuses 0.
            top_k=sampling.top_k or 0,
            seed=request.seed,
            stop_token_ids=self.chat.end_ids,
            logit_bias=banned,
            logprobs=0,
            detokenize=False,
            output_kind=self.vllm.sampling_params.RequestOutputKind.FINAL_ONLY,
        )

    def _work(self) -> list[tuple[int, list[int], list[float]]]:
        replies = []
        for output in self.engine.step():
            [reply] = output.outputs
            if reply.finish_reason not in ("stop", "length"):
                raise PolicyError(f"vLLM ended a request with {reply.finish_reason!r}")
            ids = list(reply.token_ids)
            logprobs = [options[token].logprob for token, options in zip(ids, reply.logprobs, strict=True)]
            replies.append((int(output.request_id), ids, logprobs))
        return replies


def _has_recurrent_layers(model: str) -> bool:
    import transformers

    with loading(model):
        config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False).get_text_config()
    return bool({"conv", "hybrid", "linear_attention", "mamba"} & {*(getattr(config, "layer_types", None) or ())})
