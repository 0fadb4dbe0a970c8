"""A problem, and its stored form: one row of JSON."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from math import isnan
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from rlvr_envs.core.images import size_of
from rlvr_envs.core.prompts import question_of, without_stock_instructions
from rlvr_envs.core.registry import DATASET, installed
from rlvr_envs.util.files import DataError, PathLike, write_records
from rlvr_envs.util.formats import require_version
from rlvr_envs.util.records import Records
from rlvr_verifiers.code.base import RunsCode
from rlvr_verifiers.errors import SpecError, require_choice
from rlvr_verifiers.spec import SCORING_CHOICES, Spec
from rlvr_verifiers.verifier import verifier_class

FORMAT_VERSION, IMAGE_FORMAT_VERSION = 1, 2
"""Only a row with an image has version 2, so that a reader of version 1 refuses it and does not lose the image."""
PACKED_COLUMNS = ("rlvr_problem", "reward_model", "reward_spec", "label")
"""Where the layouts of RL libraries hold the problem."""
_KINDS_WITH_A_QUESTION = ("math", "number", "text", "choice", "list", "set", "instructions")
_WRAPPERS_WITH_TURNS = ("python", "retry")
_RECORDED_FIELDS = ("id", "prompt", "answer", "verifier")


@dataclass(frozen=True)
class Problem:
    """One question, with all that is needed to play and score it, as plain data.

    Attributes:
        id: A hash of the problem's content, or the id that a row of your own data came with.
        env_id: The env that plays it.
        difficulty: Its level.
        split: The split that it belongs to, or "all" for your own data used whole.
        prompt: The whole user message that the model sees.
        answer: One right answer, without a box or tags.
        verifier: The spec that scores replies.
        worked_steps: The steps of a solution, where the task knows them.
        revision: The revision of the task that made it. Mending a task raises this, and moves its problems.
    """

    id: str
    env_id: str
    difficulty: int
    split: str
    prompt: str
    answer: str
    verifier: dict[str, Any] = field(hash=False)
    worked_steps: tuple[str, ...] = ()
    image: str = field(default="", repr=False)
    """What the prompt refers to, as a PNG in a data URL. Empty for a problem that is all text."""
    revision: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 1

    if not TYPE_CHECKING:  # A type checker would then accept any attribute.

        def __getattr__(self, name: str) -> Any:
            """Reads a field that `compacted` has put away."""
            if name not in _RECORDED_FIELDS:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            value = _recorded(self, name)
            # The spec is a dict that its reader may change, so it must be the same one from then on.
            return vars(self).setdefault(name, value) if name == "verifier" else value

    def __getstate__(self) -> dict[str, Any]:
        """A copy of a compacted problem is a plain one, without the records of all the others."""
        return _values(self)

    @property
    def question(self) -> str:
        """The task alone, with no instruction on the answer's format or on the tools."""
        spec = peek_spec(self)
        prompt = spec.get("unwrapped_prompt", self.prompt)
        if self.env_id != DATASET:
            return question_of(prompt)
        # Only the loader knew where a system message ended.
        asked = spec.get("args", {}).get("question")
        if asked and isinstance(asked, str) and asked in prompt:
            return asked
        return without_stock_instructions(question_of(prompt))

    def to_row(self) -> dict[str, Any]:
        """The spec becomes JSON text, so that rows of all tasks fit one table schema."""
        row = _header(self) | _values(self)
        return row | {
            "verifier": json.dumps(row["verifier"], separators=(",", ":")),
            "worked_steps": list(self.worked_steps),
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Problem":
        """A row of any of our layouts. Extra keys are ignored."""
        if text := packed_in(row):
            row = _unpacked(text)
        # Rows that went through pandas hold NumPy values.
        values = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in row.items()}
        version = require_version(values.get("format_version", 1), IMAGE_FORMAT_VERSION)
        values["image"] = _image_in(values, is_required=version == IMAGE_FORMAT_VERSION)
        values["worked_steps"] = values.get("worked_steps") or ()
        if _is_empty_cell(values.get("revision")):
            values["revision"] = 1
        if type(values.get("answer")) in (int, float):
            values["answer"] = str(values["answer"])
        try:
            if isinstance(values.get("verifier"), str):
                values["verifier"] = json.loads(values["verifier"])
        except (ValueError, RecursionError) as error:
            raise DataError(f"the verifier is not valid JSON: {error}") from None
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise DataError(f"not a problem row: {error}") from None


def compacted(problem: Problem, records: Records) -> Problem:
    """An equal problem whose texts and spec are in `records`, and are read from there when they are asked for."""
    compact = object.__new__(Problem)
    object.__setattr__(compact, "_record", (records, len(records)))
    records.append([getattr(problem, name) for name in _RECORDED_FIELDS])
    for name in ("env_id", "split"):
        object.__setattr__(compact, name, sys.intern(getattr(problem, name)))
    for name in ("difficulty", "worked_steps", "image", "revision"):
        object.__setattr__(compact, name, getattr(problem, name))
    return compact


def _recorded(problem: Problem, name: str) -> Any:
    records, index = object.__getattribute__(problem, "_record")
    return records[index][_RECORDED_FIELDS.index(name)]


def peek_spec(problem: Problem) -> dict[str, Any]:
    """`problem.verifier`, only to be read. A pass over a whole dataset then leaves its problems compact."""
    try:
        spec: dict[str, Any] = object.__getattribute__(problem, "verifier")
    except AttributeError:
        spec = _recorded(problem, "verifier")
    return spec


