"""Tell the layouts of code datasets apart."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from rlvr_envs.data.layout import ANSWER_COLUMNS, by_column_key, column_key
from rlvr_envs.data.options import DataOptions

CASE_COLUMNS = (
    *("input_output", "public_tests", "private_tests", "generated_tests", "official_tests"),
    *("public_test_cases", "test_cases", "tests"),
)
QUERY_COLUMNS = ("query", "sql", "gold_sql")
SCRIPT_COLUMNS = ("sql_context", "context", "schema")
_TELLING = (*CASE_COLUMNS, *QUERY_COLUMNS, "inputs")
_QUESTIONS = ("question", "problem", "description", "problem_statement", "sql_prompt", "prompt", "text")


class CodeLayout(NamedTuple):
    name: str
    question: str
    verifier: str = "tests that are run"


VERL_CODE = CodeLayout("stdio", "prompt")


def is_verl_code_row(row: Mapping[str, Any]) -> bool:
    reward = by_column_key(row).get("reward_model")
    truth = reward.get("ground_truth") if isinstance(reward, Mapping) else None
    return isinstance(truth, str) and bool(re.match(r'\s*\{\s*"(?:inputs|outputs|fn_name)"', truth))


def find_code_layout(columns: Collection[str], options: DataOptions) -> CodeLayout | None:
    """None if the user has named a verifier or an answer, which code has no use for."""
    keys = set(map(column_key, columns))
    named = (column_key(options.question_column),) if options.question_column else _QUESTIONS
    question = next((key for key in named if key in keys), None)
    if not question or options.verifier or options.answer_column or options.choices_column:
        return None
    has_answer = bool(keys & {*ANSWER_COLUMNS} - {"solution"})
    signs = {
        "humaneval": keys >= {"prompt", "entry_point", "test"},
        "mbpp": "test_list" in keys,
        "verilog": bool(keys & {"reference", "ref"} and keys & {"task_id", "problem_id"} and not has_answer)
        or (keys >= {"prompt", "canonical_solution"} and bool(keys & {"detail_description", "test"})),
        "sql": bool(keys & {*QUERY_COLUMNS} and ("db_id" in keys or (keys & {*SCRIPT_COLUMNS} and not has_answer))),
        "stdio": bool(keys & {*CASE_COLUMNS} or keys >= {"inputs", "outputs"}) and not has_answer,
    }
    return next((CodeLayout(name, question) for name, fits in signs.items() if fits), None)


def holds_code(layout: CodeLayout, rows: Iterable[Mapping[str, Any]]) -> bool:
    """For a file whose columns would also fit math: `tests` may name an exam, and `context` be prose."""
    cells = (str(value).lstrip() for row in rows for key, value in by_column_key(row).items() if key in _TELLING)
    return layout.name not in ("stdio", "sql") or any(re.match(r"(?i)[\[{(]|select\b|with\b", cell) for cell in cells)
