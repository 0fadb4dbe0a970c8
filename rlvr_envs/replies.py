"""Score a file of replies against stored problems."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rlvr_envs.data.layout import ID_COLUMNS, QUESTION_COLUMNS
from rlvr_envs.files import DataError, PathLike, read_records
from rlvr_envs.needs import runs_code
from rlvr_envs.problem import Problem
from rlvr_envs.registry import find
from rlvr_envs.scoring import score
from rlvr_envs.version import __version__
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.sandbox.settings import in_parallel

FORMAT_VERSION = 1
_REPLY_KEYS = ("reply", "replies", "response", "completion")


def score_replies(problems: Sequence[Problem], path: PathLike, may_go_by_order: bool) -> Iterator[dict[str, Any]]:
    """One record for each reply, in the file's order. With no ids, there must be one reply for each problem."""
    by_id: dict[str, Problem] = {}
    for problem in problems:
        if by_id.setdefault(problem.id, problem).verifier != problem.verifier:
            raise DataError(
                f"the id {problem.id} occurs with two different verifier specs; score each dataset on its own"
            )
    rows = list(read_records(path))
    id_keys = (*ID_COLUMNS, *(key for key in ("task_id", "key") if any(str(row.get(key)) in by_id for _, row in rows)))
    has_ids = any(key.strip().casefold() in id_keys for _, row in rows for key in row)
    by_order = may_go_by_order and not has_ids and len(rows) == len(problems)
    if rows and not has_ids and not by_order:
        raise DataError(
            f"{rows[0][0]}: no 'id' key, so replies go by order, which needs one for each row and no skipped rows; "
            f"there are {len(rows):,} replies for {len(problems):,} problems"
        )

    def record(index: int) -> dict[str, Any]:
        place, row = rows[index]
        problem_id = problems[index].id if by_order else str(_field(row, id_keys, place)).strip()
        reply = _field(row, _REPLY_KEYS, place)
        if problem_id not in by_id:
            raise DataError(f"{place}: no problem has the id {problem_id[:60]!r}")
        problem = by_id[problem_id]
        if by_order and _quotes_another_question(row, problem):
            raise DataError(f"{place}: replies with no id go by order, but this is not the question of row {index + 1}")
        turns = [_turn(turn, problem, place) for turn in reply] if isinstance(reply, list) else _text(reply, place)
        try:
            verdict = score(problem, turns)
        except UsageError as error:
            raise DataError(f"{place}: {error}") from error
        return {
            "format_version": FORMAT_VERSION,
            "rlvr_version": __version__,
            "id": problem.id,
            "env_id": problem.env_id,
            "difficulty": problem.difficulty,
            **asdict(verdict),
            "cut_off": row.get("cut_off") is True,
        }

    return (in_parallel if any(map(runs_code, problems)) else map)(record, range(len(rows)))


def _quotes_another_question(row: dict[str, Any], problem: Problem) -> bool:
    asked = [text for key, text in row.items() if key.casefold() in QUESTION_COLUMNS and isinstance(text, str)]
    return bool(asked) and asked[0].strip() not in problem.prompt and problem.prompt[:200] not in asked[0]


def _field(row: dict[str, Any], names: Sequence[str], place: str) -> Any:
    keys = {key.strip().casefold(): key for key in row}
    for name in names:
        if name in keys:
            return row[keys[name]]
    raise DataError(f"{place}: no {names[0]!r} key; the row has {', '.join(map(repr, list(row)[:12])) or 'none'}")


def _turn(turn: object, problem: Problem, place: str) -> object:
    return turn if isinstance(turn, dict) and find(problem.env_id).has_tools else _text(turn, place)


def _text(reply: object, place: str) -> str:
    if isinstance(reply, dict | list):
        raise DataError(f"{place}: a reply must be text, or a list with one text for each turn")
    return "" if reply is None else str(reply)
