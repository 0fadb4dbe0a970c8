"""Replies whose rewards through `gym.make` every adapter must match, and a model that gives them."""

import re
from dataclasses import dataclass, field
from functools import cache

import gymnasium as gym

from rlvr_envs import Problem
from rlvr_envs.data.row_layouts import row_in

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENVS = {
    "Sudoku": {"reward": "dense"},
    "Arithmetic": {"thinking": True},
    "Countdown": {"answer_format": "plain"},
    "Program": {},
    "MazeWalk": {"reward": "dense"},
    "ToolChain": {"max_turns": 4},
    "StoreOps": {"gating": "sum", "max_turns": 8},
    "BugFix": {"max_turns": 4},
}
SUBMIT = '<tool_call>{"name": "submit", "arguments": {"answer": "7"}}</tool_call>'
END = "<|im_end|>"


@dataclass
class Case:
    number: int
    problem: Problem
    replies: list = field(default_factory=list)
    observations: list = field(default_factory=list)
    rewards: list = field(default_factory=list)
    correct: bool = False

    @property
    def expected(self):
        return round(sum(self.rewards), 6), self.correct

    def row(self, layout):
        """Its system prompt tells the scripted model which replies to give."""
        return row_in(layout, self.problem, f"Case {self.number}.")


def played(number, name, player, most_turns):
    env = gym.make(f"rlvr/{name}-v0", difficulty=0, **ENVS[name]).unwrapped
    env.reset(seed=1)
    case, is_over = Case(number, env.problem), False
    while not is_over:
        if len(case.replies) < most_turns:
            case.replies.append(player(env, len(case.replies)))
            observation, reward, terminated, truncated, info = env.step(case.replies[-1])
        else:
            observation, reward, terminated, truncated, info = env.settle()
        case.observations.append(observation)
        case.rewards.append(reward)
        is_over = terminated or truncated
    case.correct = info["correct"]
    return case


def spoiled(env, turn):
    """A right start and a wrong end."""
    if "# Tools" in env.problem.prompt:
        return env.oracle() if turn == 0 else SUBMIT
    return re.sub(r"\d(?=\D*$)", lambda digit: str(int(digit[0]) % 4 + 1), env.oracle()) if turn == 0 else "\\boxed{up}"


@cache
def cases(most_turns=99):
    """With `most_turns`, longer episodes are cut short."""
    players = [lambda env, _: env.oracle(), spoiled, lambda env, _: "I do not know."]
    pairs = [(name, player) for name in ENVS for player in players]
    return [played(number, name, player, most_turns) for number, (name, player) in enumerate(pairs)]


def next_reply(conversation, turn):
    return cases()[int(re.search(r"Case (\d+)\.", conversation)[1])].replies[turn]


@cache
def tokenizer():
    import transformers

    return transformers.AutoTokenizer.from_pretrained(MODEL)


def templated(messages, add_generation_prompt=True):
    return tokenizer().apply_chat_template(messages, tokenize=False, add_generation_prompt=add_generation_prompt)


def sampled_after(ids):
    text = tokenizer().decode(ids)
    return tokenizer().encode(next_reply(text, text.count("<|im_start|>assistant") - 1) + END)


def assert_sequence(case, prompt_ids, ids, mask):
    """The ids spell the conversation as its template would, and the mask marks just what the model wrote."""
    messages = case.row("trl")["prompt"]
    for reply, observation in zip(case.replies, case.observations, strict=True):
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": observation}]
    assert tokenizer().decode([*prompt_ids, *ids]) + "\n" == templated(messages[:-1], add_generation_prompt=False)
    written = [token for token, is_written in zip(ids, mask, strict=True) if is_written]
    assert written == [token for reply in case.replies for token in tokenizer().encode(reply + END)]
