"""The verifier spec: everything that scoring needs, as versioned JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args

import msgspec

from rlvr_verifiers.errors import SpecError, UsageError
from rlvr_verifiers.verifier import Verifier, verifier_class

AnswerFormat = Literal["boxed", "tags", "plain"]
RewardMode = Literal["binary", "dense"]
SCORING_CHOICES = {"answer_format": get_args(AnswerFormat), "reward": get_args(RewardMode), "thinking": (True, False)}


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    kind: str
    version: int
    args: dict[str, Any]
    answer_format: AnswerFormat = "boxed"
    thinking: bool = False
    reward: RewardMode = "binary"
    play: dict[str, Any] = {}
    wrappers: dict[str, dict[str, Any]] = {}
    unwrapped_prompt: str | None = None
    credit_floor: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0


@dataclass(frozen=True)
class Spec:
    verifier: Verifier
    answer_format: AnswerFormat = "boxed"
    thinking: bool = False
    reward: RewardMode = "binary"
    play: Mapping[str, Any] = field(default_factory=dict)
    """Settings of an episode with tools, where they are not the defaults."""
    wrappers: tuple[str, ...] = ()
    """The names of the wrappers that the stored problem carries. Only rlvr_envs can apply them."""
    credit_floor: float = 0.0
    """The partial credit that a cheap rule earns. Dense reward starts from there."""

    def require_bare(self) -> None:
        """Raises if judging by the verifier alone would ignore wrappers."""
        if self.wrappers:
            raise UsageError(
                f"this problem carries wrappers ({', '.join(self.wrappers)}), which would be ignored here; "
                "use rlvr_envs.score, rlvr_envs.wrappers.Playthrough, `rlvr eval`, `rlvr train` or an adapter"
            )

    def to_dict(self) -> dict[str, Any]:
        # An inherited kind would be read back as the parent class, and score by the parent's rules.
        if "kind" not in vars(type(self.verifier)):
            raise SpecError(f"{type(self.verifier).__name__} must be a Verifier that sets a `kind` of its own")
        stored = {
            "kind": self.verifier.kind,
            "version": self.verifier.version,
            "args": self.verifier.to_args(),
            "answer_format": self.answer_format,
            "thinking": self.thinking,
            "reward": self.reward,
        }
        if self.play:
            stored["play"] = dict(self.play)
        if self.credit_floor:
            stored["credit_floor"] = self.credit_floor
        return stored

    @classmethod
    def read(cls, data: Mapping[str, Any] | str) -> "Spec":
        try:
            stored = msgspec.convert(msgspec.json.decode(data) if isinstance(data, str) else data, _Stored)
        except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            raise SpecError(f"broken verifier spec: {error}") from error
        if bool(stored.wrappers) == (stored.unwrapped_prompt is None):
            raise SpecError("broken verifier spec: wrappers and unwrapped_prompt go together; see with_wrappers")
        kind = verifier_class(stored.kind)
        if not 1 <= stored.version <= kind.version:
            raise SpecError(
                f"this release reads {stored.kind!r} specs up to version {kind.version}, "
                f"not {stored.version}; upgrade the package"
            )
        try:
            verifier = kind.from_args(stored.args, stored.version)
            verifier.validate()
        except (msgspec.MsgspecError, ValueError) as error:
            raise SpecError(f"broken {stored.kind!r} spec: {error}") from error
        scoring = (stored.answer_format, stored.thinking, stored.reward)
        return cls(verifier, *scoring, stored.play, tuple(stored.wrappers), stored.credit_floor)
