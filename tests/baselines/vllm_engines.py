"""Real vLLM engines in the test's own process."""

from contextlib import closing, contextmanager
from unittest.mock import patch

import transformers

from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.vllm_policy import VllmPolicy, import_vllm

SMALL = {"kv_cache_memory_bytes": 1 << 26}


def quick_start():
    """vLLM looks at each kind of model in a new process, which takes far longer than the engine does to start."""
    import_vllm()
    return patch("vllm.model_executor.models.registry._run_in_subprocess", lambda inspect: inspect())


@contextmanager
def started(model, template_kwargs=None, images=False, max_context=900, **engine_args):
    chat = Chat.load(model, template_kwargs or {}, images)
    with quick_start():
        policy = VllmPolicy(chat, Sampling(5, temperature=1), None, max_context, SMALL | engine_args, colocated=True)
    with closing(policy):
        yield policy


def as_saved(model):
    """Named as in a checkpoint, which holds a tied weight once."""
    weights = {name: weight.detach() for name, weight in model.named_parameters()}
    return transformers.modeling_utils.revert_weight_conversion(model, weights)
