"""What the checks work with: a model of random weights, made-up episodes, and learners."""

import random
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import tokenizers
import torch
import transformers

from rlvr_baselines.actor import Actor
from rlvr_baselines.batch import Batch
from rlvr_baselines.config import Config
from rlvr_baselines.config_files import resolve
from rlvr_baselines.learner import Learner
from rlvr_baselines.planning.hardware import planned
from rlvr_baselines.planning.shape import read_shape
from rlvr_baselines.ranks import Ranks
from rlvr_baselines.sampler import sampling_of
from rlvr_baselines.tally import Tally
from rlvr_envs.rollout.loop import Trajectory
from rlvr_envs.rollout.policy import Reply, Tokens

CHARACTERS = ["<end>", "<unknown>", *string.printable]


class Finding(NamedTuple):
    passed: bool | None
    """None if the check gives no verdict here."""
    words: str


@dataclass(frozen=True)
class Size:
    layers: int
    width: int
    feed_forward_width: int
    heads: int
    key_heads: int
    vocabulary: int
    prompt_tokens: int = 0
    reply_tokens: tuple[int, ...] = ()


REAL = Size(28, 1536, 8960, 12, 2, 151936, prompt_tokens=256, reply_tokens=(2048, 8192, 16384))
"""The shape of Qwen2.5-1.5B."""
SMALL = Size(3, 64, 192, 2, 1, 1024, prompt_tokens=16, reply_tokens=(32, 64, 128))
TINY = Size(2, 64, 64, 2, 1, len(CHARACTERS))


def save_random_model(path: Path, size: Size, device: Any, **settings: Any) -> str:
    config = transformers.Qwen2Config(
        vocab_size=size.vocabulary,
        hidden_size=size.width,
        intermediate_size=size.feed_forward_width,
        num_hidden_layers=size.layers,
        num_attention_heads=size.heads,
        num_key_value_heads=size.key_heads,
        max_position_embeddings=32768,
        tie_word_embeddings=size is not TINY,
        eos_token_id=0,
        **settings,
    )
    torch.manual_seed(0)
    with device:
        transformers.AutoModelForCausalLM.from_config(config).bfloat16().save_pretrained(path)
    vocabulary = {character: index for index, character in enumerate(CHARACTERS)}
    core = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="<unknown>"))
    transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>").save_pretrained(path)
    return str(path)


class Bench:
    def __init__(self, folder: Path, size: Size) -> None:
        self.folder, self.size, self.ranks = folder, size, Ranks()
        self.device = self.ranks.device
        self.model = save_random_model(folder / "model", size, self.device)
        self.shape = read_shape(self.model)

    def settings(self, reply_tokens: int, **settings: Any) -> Config:
        """Made-up replies have no sampler to correct for."""
        lengths = {"max_tokens": reply_tokens, "max_context": self.size.prompt_tokens + reply_tokens}
        usual = {"model": self.model, "env": "arithmetic", "precision": "bf16", "sampler_correction": "none"}
        return resolve(usual | lengths, settings)

    def learner(self, reply_tokens: int, **settings: Any) -> Learner:
        """With the settings that the memory plan chooses for this GPU."""
        config, _ = planned(self.settings(reply_tokens, **settings), self.shape, "transformers", self.ranks)
        return Learner(config, Actor(config, sampling_of(config), self.ranks), self.ranks, Tally(self.ranks))

    def batch(self, lengths: list[int]) -> Batch:
        """One group of random replies with these lengths, of which every other one is right."""
        rng, ids = random.Random(0), range(2, SMALL.vocabulary)
        prompt, group = rng.choices(ids, k=self.size.prompt_tokens), []
        no_problem: Any = None
        for index, length in enumerate(lengths):
            reply = Reply("", tokens=Tokens(prompt, rng.choices(ids, k=length), [0.0] * length, ""))
            reward = float(index % 2)
            group.append(Trajectory(index, no_problem, index, replies=[reply], rewards=[reward], reward=reward))
        return Batch([group], self.device)
