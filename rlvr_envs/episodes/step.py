"""What one step of an episode gives."""

from dataclasses import asdict, dataclass, field
from typing import Any

from rlvr_envs.core.gate import Account
from rlvr_verifiers.verdict import Verdict

Info = dict[str, Any]


@dataclass(frozen=True)
class StepResult:
    """What follows from one reply, or from ending an episode early.

    Attributes:
        observation: The text that answers the reply. On the last step, it ends with the verdict's feedback.
        reward: What this step pays. An episode's reward is the sum over its steps.
        reward_parts: This step's reward by its source, which is "outcome", "partial", "steps" or "calls".
            The parts add up to `reward`, and one that is missing is 0.
        valid: Whether the reply could be acted on, because it held an answer, a legal move or a valid tool call.
            A valid reply may still be wrong. Ending an episode early is valid.
        done: Whether the episode has ended, for any reason.
        truncated: Whether it ended because its turns or tokens ran out. It is then `done` too.
        seat: The player who moves next, counted from 0. With one player, it is always 0.
        verdict: How the whole episode fared, once it is done.
        valid_calls: How many calls named a tool and fitted its arguments. It is None for a turn without tools.
        messages: With native tools, the chat messages to add in place of the observation.
        account: How a gated reward came about, once the episode is done.
    """

    observation: str
    reward: float = 0.0
    reward_parts: dict[str, float] = field(default_factory=dict)
    valid: bool = True
    done: bool = False
    truncated: bool = False
    seat: int = 0
    verdict: Verdict | None = None
    valid_calls: int | None = None
    messages: list[dict[str, str]] | None = None
    account: Account | None = None

    def for_gymnasium(self, identity: Info) -> tuple[str, float, bool, bool, Info]:
        """The result as `env.step` returns it, with an `info` that adds to the keys of `identity`."""
        info = identity | {"valid": self.valid}
        if self.valid_calls is not None:
            info["valid_calls"] = self.valid_calls
        if self.messages is not None:
            info["messages"] = self.messages
        if self.account is not None:
            info |= asdict(self.account)
        if self.verdict is not None:
            info |= {name: getattr(self.verdict, name) for name in ("correct", "status", "answer", "feedback")}
        return self.observation, self.reward, self.done and not self.truncated, self.truncated, info
