"""The settings that read stored data, and those that choose and shape problems."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import force_setattr

from rlvr_envs.core.options import Files, section
from rlvr_verifiers.errors import require_choice
from rlvr_verifiers.spec import AnswerFormat, RewardMode

WHOLE = "all"
"""The split of a user's row when none was asked for."""
VERIFIERS = ("math", "short_answer", "number", "text", "choice", "list", "set")
Mix = list[str | dict[str, Any]]
MIX_HELP = "Envs or a dataset, and a weight: sudoku:2-4=3 or gsm8k.jsonl=1."

_data, _problems = section("Your own data"), section("Problems")


class ReadingOptions(msgspec.Struct, frozen=True, kw_only=True):
    """How to read a dataset whose layout is not enough."""

    question_column: Annotated[str | None, _data("Holds the question. Default: from the layout.")] = None
    answer_column: Annotated[str | None, _data("Holds the right answer. Default: from the layout.")] = None
    choices_column: Annotated[str | None, _data("Holds a list of options. Default: from the layout.")] = None
    verifier: Annotated[str | None, _data(f"{', '.join(VERIFIERS)}. Default: from the data.")] = None
    verifier_options: Annotated[dict[str, Any] | None, _data("Passed to the verifier.")] = None
    skip_bad_rows: Annotated[bool, _data("Count unreadable rows, and go on without them.")] = False
    check_references: Annotated[bool, _data("A row of code is bad unless its reference passes.")] = False

    def __post_init__(self) -> None:
        # TOML has no null, so a config gives the default as an empty value.
        for name in ReadingOptions.__struct_fields__:
            if getattr(self, name) in ("", {}):
                force_setattr(self, name, None)
        require_choice("verifier", self.verifier, (*VERIFIERS, None))

    @property
    def reading(self) -> dict[str, Any]:
        """The settings of this class that differ from their defaults."""
        return {name: getattr(self, name) for name in ReadingOptions.__struct_fields__ if getattr(self, name)}


class DataOptions(ReadingOptions, frozen=True, kw_only=True):
    """All that `load_problems` takes."""

    answer_format: Annotated[
        AnswerFormat | None, _problems("How a reply marks its answer. Default: the task's own.")
    ] = None
    split: Annotated[
        Literal["train", "validation", "test", "held_out"] | None,
        _problems("Default: test in an evaluation and train elsewhere, or all of the data."),
    ] = None


class ProblemOptions(DataOptions, frozen=True, kw_only=True):
    """All that a `ProblemSet` takes."""

    envs: Annotated[list[str], _problems("Env ids, short names or families, with levels if you like: sudoku:2-4.")] = []
    data: Annotated[Files, _problems("Play a dataset, stored or your own. IDs and levels filter it.")] = ""
    mix: Annotated[Mix, _problems(MIX_HELP, metavar="PART=WEIGHT")] = []
    count: Annotated[
        int | None, _problems("Problems in all. Default: 20 for each env and level, or all of the data.", ge=1)
    ] = None
    difficulty: Annotated[str | None, _problems("Levels, such as 3, 0-4 or 1,5,9. Default: 2, or all of the data.")] = (
        None
    )
    seed: Annotated[int, _problems("Fixes the problems.", ge=0, le=2**63 - 1)] = 0
    knobs: Annotated[dict[str, Any], _problems("Override a knob, or a play setting of the envs with tools.")] = {}
    reward: Annotated[RewardMode | None, _problems("`dense` gives partial credit.")] = None
    thinking: Annotated[bool | None, _problems("A reply must close its reasoning.")] = None

    @property
    def for_loading(self) -> DataOptions:
        return DataOptions(**self.reading, answer_format=self.answer_format, split=self.split)
