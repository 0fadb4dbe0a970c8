"""Run our rollout loop on the model of a TRL trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from rlvr_envs.adapters._rewards import problem_in
from rlvr_envs.adapters._templates import text_between_turns
from rlvr_envs.rollout.chat import Chat, Context
from rlvr_envs.rollout.loop import Trajectory, rollouts
from rlvr_envs.rollout.policy import Message, Policy, Reply, Tools
from rlvr_verifiers.errors import UsageError

PROBLEM, RESULT, POSITION = "rlvr_problem", "rlvr_result", "rlvr_position"


def play(prompts: Sequence[Sequence[Mapping[str, Any]]], trainer: Any) -> dict[str, Any]:
    stored = [
        next((message[PROBLEM] for message in prompt if isinstance(message, Mapping) and message.get(PROBLEM)), None)
        for prompt in prompts
    ]
    if not all(stored):
        raise UsageError("trl.rollout needs rows from trl.dataset(...); for stored ones, use trl.dataset(data=PATH)")
    openings = [[{"role": each["role"], "content": each["content"]} for each in prompt] for prompt in prompts]
    policy = _TrainerPolicy(trainer, openings)
    problems = [problem_in(str(row)) for row in stored]
    # A group comes as copies of one prompt, to which a seed would give the same noise.
    trajectories = sorted(rollouts(policy, problems, seed=None), key=lambda trajectory: trajectory.index)
    while policy.generate([]) is not None:
        pass
    prompt_ids, completion_ids, logprobs, masks = zip(*map(_sequence, trajectories), strict=True)
    return {
        "prompt_ids": list(prompt_ids),
        "completion_ids": list(completion_ids),
        "logprobs": list(logprobs) if trainer.use_vllm else None,
        "env_mask": list(masks),
        RESULT: [asdict(trajectory.result) for trajectory in trajectories if trajectory.result],
    }


def chat_of(trainer: Any) -> Chat:
    tokenizer = getattr(trainer.processing_class, "tokenizer", trainer.processing_class)
    settings = dict(getattr(trainer, "chat_template_kwargs", None) or {})
    settings |= {"chat_template": trainer.chat_template} if getattr(trainer, "chat_template", None) else {}
    ends = getattr(trainer, "eos_token_ids", [tokenizer.eos_token_id])
    return Chat("the trainer's model", tokenizer, ends, None, settings)


class _TrainerPolicy(Policy):
    """Each episode is one growing sequence, which is what TRL trains on."""

    patience = None  # All episodes move together, so that each turn is one batch.

    def __init__(self, trainer: Any, openings: list[list[Message]]) -> None:
        self._trainer, self._openings, self.capacity = trainer, openings, len(openings)
        self._chat = chat_of(trainer)
        self._limits: dict[int, int] = {}
        self._waiting: dict[int, Context] = {}

    def submit(
        self, key: int, messages: list[Message], seed: int, previous: Reply | None = None, tools: Tools = None
    ) -> None:
        if previous and (last := previous.tokens):
            tokenizer, settings = self._chat.tokenizer, self._chat.template_kwargs
            text = text_between_turns(tokenizer, messages[-1]["content"], not previous.cut_off, settings)
            ids = tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
            self._waiting[key] = Context([*last.context, *last.sampled, *ids], text)
        else:
            self._waiting[key] = self._chat.context(self._openings[key])
            self._limits[key] = len(self._waiting[key].ids) + (self._trainer.max_completion_length or 2**31)

    def collect(self) -> list[tuple[int, Reply | None]]:
        waiting, self._waiting = dict(sorted(self._waiting.items())), {}
        rooms = {key: room for key, context in waiting.items() if (room := self._limits[key] - len(context.ids)) > 0}
        replies: dict[int, Reply | None] = dict.fromkeys(waiting)
        sampled = self.generate([waiting[key].ids for key in rooms]) if rooms else None
        for (key, room), (ids, logprobs) in zip(rooms.items(), sampled or (), strict=True):
            replies[key] = self._chat.reply(waiting[key], ids[:room], logprobs[:room])
        return list(replies.items())

    def generate(self, prompts: list[list[int]]) -> list[tuple[list[int], list[float]]] | None:
        """Processes sample together, so one with nothing left keeps joining in. None once all have finished."""
        from accelerate.utils import gather_object

        if not any(gather_object([bool(prompts)])):
            return None
        ids, logprobs, *_ = self._trainer._generate_single_turn(prompts or [self._chat.end_ids[:1]], None, {}, 1)
        return [(list(row), list(logprobs[at]) if logprobs else [0.0] * len(row)) for at, row in enumerate(ids)]

    def describe(self) -> dict[str, Any]:
        return {"engine": "trl"}


def _sequence(trajectory: Trajectory) -> tuple[list[int], list[int], list[float], list[int]]:
    turns = [reply.tokens for reply in trajectory.replies if reply.tokens]
    prompt, ids = turns[0].context, [*turns[-1].context, *turns[-1].sampled]
    logprobs, mask = [0.0] * len(ids), [0] * len(ids)
    for turn in turns:
        written = slice(len(turn.context), len(turn.context) + len(turn.sampled))
        logprobs[written], mask[written] = turn.logprobs, [1] * len(turn.sampled)
    return prompt, ids[len(prompt) :], logprobs[len(prompt) :], mask[len(prompt) :]
