"""Replies whose rewards through `gym.make` every adapter must match, and a model that gives them."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

import gymnasium as gym

from rlvr_envs import Problem
from rlvr_envs.data.row_layouts import row_in
from rlvr_envs.wrappers import with_wrappers, wrap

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
PYTHON = {"python": {"max_turns": 3}}
WRAPPED = [
    ("Countdown", {"hints": {"tier": 3}}),
    ("Arithmetic", {"self_verification": {}}),
    ("Countdown", PYTHON),
    ("MazeWalk", {"gated": {"outcome_rewards": [-2, -1, -0.5, 3]}}),
    ("Sudoku", {"retry": {"attempts": 2}}),
    ("Countdown", {"noisy": {"false_positives": 1, "false_negatives": 1}}),
    ("Countdown", {"random": {"chance": 1}}),
    ("ToolChain", {"inverted": {}}),
    ("Countdown", {"calibration": {}}),
    ("ToolChain", {"format": {"weight": 0.25}}),
    (
        "Sudoku",
        {"length": {"budget": 900, "final_budget": 50, "shrink_steps": 9, "training_step": 0, "kind": "shorter"}},
    ),
    ("Countdown", PYTHON | {"hints": {}, "gated": {}, "retry": {}, "format": {"think": True}}),
]
"""Each env with its wrappers. Their noise is certain here, so that every route must pay the same."""
SEED = 1
CODE = ["```python\nkept = 6 * 7\n```", '<tool_call>{"name": "python", "arguments": {"code": "kept"}}</tool_call>']
SUBMIT = '<tool_call>{"name": "submit", "arguments": {"answer": "7"}}</tool_call>'
END = "<|im_end|>"


@dataclass
class Case:
    number: int
    bare: Problem
    wrappers: dict
    prompt: str
    replies: list = field(default_factory=list)
    observations: list = field(default_factory=list)
    rewards: list = field(default_factory=list)
    correct: bool = False

    @cached_property
    def problem(self):
        return with_wrappers(self.bare, self.wrappers, SEED)

    @property
    def expected(self):
        return round(sum(self.rewards), 6), self.correct

    def row(self, layout):
        """Its system prompt tells the scripted model which replies to give."""
        return row_in(layout, self.problem, f"Case {self.number}.")


def played(number, name, wrappers, player, most_turns):
    level = 3 if "hints" in wrappers else 0
    env = wrap(gym.make(f"rlvr/{name}-v0", difficulty=level, **ENVS[name]).unwrapped, wrappers)
    prompt, _ = env.reset(seed=SEED)
    case, is_over = Case(number, env.unwrapped.problem, wrappers, prompt), False
    code = CODE if "python" in wrappers and player is not silent else []
    while not is_over:
        if len(case.replies) < most_turns:
            turn = len(case.replies)
            case.replies.append(code[turn] if turn < len(code) else player(env, turn - len(code)))
            observation, reward, terminated, truncated, info = env.step(case.replies[-1])
        else:
            observation, reward, terminated, truncated, info = env.get_wrapper_attr("settle")()
        case.observations.append(observation)
        case.rewards.append(reward)
        is_over = terminated or truncated
    case.correct = info["correct"]
    return case


def winning(env, turn):
    return env.get_wrapper_attr("oracle")()


def silent(env, turn):
    return "I do not know."


def spoiled(env, turn):
    """A right start and a wrong end."""
    if "# Tools" in env.unwrapped.problem.prompt:
        return winning(env, turn) if turn == 0 else SUBMIT
    if turn > 0:
        return winning(env, turn) if env.has_wrapper_attr("attempts") else "\\boxed{up}"
    return re.sub(r"\d(?=\D*$)", lambda digit: str(int(digit[0]) % 4 + 1), winning(env, turn))


@cache
def cases(most_turns=99):
    """With `most_turns`, longer episodes are cut short."""
    envs = [*WRAPPED, *((name, {}) for name in ENVS)]
    plays = [(name, wrappers, player) for name, wrappers in envs for player in (winning, spoiled, silent)]
    return [played(number, *play, most_turns) for number, play in enumerate(plays)]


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
    messages = [{"role": "system", "content": f"Case {case.number}."}, {"role": "user", "content": case.prompt}]
    for reply, observation in zip(case.replies, case.observations, strict=True):
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": observation}]
    assert tokenizer().decode([*prompt_ids, *ids]) + "\n" == templated(messages[:-1], add_generation_prompt=False)
    written = [token for token, is_written in zip(ids, mask, strict=True) if is_written]
    assert written == [token for reply in case.replies for token in tokenizer().encode(reply + END)]
