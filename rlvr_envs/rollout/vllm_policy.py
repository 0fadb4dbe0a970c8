"""Sample from a vLLM engine in this process. Requests join and leave its batch token by token."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any

from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.loading import loading
from rlvr_envs.rollout.local_policy import LocalPolicy, Request
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_verifiers.errors import UsageError

CPU_ENGINE_ARGS = {
    "dtype": "float32",  # Most processors emulate bfloat16 slowly.
    "enforce_eager": True,
    "kv_cache_memory_bytes": 1 << 30,
    "gpu_memory_utilization": 0.1,
    # Prompts are shared in whole blocks, and the default of 128 is longer than many prompts.
    "block_size": 32,
}
_OURS = ("model", "logprobs_mode", "generation_config", "max_model_len", "distributed_executor_backend")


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
    for name in engine_args:
        if name in _OURS:
            raise UsageError(f"engine_args cannot set {name!r}, which is derived from other settings")
        if name not in _known_arguments():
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
        arguments: dict[str, Any] = {
            "model": chat.model,
            "max_model_len": max_context or -1,  # -1: as long as the model and the memory allow.
            "logprobs_mode": "processed_logprobs",
            "generation_config": "vllm",
            "skip_tokenizer_init": True,
            "language_model_only": True,
            "enable_prefix_caching": True,
            "use_tqdm_on_load": False,
            **engine_args,
        }
        if self.device == "cpu":
            arguments = CPU_ENGINE_ARGS | arguments
            self.patience = 0.05
        if colocated:
            arguments["distributed_executor_backend"] = "external_launcher" if launched else "uni"
            arguments.setdefault("enable_sleep_mode", self.device != "cpu")
            # From vLLM 0.34, this cache would keep the trainer from the memory that sleep frees.
            if "enable_extensible_kv_cache" in _known_arguments():
                arguments.setdefault("enable_extensible_kv_cache", False)
        self.can_sleep = self.device == "cpu" or arguments.get("enable_sleep_mode", False)
        with loading(chat.model, " in vLLM (--engine transformers does without it)"):
            self.llm = self.vllm.LLM(**arguments)
        self.engine = self.llm.llm_engine
        super().__init__(chat, sampling, batch_size or 256, self.engine.model_config.max_model_len)

    def describe(self) -> dict[str, Any]:
        where = {"engine": "vllm", "device": self.device, "dtype": str(self.engine.model_config.dtype)}
        return where | {"vllm_version": self.vllm.__version__} | super().describe()

    def sleep(self) -> None:
        """Give the GPU's memory back. The weights are dropped, so only `load_weights` wakes the engine."""
        if self.can_sleep and not self.engine.is_sleeping():
            self.llm.sleep(level=2)

    def load_weights(self, weights: Iterable[tuple[str, Any]]) -> None:
        """Replace every weight, by its name in a checkpoint, and leave the engine awake."""
        asleep = self.engine.is_sleeping()
        # The cache's memory is taken last, which leaves room for the copies that loading makes.
        if asleep:
            self._wake(["weights"])
        with loading(self.chat.model, " from the trainer into vLLM (--engine transformers does without it)"):
            self.llm.collective_rpc("reload_weights", kwargs={"weights_iterator": iter(weights)})
        if asleep:
            self._wake(["kv_cache"])
        if not self.llm.reset_prefix_cache():
            raise PolicyError("vLLM kept its prefix cache, which the new weights have made stale")

    @contextmanager
    def building_plain_models(self) -> Iterator[None]:
        """vLLM patches the transformers classes that it serves. In 0.32, they then need its config to be built."""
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
        sampling = self.sampling
        params = self.vllm.SamplingParams(
            max_tokens=request.room,
            temperature=sampling.temperature,
            top_p=sampling.top_p or 1e-9,  # vLLM refuses 0.
            top_k=sampling.top_k or 0,
            seed=request.seed,
            stop_token_ids=self.chat.end_ids,
            logprobs=0,
            detokenize=False,
            output_kind=self.vllm.sampling_params.RequestOutputKind.FINAL_ONLY,
        )
        self.engine.add_request(str(request.key), {"type": "token", "prompt_token_ids": request.context.ids}, params)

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


def _known_arguments() -> set[str]:
    return {field.name for field in dataclasses.fields(import_vllm().EngineArgs)}
