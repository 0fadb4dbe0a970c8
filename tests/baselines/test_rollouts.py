"""What is trained on is exactly what was sampled. Each test here guards against a fault seen in other trainers."""

import threading

import pytest
import torch

from rlvr_baselines.batch import Batch
from rlvr_envs import generate, register
from rlvr_envs.core.tools.calls import Call
from rlvr_envs.rollout.local_policy import LocalPolicy
from rlvr_envs.rollout.loop import rollouts
from rlvr_envs.rollout.policy import Sampling
from rlvr_envs.rollout.transformers_policy import TransformersPolicy
from tests.baselines.helpers import episode, trainer_logprobs
from tests.tiny_model import CHATML, END, NEWLINE, VOCABULARY, tiny_chat, tiny_model
from tests.toy_tasks import Shout, ShoutWorld

pytestmark = pytest.mark.usefixtures("toys")
A = VOCABULARY["A"]


class Scripted(LocalPolicy):
    """Gives the scripted ids, one reply at a time. Of the waiting requests, the newest goes first."""

    def __init__(self, script, chat=None, max_context=None, capacity=8):
        super().__init__(chat or tiny_chat(), Sampling(max_tokens=99), capacity, max_context)
        self.script, self.contexts = list(script), []

    def _work(self):
        request = list(self._in_flight.values())[-1]
        self.contexts.append(request.context.ids)
        ids = self.script.pop(0)
        return [(request.key, ids, [-1.0] * len(ids))]


def play(policy):
    [played] = rollouts(policy, generate("toy/ShoutTurns-v0", 1))
    return played, Batch([[played]])


def trained(sequence):
    return [token for token, sampled in zip(sequence.ids[1:], sequence.mask, strict=True) if sampled]


def test_sampled_ids_are_never_tokenised_again():
    policy = Scripted([[1, 2, END], [A, END]])
    assert policy.chat.tokenizer.encode("ab") == [3]
    played, batch = play(policy)
    [sequence] = batch.sequences
    assert played.replies[0].text == "ab" and trained(sequence) == [1, 2, END, A, END]
    assert sequence.ids == [*policy.contexts[1], A, END]


@pytest.mark.parametrize("first", [[1, END], [1]], ids=["ended", "cut off"])
def test_the_end_token_and_its_newline_appear_once_and_the_env_is_masked(first):
    policy = Scripted([first, [A, END]])
    played, batch = play(policy)
    [sequence], start = batch.sequences, len(policy.contexts[0])
    assert sequence.ids[start : start + 4] == [1, END, NEWLINE, VOCABULARY["<|im_start|>"]]
    assert sequence.mask[start - 1 : start + 3].tolist() == [True, first[-1] == END, False, False]
    tokenizer = policy.chat.tokenizer
    assert tokenizer.decode(sequence.ids) + "\n" == tokenizer.apply_chat_template(played.messages, tokenize=False)
    assert trained(sequence) == [*first, A, END]


def test_an_end_token_that_the_template_does_not_use_is_trained_but_not_kept():
    other = VOCABULARY["<|endoftext|>"]
    policy = Scripted([[1, other], [A, END]], tiny_chat(end_ids=(END, other)))
    _, batch = play(policy)
    assert list(map(trained, batch.sequences)) == [[1, other], [A, END]] and other not in policy.contexts[1]


def test_when_the_template_drops_thinking_each_turn_is_trained_on_its_own_context():
    chat = tiny_chat(CHATML.replace("m.content", "m.content.split('</think>')[-1]"))
    thought = [*chat.tokenizer.encode("<think>secret</think>x"), END]
    policy = Scripted([thought, [A, END]], chat)
    _, batch = play(policy)
    first, second = batch.sequences
    assert (first.ids, second.ids) == (policy.contexts[0] + thought, [*policy.contexts[1], A, END])
    assert (trained(first), trained(second)) == (thought, [A, END])
    assert "secret" not in chat.tokenizer.decode(second.ids)
    assert batch.lengths.tolist() == [len(thought) + 2]


