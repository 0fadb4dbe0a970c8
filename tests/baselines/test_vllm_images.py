"""Tiny vision-language models in a real vLLM."""

import json
import sys
from dataclasses import replace
from importlib import import_module

import pytest
import torch
import transformers
from safetensors.torch import load_file

from rlvr_baselines import train
from rlvr_envs import generate
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import PolicyError, Sampling
from rlvr_envs.wrappers.stack import with_wrappers
from tests.baselines.helpers import metrics
from tests.baselines.vllm_engines import SMALL, as_saved, quick_start, started
from tests.helpers import VISION, read_lines
from tests.tiny_vlm import save_tiny_vlm, tiny_vlm

pytestmark = [pytest.mark.vllm, pytest.mark.xdist_group("images")]
# Each changes the pixels, and the first two also change the number of placeholders.
PROCESSOR_KWARGS = {
    "idefics3": {"size": {"longest_edge": 64}},
    "qwen2_5_vl": {"min_pixels": 28 * 28, "max_pixels": 168 * 168},
    "llava": {"do_normalize": False},
}


@pytest.fixture(scope="module", autouse=True)
def without_torchvision():
    """The test environment lacks it. Images are processed with Pillow, and Qwen's processor leaves videos out."""
    with pytest.MonkeyPatch.context() as patch:
        for model in ("qwen2_vl", "pixtral"):
            with_pillow = import_module(f"transformers.models.{model}.image_processing_pil_{model}")
            patch.setitem(sys.modules, f"transformers.models.{model}.image_processing_{model}", with_pillow)
        patch.setattr(transformers.Qwen2_5_VLProcessor, "get_attributes", lambda *_: ["image_processor", "tokenizer"])
        unused = transformers.Qwen2VLImageProcessorPil()  # vLLM only asks which settings it takes.
        patch.setattr(transformers.Qwen2_5_VLProcessor, "video_processor", unused, raising=False)
        yield


@torch.no_grad()
def largest_gap(engine, model, episodes):
    """Between the engine's log-probabilities and those of a plain forward pass."""
    vision, gaps = engine.chat.vision, []
    for tokens in (reply.tokens for episode in episodes for reply in episode.replies):
        ids, count = tokens.context + tokens.sampled[:-1], len(tokens.sampled)
        pixels = vision.inputs([(tokens.pictures, len(ids))], len(ids), model) if tokens.pictures else {}
        logits = model(input_ids=torch.tensor([ids]), **pixels).logits[0, -count:]
        if tokens.pictures:
            logits[:, vision.placeholder_ids] = -torch.inf
        gaps.append(logits.log_softmax(-1)[range(count), tokens.sampled] - torch.tensor(tokens.logprobs))
    return torch.cat(gaps).abs().max()


