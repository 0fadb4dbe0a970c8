"""Read IFEval's layout: a prompt, the ids of its instructions, and their arguments."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty, question_text
from rlvr_envs.data.layout import ID_COLUMNS, by_column_key, question_key
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.files import DataError
from rlvr_envs.problem import Problem
from rlvr_envs.registry import DATASET
from rlvr_generators.identity import digest, split_of
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.instructions.verifier import FollowsInstructions
from rlvr_verifiers.spec import Spec


def instruction_problems(
    rows: Sequence[tuple[str, dict[str, Any]]], options: DataOptions, refuse: Callable[[str], None]
) -> Iterator[Problem]:
    """The prompt is left as it is, and the whole reply is judged. There is no reference answer."""
    if options.verifier_options or options.answer_format not in (None, "plain"):
        raise UsageError("IFEval's rows judge the whole reply, so they take no answer format or verifier options")
    keyed = [by_column_key(row) for _, row in rows]
    ids = [next((row[name] for name in ("key", *ID_COLUMNS) if not is_empty(row.get(name))), "") for row in keyed]
    ids = [str(own).strip().removesuffix(".0") for own in ids]
    keeps_ids = len(set(ids) - {""}) == len(ids)
    for (place, _), row, own_id in zip(rows, keyed, ids, strict=True):
        try:
            prompt = question_text(row.get("prompt"))
            spec = Spec.read(Spec(FollowsInstructions(_constraints(row)), "plain").to_dict()).to_dict()
        except ValueError as error:
            refuse(f"{place}: {error}")
            continue
        split = split_of(digest(DATASET, question_key(prompt))) if options.split else WHOLE
        yield Problem(
            own_id if keeps_ids else "p" + digest(DATASET, prompt).hex()[:23], DATASET, 0, split, prompt, "", spec
        )


def _constraints(row: Mapping[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    names, arguments = as_nested(row.get("instruction_id_list")), as_nested(row.get("kwargs"))
    if not (isinstance(names, list) and isinstance(arguments, list) and len(names) == len(arguments)):
        raise DataError("instruction_id_list and kwargs must be lists of one length")
    if not all(isinstance(each, Mapping) for each in arguments):
        raise DataError("each entry of kwargs must be an object")
    # Tables give every entry every key, and make whole numbers beside a null into floats.
    return [
        (str(name).strip(), {key: _plain(value) for key, value in each.items() if not is_empty(value)})
        for name, each in zip(names, arguments, strict=True)
    ]


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value
