"""What a task is: knobs, presets of them by level, and a pure function from a random source to a draft."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_verifiers.errors import RlvrError, UsageError
from rlvr_verifiers.spec import AnswerFormat
from rlvr_verifiers.verifier import Verifier

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class GenerationError(RlvrError, ValueError):
    """The settings allow no problem, or fewer distinct ones than were asked for."""


@dataclass(frozen=True)
class Draft:
    """What a task's `generate` returns: a problem before it gets its id, split and format instruction.

    The `question` states the task, `answer` is one right answer without a box, and `verifier` judges answers. The
    `worked_steps` are optional, and serve for hints and for the `sft` layout.
    """

    question: str
    identity: object
    """The instance as plain data, without wording or display order. The id and the split follow from it."""
    answer: str
    verifier: Verifier
    measure: float | None = None
    """How hard this instance is, by the task's `measure_name`."""
    worked_steps: Sequence[str] = ()
    split: str | None = None
    """Only for a problem made of other tasks' instances: the split that they are all in."""
    image: "NDArray[np.uint8] | None" = field(default=None, compare=False, repr=False)
    """RGB pixels, of the task's `image_size`."""
    example: str | None = None
    """Shown in place of the task's `example`, where the shape of the answer differs between problems."""
    facts: Any = field(default=None, compare=False, repr=False)
    """What the policy is shown, in the order shown, as the task's strategies read it. The default is the question."""
    credit_floor: float = 0.0
    """The partial credit that the best cheap rule earns here, from 0 to 1. Dense reward pays only what is above it."""


ExemptCheck = Literal["variety", "surface", "strategies", "dense"]


class Exemption(NamedTuple):
    """A limit of the audit that a task cannot meet by its nature. The audit still shows the figure, with the reason."""

    check: ExemptCheck
    levels: Collection[int]
    reason: str


class Task(ABC):
    """A generator of one kind of problem. Subclass it as a frozen dataclass whose fields are all made by `knob`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    revision: ClassVar[int] = 1
    """Raise it when a change moves the problems that a seed gives, or their splits or rewards."""
    default_format: ClassVar[AnswerFormat] = "boxed"
    example: ClassVar[str] = "..."
    """Shown in the format instruction. It must never earn any reward."""
    measure_name: ClassVar[str] = "prompt length"
    partial_credit: ClassVar[str | None] = None
    """What dense reward pays for, if anything."""
    levels: ClassVar[LevelTable]
    """The knobs' values at each level. A task sets this, or overrides `at_level`."""
    max_level: ClassVar[int] = 9
    split_namespace: ClassVar[str | None] = None
    """Shared by tasks that pose the same instances. The default is the env's name."""
    image_size: ClassVar[tuple[int, int] | None] = None
    """Height and width, if each problem shows an image."""
    grows_by: ClassVar[Literal["depth", "length"]] = "depth"
    """It is "length" if the task is one known procedure, so that carrying it out is the skill."""
    deliberate_distractors: ClassVar[str | None] = None
    """Which stated facts are there on purpose, although they do not matter."""
    exemptions: ClassVar[Sequence[Exemption]] = ()

    @classmethod
    def at_level(cls, level: int) -> Self:
        """The preset of knobs for a level from 0 to `max_level`."""
        if not isinstance(getattr(cls, "levels", None), LevelTable):
            raise UsageError(
                f"{cls.__name__} must set `levels = LevelTable(...)`, or define the class method `at_level`"
            )
        return cls(**cls.levels.knobs_at(cls, level))

    @abstractmethod
    def generate(self, rng: Rng) -> Draft:
        """One instance, from the knobs and `rng` alone."""

    def strategies(self) -> Sequence[Strategy]:
        """The cheap strategies that must lose with these knobs. The audit reports a task with none as unprobed."""
        return ()

    def invariant(self, identity: Any) -> object:
        """Plain data that no turn, mirror image, renaming or reordering of an instance changes. It decides the split.

        Different instances may share it, which only keeps them in one split.
        """
        return identity

    def disguise(self, identity: Any, rng: Rng) -> object:
        """The identity of a randomly turned, mirrored, renamed or reordered copy, by which `invariant` is audited."""
        return identity

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """New values for this preset's other knobs, so that they fit the ones that the user gave."""
        return {}

    def validate(self) -> None:  # noqa: B027
        """Raise `ValueError` if the knobs do not fit together."""

    def attempts(self, limit: int = 1_000) -> Iterator[int]:
        """Count the tries of a retry loop, and raise when they run out."""
        yield from range(limit)
        raise GenerationError(f"{self} found no problem in {limit:,} attempts; loosen its knobs")


class CodeTask(Task):
    """Its verifier needs the sandbox."""

    answers_in_code: ClassVar[bool] = True

    @property
    def toolchain(self) -> str:
        return "python"
