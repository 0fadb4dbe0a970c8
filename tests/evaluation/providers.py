"""Scripted servers that refuse and answer as the real ones do, by their source or their SDK's."""

from tests.evaluation.test_eval import perfect
from tests.rollout.model_server import completion

OPENAI_FIELDS = {"model", "messages", "tools", "seed", "temperature", "top_p", "max_tokens", "max_completion_tokens"}


def refusal(message, status=400, **details):
    return status, {"error": {"message": message, "type": "invalid_request_error", **details}}


def right_text(body):
    return perfect(body)[1]["choices"][0]["message"]["content"]


def openai_reasoning(body):
    """It names one fault at a time."""
    for name in body.keys() - OPENAI_FIELDS:
        return refusal(f"Unknown parameter: '{name}'.", param=name, code="unknown_parameter")
    if "max_tokens" in body:
        advice = "Use 'max_completion_tokens' instead."
        return refusal(f"Unsupported parameter: 'max_tokens' is not supported with this model. {advice}")
    if body.get("temperature", 1) != 1:
        advice = "Only the default (1) value is supported."
        return refusal(f"Unsupported value: 'temperature' does not support 0.0 with this model. {advice}")
    if "top_p" in body:
        return refusal("Unsupported parameter: 'top_p' is not supported with this model.", param="top_p")
    return perfect(body)


class Engine:
    """vLLM or SGLang. Its tokens are characters, and what a request leaves out comes from the checkpoint."""

    def __init__(self, owner, respond=perfect, prompt_end="<|im_start|>assistant\n", is_listed=True):
        self.owner, self.respond, self.sampled_with = owner, respond, []
        self.routes = {
            "/v1/models": lambda _: (200, {"data": [{"id": "m", "owned_by": owner if is_listed else "a router"}]}),
            "/tokenize": lambda body: (200, {"tokens": list(map(ord, body["messages"][0]["content"] + prompt_end))}),
            "/detokenize": lambda body: (
                200,
                {"prompt" if owner == "vllm" else "text": "".join(map(chr, body["tokens"]))},
            ),
        }

    def __call__(self, body):
        if self.owner == "sglang" and body.get("top_k") == 0:
            return refusal("top_k must be -1 (disable) or at least 1, got 0.")
        status, answer = self.respond(body)
        if status == 200:
            checkpoint = {"top_k": 20, "min_p": 0.1, "repetition_penalty": 1.1}
            self.sampled_with.append({name: body.get(name, value) for name, value in checkpoint.items()})
            answer["choices"][0]["stop_reason" if self.owner == "vllm" else "matched_stop"] = None
        return status, answer


def with_context(wording, context=1100, prompt=300):
    """A server whose context is too short for the default max_tokens."""

    def respond(body):
        if prompt + (reply := body.get("max_tokens", 1)) <= context:
            return perfect(body)
        sizes = {"context": context, "prompt": prompt, "reply": reply, "whole": prompt + reply}
        return refusal(wording.format(**sizes, bound=context - reply + 1))

    return respond


def thinking_aloud(cut_off):
    """A model whose template opens the reasoning. `cut_off(body)` says which replies end in it."""

    def respond(body):
        text = right_text(body)
        return completion(f"So {text}. As a check, 3", "length") if cut_off(body) else completion(f"Hmm.</think>{text}")

    return respond
