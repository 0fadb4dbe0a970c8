"""The settings of an evaluation, beside those that choose its problems and reach its model."""

from typing import Annotated, Any, Literal

import msgspec

from rlvr_envs.core.options import section
from rlvr_envs.rollout.policy import Sampling

_problems, _episodes, _sampling, _output = map(section, ("Problems", "Episodes", "Sampling", "Output"))


class EvalOptions(msgspec.Struct, frozen=True, kw_only=True):
    suite: Annotated[str | None, _problems("Play a frozen set of test problems: quick or full.")] = None

    samples: Annotated[int, _episodes("Episodes for each problem.", ge=1)] = 1
    system_prompt: Annotated[str | None, _episodes("A system message for every episode.")] = None
    tools: Annotated[
        Literal["native", "text"] | None,
        _episodes("Whether the chat template or the prompt shows the tools. Default: native on a server."),
    ] = None
    wrappers: Annotated[
        dict[str, dict[str, Any] | None], _episodes('Wrappers by name, with their settings: {"python": {}}.')
    ] = {}


class OutputOptions(msgspec.Struct, frozen=True, kw_only=True):
    out: Annotated[str | None, _output("A folder. Default: a new one in runs/.", path=True, metavar="DIR")] = None
    resume: Annotated[bool, _output("Go on with the run in --out, if there is one.")] = False
    overwrite: Annotated[bool, _output("Replace existing output.")] = False


class SamplingOptions(msgspec.Struct, frozen=True, kw_only=True):
    max_tokens: Annotated[int, _sampling("Tokens in each reply.", ge=1)] = 1024
    temperature: Annotated[float | None, _sampling("Default: 0 for one sample, else 1.", ge=0)] = None
    top_p: Annotated[float, _sampling("Nucleus sampling.", ge=0, le=1)] = 1.0
    top_k: Annotated[int | None, _sampling("Default: no limit.", ge=1)] = None
    chat_template_kwargs: Annotated[dict[str, Any], _sampling("Passed to the chat template.")] = {}

    def resolved(self, samples: int, seed: int) -> Sampling:
        temperature = float(samples > 1) if self.temperature is None else self.temperature
        return Sampling(self.max_tokens, temperature, self.top_p, self.top_k, seed, self.chat_template_kwargs)
