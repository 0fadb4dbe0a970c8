"""A chat template that the user passes in `chat_template_kwargs`."""

import json

import pytest
import tokenizers

from rlvr_baselines import train
from rlvr_envs.rollout.chat import Chat
from tests.tiny_model import CHATML, VOCABULARY, save_tiny_model, tiny_tokenizer

MESSAGES = [{"role": "user", "content": "Hi"}]
PROMPT = "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"
BEGIN = VOCABULARY["<|endoftext|>"]


@pytest.fixture(scope="module")
def base_model(tmp_path_factory):
    """It has no template, and its tokenizer begins a plain text with a special token."""
    path, tokenizer = save_tiny_model(tmp_path_factory.mktemp("base"), None), tiny_tokenizer(None)
    tokenizer.backend_tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        "<|endoftext|> $A", special_tokens=[("<|endoftext|>", BEGIN)]
    )
    tokenizer.save_pretrained(path)
    return path


def test_it_is_used_and_alone_decides_on_special_tokens(base_model):
    plain, given = (Chat.load(base_model, each).context(MESSAGES) for each in ({}, {"chat_template": CHATML}))
    assert plain.text == "Hi\n\n" and plain.ids[0] == BEGIN
    assert given.text == PROMPT and BEGIN not in given.ids


def test_it_shows_tools(base_model):
    chat = Chat.load(base_model, {"chat_template": "{{ tools[0].function.name }}" + CHATML})
    assert chat.context(MESSAGES, tools=[{"type": "function", "function": {"name": "add"}}]).text == "add" + PROMPT


def test_one_of_the_models_own_templates_is_chosen_by_name(tmp_path):
    path = save_tiny_model(tmp_path, {"default": CHATML, "loud": "!" + CHATML})
    chat = Chat.load(path, {"chat_template": "loud"})
    chat.save(tmp_path)
    assert chat.context(MESSAGES).text == Chat.load(path, {}).context(MESSAGES).text == "!" + PROMPT


def test_a_trained_model_keeps_it(base_model, rlvr):
    given = {"chat_template": CHATML}
    small = {"steps": 1, "problems_per_step": 1, "group_size": 2, "max_tokens": 1, "eval_every": 0}
    train(out="run", env="Arithmetic", model=base_model, engine="transformers", chat_template_kwargs=given, **small)
    assert Chat.load("run/final", {}).context(MESSAGES) == Chat.load(base_model, given).context(MESSAGES)
    play = ("eval", "arithmetic", "-m", base_model, "-n", 1, "--max-tokens", 1, "--engine", "transformers", "--json")
    assert json.loads(rlvr(*play, "--chat-template-kwargs", json.dumps(given)).stdout)["settings"]["chat_template"]
