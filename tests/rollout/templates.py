"""The chat templates that TRL ships, and what a model would write under each."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from os.path import commonprefix
from pathlib import Path

import jinja2
import tokenizers
import transformers

from rlvr_envs.rollout.chat import Chat

FOLDER = Path(find_spec("trl").origin).parent / "chat_templates"
NAMES = sorted(path.stem for path in FOLDER.glob("*.jinja"))
THINKING = {"enable_thinking": True, "thinking": True}
QUESTION = {"role": "user", "content": "QUESTION"}
END = 256


@cache
def byte_tokenizer():
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    core = tokenizers.Tokenizer(tokenizers.models.BPE({byte: at for at, byte in enumerate(alphabet)}, []))
    core.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    return transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="</s>", bos_token="<s>")


@dataclass
class Template:
    name: str

    def __post_init__(self):
        self.source = (FOLDER / f"{self.name}.jinja").read_text()
        # The templates of some vision models take a message only in parts.
        self.in_parts = self.name.startswith(("idefics", "llava", "smolvlm")) and "smolvlm_v2" not in self.name

    def chat(self, **settings):
        tokenizer = byte_tokenizer()
        tokenizer.chat_template = self.source
        return Chat(self.name, tokenizer, [END], None, THINKING | settings)

    def render(self, messages, tools=None, prompt=False, settings=THINKING):
        if self.in_parts:
            messages = [each | {"content": [{"type": "text", "text": each["content"]}]} for each in messages]
        return byte_tokenizer().apply_chat_template(
            messages, tools, chat_template=self.source, tokenize=False, add_generation_prompt=prompt, **settings
        )

    def written(self, content, reasoning=None, calls=(), tools=None):
        """The prompt, and what follows it in the rendered turn. None if the template cannot show such a turn."""
        prompt = self.render([QUESTION], tools, prompt=True)
        thought = {} if reasoning is None else dict.fromkeys(("reasoning_content", "reasoning", "thinking"), reasoning)
        for convert in (dict, json.dumps):
            listed = [
                {"id": f"call0000{at}", "type": "function", "function": {"name": name, "arguments": convert(arguments)}}
                for at, (name, arguments) in enumerate(calls)
            ]
            message = {"role": "assistant", "content": content} | thought | ({"tool_calls": listed} if calls else {})
            try:
                whole = self.render([QUESTION, message], tools)
            except (jinja2.TemplateError, TypeError):
                continue
            # Some templates show a finished turn without the mark that the prompt opens, or with another system text.
            after, opening = whole.rpartition("QUESTION")[2], prompt.rpartition("QUESTION")[2]
            shared = commonprefix([after, opening])  # noqa: RUF071
            shared = shared if shared == opening else shared.removesuffix("<")
            # One writes the next turn's header whether or not it is asked to.
            return prompt, after[len(shared) :].removesuffix(opening.partition(">")[2] or "\0")
        return None
