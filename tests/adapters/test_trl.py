import runpy
import sys
from itertools import islice

import pytest

from rlvr_envs import ProblemSet, RlvrError, generate, load_problems, save_problems
from rlvr_envs.adapters import trl
from tests.adapters.cases import MODEL, cases
from tests.adapters.drivers import scripted_trainer, trl_prompts
from tests.helpers import ROOT, tagged
from tests.tiny_model import CHATML, tiny_tokenizer

pytestmark = pytest.mark.filterwarnings("ignore:You are using 'rollout_func'")


def test_a_dataset_is_finite_endless_or_stored(rlvr):
    finite = trl.dataset(["futoshiki", "sudoku"], 6, difficulty="1-2", split="test", blanks=5)
    assert load_problems(finite) == generate(["futoshiki", "sudoku"], 6, difficulty=[1, 2], split="test", blanks=5)
    endless = trl.dataset("arithmetic", difficulty=0, split="test")  # The level has about 130.
    assert len(rows := list(islice(endless, 300))) == 300 and rows[:5] == list(islice(endless, 5))
    rlvr("generate", "toolchain", "--train", 2, "--test", 1, "-k", "tools=native", "-o", "d")
    [stored] = load_problems(trl.dataset(data="d/test", thinking=True))
    assert "<tool_call>" in stored.prompt and stored.verifier["thinking"]
    for settings, message in (
        ({"blnks": 3}, "blanks"),
        ({"data": "d"}, "one of the two"),
        ({"split": "dev"}, "'test'"),
    ):
        with pytest.raises(RlvrError, match=message):
            trl.dataset("sudoku", **settings)


def test_a_dataset_takes_a_problem_set_or_a_mix(rlvr):
    save_problems(generate("maze", 2, split="test") + generate("maze", 2), "stored.jsonl")
    mixed = ProblemSet(mix={"sudoku:0-1": 3, "stored.jsonl": 1})
    expected = list(islice(mixed, 12))
    assert {problem.split for problem in expected} == {"train"}
    assert load_problems(islice(trl.dataset(mixed), 12)) == expected
    assert load_problems(trl.dataset(mixed, 8)) == expected[:8]
    assert load_problems(trl.dataset(mix=["sudoku:0-1=3", "stored.jsonl"], count=8)) == expected[:8]


def test_a_completion_may_be_text_or_a_parsed_message():
    [problem] = generate("arithmetic", 1, thinking=True)
    right = tagged(problem.answer)
    completions = [
        f"Hmm.</think>{right}",
        [{"role": "assistant", "reasoning_content": "", "content": right}],
        [{"role": "assistant", "reasoning_content": right, "content": ""}],
        [{"role": "assistant", "content": right}],
    ]
    columns = {name: [value] * 4 for name, value in problem.to_row().items() if name != "prompt"}
    assert trl.reward(completions=completions, **columns) == [1, 1, 0, 0]
    with pytest.raises(RlvrError, match="holds no problems"):
        trl.reward(completions=completions, answer=["1"] * 4)


@pytest.mark.parametrize("opening", ["", "<think>"])
def test_with_the_tokenizer_thinking_that_is_cut_off_earns_nothing(opening):
    tokenizer = tiny_tokenizer(CHATML + opening)
    tokenizer.add_special_tokens({"additional_special_tokens": ["<think>", "</think>"]})
    [problem], start = generate("arithmetic", 1), "" if opening else "<think>"
    texts = [f"{start}Maybe {tagged(problem.answer)}, but", f"{start}Hmm.</think>{tagged(problem.answer)}<|im_end|>"]
    columns = {"completion_ids": list(map(tokenizer.encode, texts)), "rlvr_problem": [problem.to_row()] * 2}
    assert trl.reward_with(tokenizer)(completions=["", ""], **columns) == [0, 1]


@pytest.mark.model
def test_an_episode_out_of_tokens_is_judged_as_it_stands(rlvr):
    long = [case for case in cases() if len(case.replies) > 3 and case.problem.env_id == "rlvr/BugFix-v0"]
    trainer = scripted_trainer(trl.dataset("maze", 8), max_completion_length=30)
    output = trl.rollout(trl_prompts(long), trainer)
    assert all(0 < len(ids) <= 30 for ids in output["completion_ids"])
    assert [result["reward"] for result in output["rlvr_result"]] == [-0.25, -0.25, -0.5]
    with pytest.raises(RlvrError, match=r"trl\.dataset"):
        trl.rollout([[{"role": "user", "content": "Hi"}]], trainer)


@pytest.mark.model
@pytest.mark.parametrize("is_multi_turn", [False, True])
def test_a_real_trainer_takes_steps(rlvr, is_multi_turn):
    from trl import GRPOConfig, GRPOTrainer

    seen = []

    def by_position(completions, id, **_):
        """So that there is a gradient, however badly the model plays."""
        seen.append(id)
        return list(range(len(completions)))

    if is_multi_turn:
        rows = trl.dataset(["mazewalk", "search"], difficulty=0, max_turns=2)
    else:
        rows = trl.dataset("orderstatistic", 8, difficulty=0, answer_format="plain")
    settings = {"max_steps": 2, "num_generations": 2, "per_device_train_batch_size": 2, "shuffle_dataset": False}
    settings |= {"temperature": 2.0}  # Two replies that are alike would give no gradient.
    settings |= {"max_completion_length": 100 if is_multi_turn else 12, "generation_kwargs": {"max_new_tokens": 8}}
    settings |= {"use_cpu": True, "bf16": False, "gradient_checkpointing": False, "save_strategy": "no"}
    config = GRPOConfig("out", logging_steps=1, report_to="none", **settings)
    trainer = GRPOTrainer(
        MODEL, [trl.reward, by_position], config, rows, rollout_func=trl.rollout if is_multi_turn else None
    )
    trainer.train()
    logs = trainer.state.log_history[:2]
    assert all(log["grad_norm"] > 0 and log["rlvr/turns"] == 1 + is_multi_turn and "rlvr/acc" in log for log in logs)
    assert [len(set(group)) for group in seen] == [1, 1] and seen[0] != seen[1]
    assert not is_multi_turn or logs[1]["rewards/reward/mean"] == logs[1]["rlvr/reward_outcome"] == -0.5


@pytest.mark.trl
def test_the_example(rlvr, tiny, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", "mastermind", "maze", "--model", tiny, "--tokens", "20"])
    runpy.run_path(str(ROOT / "examples" / "adapters" / "trl_grpo.py"))
    assert "rlvr/acc" in capsys.readouterr().out
