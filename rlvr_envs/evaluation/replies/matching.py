"""Find the problem that each record of replies answers. Where two readings differ, neither is guessed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rlvr_envs.core.problem import Problem, peek_spec
from rlvr_envs.data.layout import ANSWER_COLUMNS, ID_COLUMNS, QUESTION_COLUMNS, question_key
from rlvr_envs.evaluation.replies.records import Record
from rlvr_envs.util.files import DataError

_ID_KEYS = ("custom_id", *ID_COLUMNS, "task_id", "key", "qid", "uuid")
_PROBLEM_KEY = re.compile(
    r"(?:doc|problem|question|prompt|example|instance|item|task|data|dataset|row|line|q)_?"
    r"(?:id|idx|index|no|num|number)|idx|index|row|i"
)
_OTHER_KEY = re.compile(r"\w*(?:id|idx|index)")
"""It may number the problems, or something else, such as the samples of one."""
_SERVERS_ID = re.compile(r"(?:chatcmpl|cmpl|batch_req|msg|resp|gen|vllm)[-_]\w{3}")
_FEWEST_NUMBERED = 4
"""Fewer scores or counts could look like positions by chance."""
_NUMBERED = re.compile(r"(.*?)([0-9]{1,12})")


@dataclass(frozen=True)
class DatasetRow:
    labels: Mapping[str, str]
    problem: Problem | None
    """None if loading left the row out."""


Reading = dict[str, DatasetRow]
"""What each value of a key stands for."""


def is_key(name: str) -> bool:
    return name in _ID_KEYS or bool(_PROBLEM_KEY.fullmatch(name) or _OTHER_KEY.fullmatch(name))


def match(
    records: Sequence[Record], rows: Sequence[DatasetRow], has_splits: bool, has_gaps: bool
) -> list[Problem | None]:
    """None for a reply to a row that was left out. With `has_gaps`, such rows are missing from `rows`."""
    ids = _by_id(rows)
    why_no_positions = "a position needs one split's folder" if has_splits else ""
    why_no_positions = "rows were left out, at places that are not known" if has_gaps else why_no_positions
    if not (key := _key(records, rows, ids)):
        if has_gaps:
            raise DataError(f"{records[0].place}: no 'id' key, and replies cannot go by order: {why_no_positions}")
        _refuse_another_order(records, rows)
        return _by_order(records, rows)
    if lacking := next((record for record in records if key not in record.labels), None):
        raise DataError(f"{lacking.place}: no {key!r} key, which other replies have")
    values = [record.labels[key] for record in records]
    if key in _ID_KEYS and ids.keys() >= set(values) and _column(rows, key) in ({}, ids):
        return [ids[value].problem for value in values]
    readings = _readings(key, values, rows, ids, has_positions=not why_no_positions)
    fitting = {
        name: [each[value].problem for value in values] for name, each in readings.items() if each.keys() >= {*values}
    }
    if not fitting:
        closest = max(readings.values(), key=lambda reading: len(reading.keys() & values))
        record = next(record for record in records if record.labels[key] not in closest)
        reason = f"; {why_no_positions}" if why_no_positions and record.labels[key].isdigit() else ""
        raise DataError(f"{record.place}: no problem has the {key} {record.labels[key][:60]!r}{reason}")
    agreeing = {name: problems for name, problems in fitting.items() if not _misquoting(records, problems)}
    if not agreeing and (stray := _misquoting(records, next(iter(fitting.values())))):
        raise DataError(f"{stray.place}: its {key} is {stray.labels[key]!r}, but it quotes another question")
    (name, problems), *others = agreeing.items()
    if other := next((other for other, found in others if found != problems), None):
        raise DataError(
            f"{records[0].place}: {key!r} may be {name} or {other}; give each reply its problem's 'id', "
            "or its row's position from 0 as 'doc_id'"
        )
    return problems


def _key(records: Sequence[Record], rows: Sequence[DatasetRow], ids: Reading) -> str | None:
    """The surest of the records' labels that says which problem they answer."""
    values: dict[str, list[str]] = {}
    for record in records:
        for name, value in record.labels.items():
            values.setdefault(name, []).append(value)
    named = [name for name in _ID_KEYS if name in values] + [name for name in values if _PROBLEM_KEY.fullmatch(name)]
    others = [name for name in values if name not in (*named, *QUESTION_COLUMNS, *ANSWER_COLUMNS)]

    def is_an_id(name: str) -> bool:
        return not ids.keys().isdisjoint(values[name])

    def says_nothing(name: str) -> bool:
        """Such as a server's name for its answer, the index of a request's only choice, or the dataset's name."""
        is_constant = len(set(values[name])) == 1 and len(records) == len(rows) > 1
        value = values[name][0]
        is_a_title = name != "id" and not value.isdigit() and not _column(rows, name)
        return (is_constant and (value == "0" or is_a_title)) or all(map(_SERVERS_ID.match, values[name]))

    def is_a_shared_name(name: str) -> bool:
        """A few numbers, such as scores, may be in the dataset's column of the same name by chance."""
        column, found = _column(rows, name), set(values[name])
        is_telling = len(found) == len(column) or not any(map(str.isdigit, found))
        return len(rows) > 1 and column.keys() >= found and is_telling

    def is_a_count(name: str) -> bool:
        return len(set(values[name])) == len(records) > 1 and all(map(str.isdigit, values[name]))

    candidates: Iterable[Iterable[str]] = (
        # A number that is also an id may be a running count, so a column of the key's own name is surer.
        (name for name in named if name in _ID_KEYS and is_an_id(name) and not values[name][0].isdigit()),
        (name for name in named if _column(rows, name) and not says_nothing(name)),
        (name for name in named if name in _ID_KEYS and is_an_id(name)),
        (name for name in others if is_a_shared_name(name)),
        (name for name in named if not says_nothing(name)),
        (name for name in others if is_key(name) and (is_a_count(name) or ids.keys() >= set(values[name]))),
    )
    return next((name for names in candidates for name in names), None)