def _values(problem: Problem) -> dict[str, Any]:
    names = (item.name for item in fields(problem))
    return {name: peek_spec(problem) if name == "verifier" else getattr(problem, name) for name in names}


def packed(problem: Problem) -> str:
    """The whole problem as one text, for libraries that pass a single label to the reward."""
    values = _values(problem)
    if not problem.image:
        del values["image"]
    if problem.revision == 1:
        del values["revision"]
    return json.dumps(_header(problem) | values, separators=(",", ":"))


def _header(problem: Problem) -> dict[str, Any]:
    return {"format_version": IMAGE_FORMAT_VERSION if problem.image else FORMAT_VERSION}


def _is_empty_cell(value: object) -> bool:
    """As a table has them where older rows, without some column, were joined to newer ones."""
    return value is None or value == "" or (isinstance(value, float) and isnan(value))


def _image_in(values: Mapping[str, Any], is_required: bool) -> str:
    """In a row without one, tables leave an empty cell, None or NaN."""
    image = values["image"].strip() if isinstance(values.get("image"), str) else ""
    if is_required and not image:
        raise DataError("the row has lost its image: format_version 2 needs a data URL in the 'image' column")
    if not (is_required or image.startswith("data:")):
        return ""
    size_of(image)
    return image


def packed_in(row: Mapping[str, Any]) -> str | None:
    for column in PACKED_COLUMNS:
        value = row.get(column)
        text = value.get("ground_truth") if isinstance(value, Mapping) else value
        if is_packed(text):
            return str(text)
    return None


def is_packed(text: object) -> bool:
    return isinstance(text, str) and text.startswith("{") and '"format_version"' in text and '"env_id"' in text


def _unpacked(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise DataError(f"the stored problem is not valid JSON: {error}") from None


def as_problem(problem_or_row: Problem | Mapping[str, Any] | str) -> Problem:
    if isinstance(problem_or_row, Problem):
        return problem_or_row
    if isinstance(problem_or_row, str):
        if not is_packed(problem_or_row):
            raise DataError(f"expected a Problem or a row from `rlvr generate`, not the text {problem_or_row!r:.60}")
        return Problem.from_row(_unpacked(problem_or_row))
    if not hasattr(problem_or_row, "items"):
        raise DataError(f"expected a Problem or a row, not {type(problem_or_row).__name__}")
    return Problem.from_row(problem_or_row)


def with_scoring(problem: Problem, **settings: object) -> Problem:
    """The problem with its spec's `answer_format`, `reward` or `thinking` replaced, unless given as None."""
    changes = {name: value for name, value in settings.items() if value is not None}
    for name, value in changes.items():
        require_choice(name, value, SCORING_CHOICES[name])
    return replace(problem, verifier=peek_spec(problem) | changes) if changes else problem


def wrappers_of(problem: Problem) -> dict[str, dict[str, Any]]:
    """The settings of each wrapper that the problem carries. Its prompt is then the one that they show."""
    wrappers: dict[str, dict[str, Any]] = peek_spec(problem).get("wrappers", {})
    return wrappers


def wrappers_among(problems: Iterable[Problem]) -> dict[str, dict[str, Any]]:
    """Each wrapper that any of them carries, with its last settings, less the attempt that is each problem's own."""
    carried = {name: settings for problem in problems for name, settings in wrappers_of(problem).items()}
    return {name: {} if name == "self_verification" else settings for name, settings in carried.items()}


def unwrapped(problem: Problem) -> Problem:
    """The problem as it was before it was given wrappers."""
    if not (wrappers_of(problem) and spec_of(problem).wrappers):  # Reading the spec checks their stored form.
        return problem
    spec = {name: value for name, value in peek_spec(problem).items() if name != "wrappers"}
    return replace(problem, prompt=spec.pop("unwrapped_prompt"), verifier=spec)


def takes_turns(problem: Problem) -> bool:
    """Whether an episode may take several replies, by the rules of its env or of its wrappers."""
    if any(name in _WRAPPERS_WITH_TURNS for name in wrappers_of(problem)):
        return True
    entry = installed(problem.env_id)
    return entry is not None and entry.multi_turn


def spec_of(problem: Problem) -> Spec:
    """A user's row whose stored spec has no question is judged with the problem's."""
    stored = peek_spec(problem)
    takes_question = problem.env_id == DATASET and stored.get("kind") in _KINDS_WITH_A_QUESTION
    if takes_question and isinstance(args := stored.get("args"), dict):
        stored = stored if args.get("question") else stored | {"args": args | {"question": problem.question}}
    with naming(problem):
        return Spec.read(stored)


def runs_code(problem: Problem) -> bool:
    return issubclass(verifier_class(peek_spec(problem)["kind"]), RunsCode) or "python" in wrappers_of(problem)


@contextmanager
def naming(problem: Problem) -> Iterator[None]:
    """Says whose spec is broken. A reference that does not run shows only when a reply is judged."""
    try:
        yield
    except SpecError as error:
        raise SpecError(f"problem {problem.id}: {error}") from error


def save_problems(problems: Iterable[Problem], path: PathLike, *, overwrite: bool = False) -> None:
    """Write problems to a JSON Lines file, which appears whole or not at all."""
    write_records(path, (problem.to_row() for problem in problems), overwrite)
