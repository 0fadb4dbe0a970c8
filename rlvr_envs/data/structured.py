"""Ground truths that are objects. Their keys tell which verifier they are for."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rlvr_envs.data.cells import as_nested, is_blank
from rlvr_envs.data.instructions import ifeval_constraints, tulu_constraints
from rlvr_envs.data.layout import by_column_key
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.general.mapping import Mapping as NamedValues
from rlvr_verifiers.instructions.verifier import FollowsInstructions
from rlvr_verifiers.rules.math.countdown import CountdownChecker
from rlvr_verifiers.verifier import Verifier

Truth = Mapping[str, Any]
_ROLE = re.compile(r"(?:\([0-9]+\) *)?(\w+) is an? (\w+)\.?")


class Gold(NamedTuple):
    """A verifier as it is stored."""

    kind: str
    args: dict[str, Any]
    answer: str
    """Empty where the dataset has no reference."""


class Accepted(tuple[Any, ...]):
    """Answers of which any one is right."""

    __slots__ = ()


def _gold(verifier: Verifier, answer: str = "") -> Gold:
    return Gold(verifier.kind, verifier.to_args(), answer)


def _countdown(truth: Truth) -> Gold:
    args = {"numbers": as_nested(truth.get("numbers", truth.get("nums"))), "target": truth["target"]}
    return _gold(CountdownChecker.from_args(args, CountdownChecker.version))


def _knights(truth: Truth) -> Gold:
    lines = [_ROLE.fullmatch(line.strip()) for line in str(truth["solution_text_format"]).strip().splitlines()]
    roles = {line[1]: line[2] for line in lines if line}
    if len(roles) != len(lines):
        raise DataError("each line of solution_text_format must be like '(1) Ida is a knave', with a name of its own")
    return _gold(NamedValues(dict(roles), choices=2), ", ".join(f"{name} is a {role}" for name, role in roles.items()))


def _ifeval(truth: Truth) -> Gold:
    names = truth.get("instruction_id_list", truth.get("instruction_id"))
    return _gold(FollowsInstructions(ifeval_constraints(names, truth.get("kwargs"))))


def _any_of(*keys: str) -> Callable[[Truth], Accepted]:
    def read(truth: Truth) -> Accepted:
        values = (as_nested(truth[key]) for key in keys)
        return Accepted(each for value in values for each in (value if isinstance(value, list) else [value]))

    return read


_SHAPES: dict[tuple[str, ...], Callable[[Truth], Gold | Accepted]] = {
    ("numbers", "target"): _countdown,
    ("nums", "target"): _countdown,
    ("solution_text_format",): _knights,
    ("func_name",): lambda truth: _gold(FollowsInstructions(tulu_constraints(truth))),
    ("instruction_id_list",): _ifeval,
    ("instruction_id", "kwargs"): _ifeval,
    ("value", "aliases"): _any_of("value", "aliases"),  # TriviaQA
    ("text", "answer_start"): _any_of("text"),  # SQuAD
}


def read_structured(given: Truth, source: str) -> Gold | Accepted:
    # Parquet gives every row the keys of all rows.
    truth = {key: value for key, value in by_column_key(given).items() if value is not None}
    if truth.keys() == {"target"}:  # Search-R1. Beside other keys, a target may be a puzzle's.
        return _any_of("target")(truth)
    for keys, read in _SHAPES.items():
        if all(key in truth for key in keys):
            return read(truth)
    if is_blank(truth):
        raise DataError("the answer is missing or empty")
    origin = f" of the data source {source[:40]!r}" if source else ""
    raise Unjudgeable(
        f"the answer{origin} is an object with the keys {', '.join(map(repr, list(truth)[:6]))}, which needs a scorer "
        "of its own; if one key holds a plain answer, name it with --answer-column, as in answer.key"
    )