def _readings(
    key: str, values: list[str], rows: Sequence[DatasetRow], ids: Reading, has_positions: bool
) -> dict[str, Reading]:
    if own := _column(rows, key):
        return {f"the column {key!r}": own if own.keys() & values else ids}
    columns = {name: column for name in rows[0].labels if is_key(name) and (column := _column(rows, name))}
    readings = {"an id": ids} | {f"the column {name!r}": column for name, column in columns.items()}
    # A dataset with ids of its own is not meant by replies with other ids.
    if has_positions and not (key in _ID_KEYS[1:] and columns.keys() & _ID_KEYS):
        positions = {"a position from 0": _counted(rows, 0)}
        if key == "doc_id":
            return positions
        readings |= positions | {"a position from 1": _counted(rows, 1)}
        if len(set(values)) == len(loaded := [row for row in rows if row.problem]):
            readings |= {
                f"a position from {start} among the rows that load": _counted(loaded, start) for start in (0, 1)
            }
    # Batch APIs want a text, so people write request-7, or pad it with zeros.
    parts = [found for value in values if (found := _NUMBERED.fullmatch(value))]
    if len(parts) < len(values) or len({found[1] for found in parts}) > 1 or _any_fits(readings, values):
        return readings
    numbers = {found[0]: str(int(found[2])) for found in parts}
    return {
        name: each | {value: each[number] for value, number in numbers.items() if number in each}
        for name, each in readings.items()
    }


def _any_fits(readings: Mapping[str, Reading], values: list[str]) -> bool:
    return any(not reading.keys().isdisjoint(values) for reading in readings.values())


def _counted(rows: Sequence[DatasetRow], start: int) -> Reading:
    return {str(position): row for position, row in enumerate(rows, start)}


def _column(rows: Sequence[DatasetRow], name: str) -> Reading:
    """Empty unless it tells the problems apart."""
    reading: Reading = {}
    for row in rows:
        if name not in row.labels:
            if row.problem:
                return {}
        elif (known := reading.setdefault(row.labels[name], row)) is not row and known.problem != row.problem:
            return {}
    return reading


def _by_id(rows: Sequence[DatasetRow]) -> Reading:
    ids: Reading = {}
    for row in rows:
        if not row.problem:
            continue
        known = ids.setdefault(row.problem.id, row).problem
        if known and known is not row.problem and peek_spec(known) != peek_spec(row.problem):
            raise DataError(
                f"the id {known.id} occurs with two different verifier specs; score each dataset on its own"
            )
    left_out = {row.labels[name]: row for row in rows if not row.problem for name in _ID_KEYS if name in row.labels}
    return left_out | ids


def _refuse_another_order(records: Sequence[Record], rows: Sequence[DatasetRow]) -> None:
    """A column of any name may hold the positions. It may also be a rank, so it is not taken for the key."""
    if len(records) < _FEWEST_NUMBERED or all(record.question for record in records):
        return
    counts = [list(_counted(rows, start)) for start in (0, 1)]
    for name in records[0].labels:
        values = [record.labels.get(name, "") for record in records]
        if values not in counts and any(set(values) == set(count) for count in counts):
            raise DataError(
                f"{records[0].place}: {name!r} numbers the replies in another order than the file's; "
                "name it 'idx' if it is the row's position, or else remove it"
            )


def _by_order(records: Sequence[Record], rows: Sequence[DatasetRow]) -> list[Problem | None]:
    problems = [row.problem for row in rows]
    loaded = [problem for problem in problems if problem]
    if len(records) == len(loaded) and all(record.question for record in records):
        problems = list(loaded)  # The questions will confirm it.
    if len(records) != len(problems):
        left_out = f" and {len(rows) - len(loaded):,} rows that were left out" * (len(loaded) < len(rows))
        raise DataError(
            f"{records[0].place}: no 'id' key, so replies go by order, which needs one for each row; "
            f"there are {len(records):,} replies for {len(loaded):,} problems{left_out}"
        )
    if record := _misquoting(records, problems):
        row = records.index(record) + 1
        raise DataError(f"{record.place}: replies with no id go by order, but this is not the question of row {row}")
    return problems


def _misquoting(records: Sequence[Record], problems: Sequence[Problem | None]) -> Record | None:
    """The first that quotes another question. A quote may be a part of the prompt, or hold it in a template."""
    for record, problem in zip(records, problems, strict=True):
        if problem and (quoted := question_key(record.question)) and quoted not in question_key(problem.prompt):
            paragraphs = (question_key(text)[:200] for text in problem.question.split("\n\n"))
            if max(paragraphs, key=len) not in quoted and question_key(problem.question.split("\n\n")[0]) not in quoted:
                return record
    return None
