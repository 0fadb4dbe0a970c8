"""Evaluation and training with tiny vision-language models. Nothing is downloaded."""

import json

import pytest
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file

from rlvr_baselines import train
from rlvr_baselines.batch import Batch
from rlvr_baselines.network import Network
from rlvr_baselines.packing import micro_batches
from rlvr_envs import RlvrError, generate, save_problems
from rlvr_envs.core.images import pixels_of
from rlvr_envs.rollout.engines import choose_engine, local_policy
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.rollout.policy import Sampling
from tests.baselines.helpers import metrics
from tests.helpers import VISION, assert_one_line_error
from tests.tiny_model import END, tiny_tokenizer

TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% for part in m.content %}{{ '<image>' if part.type == 'image' else part.text }}{% endfor %}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SHAPE = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
SAMPLING = Sampling(max_tokens=4, temperature=1.0)


def save_tiny_vlm(path, kind):
    tokenizer = tiny_tokenizer(None)
    tokenizer.add_special_tokens({"additional_special_tokens": ["<image>"]})
    if kind == "idefics3":
        edge = {"longest_edge": 32}
        images = transformers.Idefics3ImageProcessorPil(size=edge, max_image_size=edge)
        processor = transformers.Idefics3Processor(images, tokenizer, image_seq_len=4, chat_template=TEMPLATE)
    else:
        images = transformers.CLIPImageProcessorPil(size={"shortest_edge": 32}, crop_size=32)
        processor = transformers.LlavaProcessor(images, tokenizer, patch_size=8, chat_template=TEMPLATE)
    text = SHAPE | {"vocab_size": len(tokenizer), "max_position_embeddings": 2048, "initializer_range": 0.3}
    text |= {"num_key_value_heads": 1, "eos_token_id": END, "pad_token_id": None, "bos_token_id": None}
    config = transformers.AutoConfig.for_model(
        kind,
        text_config=text | {"model_type": "llama"},
        vision_config=SHAPE | {"image_size": 32, "patch_size": 8},
        image_token_id=tokenizer.convert_tokens_to_ids("<image>"),
        **({"pad_token_id": tokenizer.pad_token_id} if kind == "idefics3" else {"vision_feature_layer": -1}),
    )
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(path)
    processor.save_pretrained(path)
    return str(path)


@pytest.fixture(scope="module")
def vlms(tmp_path_factory):
    return {kind: save_tiny_vlm(tmp_path_factory.mktemp(kind), kind) for kind in ("idefics3", "llava")}


def plain_logprobs(policy, episode):
    """By the processor's and the model's most ordinary route."""
    problem, sampled = episode.problem, episode.replies[0].tokens.sampled
    picture = [{"type": "image", "image": Image.fromarray(pixels_of(problem.image))}] if problem.image else []
    messages = [{"role": "user", "content": [*picture, {"type": "text", "text": problem.prompt}]}]
    inputs = policy.chat.vision.processor.apply_chat_template(
        messages, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
    )
    ids = torch.cat([inputs["input_ids"], torch.tensor([sampled[:-1]], dtype=torch.long)], 1)
    logits = policy.model(**{**inputs, "input_ids": ids, "attention_mask": None}).logits[0, -len(sampled) :]
    if problem.image:
        logits[:, policy.model.config.image_token_id] = -torch.inf
    return logits.log_softmax(-1)[range(len(sampled)), sampled]


@pytest.mark.parametrize("kind", ["idefics3", "llava"])
@torch.no_grad()
def test_the_sampler_and_the_trainer_see_each_problems_own_image(vlms, kind):
    policy = local_policy(vlms[kind], SAMPLING, LocalOptions(engine="transformers", device="cpu"), images=True)
    problems = generate([*VISION, "Arithmetic"], 6, difficulty=[0, 3])
    episodes = list(rollouts(policy, problems, samples=2))
    batch, network = Batch([episodes]), Network(policy.model, SAMPLING, torch.float32, 3, policy.chat.vision)
    trained = torch.zeros(batch.size)
    for micro in micro_batches(batch.sequences, 4096, torch.inf, "cpu"):
        trained[micro.places] = network.score(micro).logprobs
    expected = torch.cat([plain_logprobs(policy, episode) for episode in episodes])
    assert torch.allclose(batch.sampler_logprobs, expected, atol=1e-4) and torch.allclose(trained, expected, atol=1e-4)
    one, other = (episode for episode in episodes if "Maze" in episode.problem.env_id and not episode.sample)
    other.replies = one.replies
    assert not torch.allclose(plain_logprobs(policy, one), plain_logprobs(policy, other), atol=1e-4)


def test_an_image_placeholder_is_never_sampled(vlms):
    policy = local_policy(vlms["idefics3"], SAMPLING, LocalOptions(engine="transformers", device="cpu"), images=True)
    image_id = policy.model.config.image_token_id
    policy.model.lm_head.register_forward_hook(lambda *call: call[2].index_fill(-1, torch.tensor([image_id]), 99.0))
    [episode] = rollouts(policy, generate("VisualMaze", 1))
    assert image_id not in episode.replies[0].tokens.sampled


@pytest.mark.parametrize(
    "settings", [{"algorithm": "grpo", "kl_coef": 0.1}, {"algorithm": "ppo", "lora_rank": 2}], ids=["grpo", "ppo"]
)
def test_both_trainers_take_steps_and_eval_loads_the_result(vlms, rlvr, tmp_path, settings):
    small = {"steps": 2, "problems_per_step": 2, "group_size": 4, "max_tokens": 3, "eval_every": 0}
    small |= {"critic_warmup_steps": 0} if settings["algorithm"] == "ppo" else {}
    train(out="run", env="vision", model=vlms["idefics3"], reward="random", learning_rate=0.01, **small, **settings)
    assert all(row["grad_norm"] > 0 and row["sampler_gap"] < 1e-4 for row in metrics("run"))
    before, after = (load_file(f"{folder}/model.safetensors") for folder in (vlms["idefics3"], "run/final"))
    assert any("vision_model" in name and not torch.equal(before[name], after[name]) for name in before)
    result = rlvr("eval", "vision", "-m", "run/final", "-n", 2, "--max-tokens", 2, "--json")
    assert json.loads(result.stdout)["overall"]["episodes"] == 2


def test_stored_mazes_with_one_text_are_not_taken_for_one_question(vlms, tmp_path):
    for split in ("train", "validation"):
        save_problems(generate("VisualMaze", 2, split=split), tmp_path / split)
    files = {"data": str(tmp_path / "train"), "eval_data": str(tmp_path / "validation")}
    train(out=tmp_path / "run", model=vlms["llava"], steps=1, problems_per_step=1, group_size=2, max_tokens=2, **files)
    assert metrics(tmp_path / "run")[0]["eval_episodes"] == 2


def test_a_text_model_gives_a_clear_error(tiny, rlvr):
    assert_one_line_error(rlvr("eval", "visualmaze", "-m", tiny, "-n", 1), "reads only text")
    with pytest.raises(RlvrError, match="reads only text"):
        train(out="run", env="vision", model=tiny)


def test_images_go_to_transformers_and_never_to_vllm():
    assert choose_engine("auto", None, {}, images=True)[0] == "transformers"
    with pytest.raises(RlvrError, match="takes no images"):
        choose_engine("vllm", None, {}, images=True)
