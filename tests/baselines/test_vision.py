"""Evaluation and training with tiny vision-language models. Nothing is downloaded."""

import json
import shutil

import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from rlvr_baselines import train
from rlvr_baselines.batch import Batch
from rlvr_envs import RlvrError, generate, save_problems
from rlvr_envs.core.images import pixels_of
from rlvr_envs.rollout.chat import Chat
from rlvr_envs.rollout.engines import local_policy
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.options import LocalOptions
from rlvr_envs.rollout.policy import Sampling, user_message
from tests.baselines.helpers import metrics, trainer_logprobs
from tests.helpers import VISION, assert_one_line_error
from tests.tiny_vlm import TEMPLATE, save_tiny_vlm

SAMPLING = Sampling(max_tokens=4, temperature=1.0)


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
    batch = Batch([episodes])
    trained = trainer_logprobs(policy.model, SAMPLING, batch, policy.chat.vision)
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


@pytest.mark.parametrize("written", ["ab", "see <image>"])
def test_a_reply_that_spells_a_placeholder_adds_no_image(vlms, written):
    chat, [problem] = Chat.load(vlms["idefics3"], {}, images=True), generate("VisualMaze", 1)
    messages = [user_message(problem.prompt, problem.image)]
    first = chat.context(messages)
    reply = chat.reply(first, [*chat.tokenizer.convert_tokens_to_ids(list(written)), *chat.end_ids], [])
    second = chat.context([*messages, reply.message, user_message(f"{written} is wrong")], reply)
    [image_id] = chat.vision.placeholder_ids
    assert second.ids.count(image_id) == chat.vision.ids(second.pictures).count(image_id) == 4


def test_a_given_template_is_saved_with_the_processor(vlms, tmp_path):
    path, messages = shutil.copytree(vlms["idefics3"], tmp_path / "model"), [user_message("Hi")]
    chat = Chat.load(str(path), {"chat_template": "Look. " + TEMPLATE}, images=True)
    chat.save(path)
    assert chat.context(messages).text.startswith("Look. ")
    assert Chat.load(str(path), {}, images=True).context(messages) == chat.context(messages)