class TestOneEngine:
    @pytest.fixture(scope="class", params=PROCESSOR_KWARGS)
    @classmethod
    def engine(cls, request, tmp_path_factory):
        path = save_tiny_vlm(tmp_path_factory.mktemp("vlm"), request.param)
        with started(path, {"processor_kwargs": PROCESSOR_KWARGS[request.param]}, True, max_context=2000) as policy:
            yield policy

    @pytest.fixture
    def model(self, engine):
        with engine.building_plain_models():
            model = tiny_vlm(engine.chat.model, seed=1)
        engine.load_weights(as_saved(model).items())
        return model

    def test_images_and_text_mix_over_several_turns(self, engine, model):
        problems = generate([*VISION, "Arithmetic"], 3, difficulty=0)
        episodes = list(
            rollouts(engine, [with_wrappers(each, {"retry": {"attempts": 2}}) for each in problems], samples=2)
        )
        assert sorted(bool(episode.replies[1].tokens.pictures) for episode in episodes) == [False] * 2 + [True] * 4
        assert largest_gap(engine, model, episodes) < 1e-3

    def test_problems_with_one_text_share_no_cached_prefix(self, engine, model):
        [one], [other] = (list(rollouts(engine, [problem])) for problem in generate("VisualMaze", 2, difficulty=[0, 9]))
        first, second = one.replies[0].tokens, other.replies[0].tokens
        assert first.context == second.context and len(first.context) > 128
        assert largest_gap(engine, model, [one, other]) < 1e-3
        other.replies = [replace(other.replies[0], tokens=replace(second, pictures=first.pictures))]
        assert largest_gap(engine, model, [other]) > 1e-3

    @pytest.mark.parametrize("asleep", [False, True])
    def test_no_encoded_image_outlives_an_update(self, engine, model, asleep):
        problems = generate("VisualMaze", 1)
        before = list(rollouts(engine, problems))
        for name, weight in model.named_parameters():
            if "vis" in name:
                weight.data.neg_()
        if asleep:
            engine.sleep()
        engine.load_weights(as_saved(model).items())
        assert largest_gap(engine, model, rollouts(engine, problems)) < 1e-3 < largest_gap(engine, model, before)

    def test_a_placeholder_is_never_sampled(self, engine, model, monkeypatch):
        # Every token is now as likely as any other, so each would be drawn about twelve times.
        model.lm_head.weight.data.zero_()
        engine.load_weights(as_saved(model).items())
        monkeypatch.setattr(engine, "sampling", Sampling(40, temperature=1))
        episodes = list(rollouts(engine, generate("VisualMaze", 1), samples=40))
        sampled = {token for episode in episodes for token in episode.replies[0].tokens.sampled}
        assert len(sampled) > 100 and not sampled & {*engine.chat.vision.placeholder_ids}
        assert largest_gap(engine, model, episodes[:2]) < 1e-3

    @pytest.mark.parametrize(("name", "word", "seed"), [("input_ids", "tokens", 1), ("pixel_values", "pixels", 2)])
    def test_an_image_that_vllm_processes_differently_is_refused(self, engine, monkeypatch, name, word, seed):
        real = engine.chat.vision.processed
        monkeypatch.setattr(engine.chat.vision, "processed", lambda each: {**real(each), name: real(each)[name] + 1})
        with pytest.raises(PolicyError, match=f"different {word} for an image"):
            list(rollouts(engine, generate("ShapeGrounding", 1, seed=seed)))


def test_a_tower_that_is_switched_off_is_not_missed(tmp_path):
    path = save_tiny_vlm(tmp_path, "idefics3")
    model = tiny_vlm(path, seed=1)
    with started(path) as engine:
        for weights in (
            as_saved(model),
            {name: each for name, each in as_saved(model).items() if "vision" not in name},
        ):
            engine.load_weights(weights.items())
            assert largest_gap(engine, model, rollouts(engine, generate("Arithmetic", 1))) < 1e-3


def test_the_vision_tower_trains_through_vllm_and_both_engines_play_the_result_alike(rlvr, tmp_path):
    path = save_tiny_vlm(tmp_path / "vlm", "idefics3")
    settings = {"processor_kwargs": PROCESSOR_KWARGS["idefics3"]}
    small = {"steps": 3, "problems_per_step": 2, "group_size": 4, "max_tokens": 3, "eval_every": 1, "eval_problems": 2}
    small |= {"reward": "random", "learning_rate": 0.01, "engine_args": SMALL, "chat_template_kwargs": settings}
    with quick_start():
        train(out="run", env="vision", model=path, engine="vllm", **small)
        play = ("eval", "vision", "-m", "run/final", "-n", 2, "--max-tokens", 4, "--json")
        play += ("--chat-template-kwargs", json.dumps(settings), "--engine-args", json.dumps(SMALL))
        for engine, expected in (("auto", "vllm"), ("transformers", "transformers")):
            result = rlvr(*play, "--engine", engine, "--out", expected)
            assert json.loads(result.stdout)["settings"]["engine"] == expected
    assert all(row["grad_norm"] > 0 and row["sampler_gap"] < 1e-3 for row in metrics("run")[1:])
    before, after = (load_file(f"{folder}/model.safetensors") for folder in (path, "run/final"))
    assert max((before[name] - after[name]).abs().max() for name in before if "vision_model" in name) > 1e-3
    assert read_lines("vllm/transcripts.jsonl") == read_lines("transformers/transcripts.jsonl")
