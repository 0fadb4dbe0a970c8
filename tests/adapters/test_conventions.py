import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import RlvrError, generate
from rlvr_envs.adapters import openrlhf, verl
from rlvr_envs.adapters._templates import reply_within, text_between_turns, without_end_tokens
from rlvr_envs.core.problem import packed
from tests.helpers import ALL
from tests.tiny_model import tiny_tokenizer


def test_no_adapter_imports_its_library(fresh_python):
    code = "import sys\nfrom rlvr_envs.adapters import *\nprint(*sys.modules)"
    loaded = set(fresh_python("-c", code).stdout.split())
    assert "rlvr_envs.adapters.verl" in loaded
    assert not loaded & {"torch", "trl", "verl", "skyrl_gym", "verifiers", "openrlhf", "datasets", "fastapi"}


def test_verl_gets_the_same_keys_from_every_env():
    scores = [
        verl.compute_score(problem.env_id, "No.", packed(problem), {})
        for problem in generate(ALL, len(ALL), difficulty=0)
    ]
    assert len({tuple(each) for each in scores}) == 1 and {each["acc"] for each in scores} == {0}
    with pytest.raises(RlvrError, match="rlvr generate"):
        verl.compute_score("openai/gsm8k", "18", "18", {})


def test_openrlhf_never_scores_the_prompt():
    [problem] = generate("arithmetic", 1)
    right = f"\\boxed{{{problem.answer}}}"
    prompt = f"<|im_start|>user\nWhat is the value of this sum here, please? {right}<|im_end|>\n<|im_start|>assistant\n"
    for decoded in (prompt, "<s> " + prompt.replace("|>", "|> "), prompt[14:]):
        queries = [f"{decoded}{reply}<|im_end|><|endoftext|>" for reply in ("No idea.", right)]
        output = openrlhf.reward_func(queries, [prompt] * 2, [packed(problem)] * 2)
        assert output["rewards"].tolist() == output["scores"].tolist() == output["extra_logs"]["acc"].tolist() == [0, 1]
    opened = prompt + "<think>\n"
    assert openrlhf.reward_func([opened + right], [opened], [packed(problem)])["rewards"].item() == 0
    with pytest.raises(RlvrError, match="cannot be told"):
        openrlhf.reward_func([right], [prompt], [packed(problem)])


@given(st.text("ab \n", min_size=1).filter(str.strip), st.text("ab \n"))
def test_the_reply_is_what_follows_the_prompt(prompt, reply):
    assert reply_within(f"{prompt}{reply}</s>", prompt) == reply == without_end_tokens(reply)


def test_the_end_of_a_turn_is_written_once():
    rest = "\n<|im_start|>user\nGo on.<|im_end|>\n<|im_start|>assistant\n"
    assert text_between_turns(tiny_tokenizer(), "Go on.", has_ended=True) == rest
    assert text_between_turns(tiny_tokenizer(), "Go on.", has_ended=False) == "<|im_end|>" + rest
