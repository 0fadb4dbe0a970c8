"""The settings of a model that runs in this process, and of one behind a server."""

from typing import Annotated, Any, Literal

import msgspec

from rlvr_envs.core.options import section

CONCURRENCY = 16
_local, _server = section("Local model"), section("Server")


class LocalOptions(msgspec.Struct, frozen=True, kw_only=True):
    engine: Annotated[Literal["auto", "vllm", "transformers"], _local("`auto`: vLLM where it can run.")] = "auto"
    engine_args: Annotated[dict[str, Any], _local("Passed to vLLM's engine.")] = {}
    batch_size: Annotated[int | None, _local("Conversations at once. Default: 256 with vLLM, else 16.", ge=1)] = None
    max_context: Annotated[int | None, _local("Tokens in a whole conversation. Default: the model's limit.", ge=2)] = (
        None
    )
    device: Annotated[str | None, _local("Default: cuda if there is one, else cpu.")] = None


class ServerOptions(msgspec.Struct, frozen=True, kw_only=True):
    base_url: Annotated[str | None, _server("An OpenAI-compatible server.", metavar="URL")] = None
    api_key_env: Annotated[str, _server("The variable that holds the API key.")] = "OPENAI_API_KEY"
    concurrency: Annotated[int | None, _server(f"Requests in flight. Default: {CONCURRENCY}.", ge=1, le=4096)] = None
    retries: Annotated[int, _server("Further tries after a passing failure.", ge=0)] = 5
    timeout: Annotated[float, _server("Seconds to wait for a reply.", ge=0.01)] = 600.0
    extra_body: Annotated[dict[str, Any], _server("Merged into each request. A null drops a field.")] = {}
    image_check: Annotated[bool, _server("Stop if an image adds no prompt tokens.")] = True