def test_the_mask_lines_up_with_the_shifted_targets():
    [sequence] = Batch([[episode(([7, 8, 9], [1, 2]))]]).sequences
    assert sequence.mask.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "settings", [{"temperature": 0.6}, {"temperature": 1.4, "top_p": 0.7}, {"temperature": 1, "top_k": 5, "top_p": 0.9}]
)
def test_the_ratio_is_one_with_unchanged_weights(settings):
    model, sampling = tiny_model(), Sampling(max_tokens=5, **settings)
    played = rollouts(TransformersPolicy(model, tiny_chat(), sampling), generate("toy/ShoutTurns-v0", 2), samples=3)
    batch = Batch([list(played)])
    assert torch.allclose(trainer_logprobs(model, sampling, batch), batch.sampler_logprobs, atol=1e-4)


def test_a_reply_with_no_answer_does_not_shift_the_other_rewards():
    policy = Scripted([[A, END], [1, END], [END], [A, END], [END]])
    played = sorted(rollouts(policy, generate("toy/Shout-v0", 1), samples=5), key=lambda one: one.index)
    assert [one.info["status"] for one in played] == ["no_answer", "correct", "no_answer", "wrong", "correct"]
    assert Batch([played]).token_rewards.tolist() == [0, 0, 1, 0, 0, 0, 0, 1]


def test_an_overflow_truncates_that_episode_and_keeps_its_turns():
    [problem] = generate("toy/ShoutTurns-v0", 1)
    limit = len(tiny_chat().context([{"role": "user", "content": problem.prompt}]).ids) + 9
    won, overflowed = rollouts(Scripted([[A, END], [1, END]], max_context=limit), [problem], samples=2)
    assert (overflowed.out_of_context, overflowed.reward, won.out_of_context, won.reward) == (True, 0, False, 1)
    assert list(map(trained, Batch([[overflowed]]).sequences)) == [[1, END]]


def test_a_slow_env_step_holds_up_no_other_episode():
    others_done = threading.Event()

    class Slow(ShoutWorld):
        def act(self, action):
            assert action == "A" or others_done.wait(60)
            return super().act(action)

    register("toy/Slow-v0", Shout, world=Slow)
    policy, order = Scripted([[VOCABULARY["Z"], END], *[[A, END]] * 9], capacity=2), []
    for played in rollouts(policy, generate("toy/Slow-v0", 10)):
        order.append(played.replies[0].text)
        if len(order) == 9:
            others_done.set()
    assert order == ["A"] * 9 + ["Z"]


def test_an_env_that_fails_stops_the_rollout():
    class Broken(ShoutWorld):
        def act(self, action):
            raise ZeroDivisionError

    register("toy/Broken-v0", Shout, world=Broken)
    with pytest.raises(ZeroDivisionError):
        list(rollouts(Scripted([[A, END]]), generate("toy/Broken-v0", 1)))


def test_a_reply_does_not_depend_on_its_batch():
    def texts(batch_size):
        policy = TransformersPolicy(tiny_model(), tiny_chat(), Sampling(6, temperature=1), batch_size)
        return {one.index: one.replies[0].text for one in rollouts(policy, generate("toy/Shout-v0", 2), samples=3)}

    assert texts(1) == texts(6) and len(set(texts(6).values())) == 6


def test_step_credit_falls_on_the_turn_that_earned_it_and_native_tools_reach_the_template():
    [problem] = generate("Search", 1, difficulty=0, tools="native")
    replies = [Call(*planned).text() for planned in problem.verifier["args"]["plan"]]
    replies.append(Call("submit", {"answer": problem.answer}).text())
    chat = tiny_chat("{{ tools | tojson }}" + CHATML)
    policy = Scripted([[*chat.tokenizer.encode(reply), END] for reply in replies], chat)
    [played] = rollouts(policy, [problem])
    batch, context = Batch([[played]]), chat.tokenizer.decode(policy.contexts[-1])
    assert played.rewards == pytest.approx([0, 0.1, 1]) and len(batch.sequences) == 1
    assert batch.token_rewards[batch.token_rewards != 0].tolist() == pytest.approx([0.1, 1])
    assert context.count('"document_id": {"type"') == 1 and context.count("<|im_start|>tool") == 2
