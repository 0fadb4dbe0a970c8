"""The layouts of code datasets, and how to tell them apart. A new one is an entry here, and a function of a row."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from rlvr_envs.data.layout import ANSWER_COLUMNS, by_column_key, column_key
from rlvr_envs.data.options import DataOptions

CASE_COLUMNS = (
    *("input_output", "public_tests", "private_tests", "generated_tests", "official_tests"),
    *("public_test_cases", "private_test_cases", "test_cases", "tests"),
)
QUERY_COLUMNS = ("query", "sql", "gold_sql")
SCRIPT_COLUMNS = ("sql_context", "context", "schema")
PACKED_TESTS = re.compile(r"e[AFJN][\w+/]{20}[\w+/=\s]*", re.ASCII)
"""Base64 that starts with one of zlib's headers."""

_TELLING = (*CASE_COLUMNS, *QUERY_COLUMNS, "inputs")
_QUESTIONS = ("question", "problem", "description", "problem_statement", "sql_prompt", "prompt", "text")
_ANSWERS = tuple(column for column in ANSWER_COLUMNS if column != "solution")
_TEST_KEY = re.compile(r"""["'](inputs?|outputs?|functional|test_code|assert_case)["']\s*:""")

_FUNCTIONS, _PROGRAMS = "Python tests", "tests of a program or a function"
_PYTHON_OPTIONS = ("seconds", "memory_mb", "in_place")
_PROGRAM_OPTIONS = ("language", "tolerance", "seconds", "memory_mb")
_SQL_OPTIONS = ("databases", "ordered", "any_column_order", "max_steps")
_VERILOG_OPTIONS = ("cycles", "soak", "seconds")


class CodeLayout(NamedTuple):
    name: str
    question: str
    """Its column."""
    verifier: str
    """In a few words."""
    reader: str
    """The `module:function` in this package that turns a row into an `Exercise`."""
    options: tuple[str, ...]


class _Entry(NamedTuple):
    name: str
    columns: str
    """All are needed, and "a|b" is either."""
    reader: str
    verifier: str = _FUNCTIONS
    options: tuple[str, ...] = _PYTHON_OPTIONS
    questions: tuple[str, ...] = _QUESTIONS
    unless: tuple[str, ...] = ()
    """Columns that rule it out."""

    def fits(self, keys: set[str]) -> bool:
        return keys.isdisjoint(self.unless) and all(keys & {*group.split("|")} for group in self.columns.split())


def _programs(name: str, columns: str, reader: str = "programs:tested", *questions: str) -> _Entry:
    return _Entry(name, columns, reader, _PROGRAMS, _PROGRAM_OPTIONS, questions or _QUESTIONS, _ANSWERS)


def _sql(columns: str, unless: tuple[str, ...] = ()) -> _Entry:
    needed = f"{'|'.join(QUERY_COLUMNS)} {columns}"
    return _Entry("text-to-SQL", needed, "queries:sql", "the query's rows", _SQL_OPTIONS, unless=unless)


def _verilog(columns: str, unless: tuple[str, ...] = ()) -> _Entry:
    return _Entry("VerilogEval", columns, "circuits:verilog", "simulation", _VERILOG_OPTIONS, unless=unless)


# The first that fits is taken.
_ENTRIES = (
    _Entry("EvalPlus", "prompt entry_point canonical_solution base_input|plus_input", "evalplus:evalplus"),
    _Entry(
        "LeetCodeDataset",
        "entry_point test completion|starter_code|input_output",
        "leetcode:leetcode_dataset",
        questions=("problem_description", "query"),
    ),
    _Entry("HumanEval", "prompt entry_point test", "functions:humaneval"),
    _Entry("MBPP", "test_list", "functions:mbpp"),
    _verilog("reference|ref task_id|problem_id", unless=_ANSWERS),
    _verilog("prompt canonical_solution detail_description|test"),
    _sql("db_id"),
    _sql("|".join(SCRIPT_COLUMNS), unless=_ANSWERS),
    _programs("LiveCodeBench", "public_test_cases|private_test_cases", "programs:livecodebench", "question_content"),
    _programs("NeMo Gym code", "verifier_metadata", "programs:nemo_gym", "responses_create_params"),
    _programs("code with tests", "|".join(CASE_COLUMNS)),
    _programs("code with tests", "inputs outputs"),
    _Entry("CRUXEval", "input output", "tracing:cruxeval", "Python values", (), ("code",), _QUESTIONS + _ANSWERS),
)
VERL_CODE = CodeLayout("verl code", "prompt", _PROGRAMS, "programs:verl", _PROGRAM_OPTIONS)


def find_code_layout(columns: Collection[str], options: DataOptions) -> CodeLayout | None:
    """None if the user has named a verifier or an answer, which code has no use for."""
    if options.verifier or options.answer_column or options.choices_column:
        return None
    keys = set(map(column_key, columns))
    for entry in _ENTRIES:
        usual = [key for key in entry.questions if key in keys]
        has_question = usual or (options.question_column and entry.questions == _QUESTIONS)
        if has_question and entry.fits(keys):
            question = column_key(options.question_column or usual[0])
            layout = CodeLayout(entry.name, question, entry.verifier, entry.reader, entry.options)
            return layout if question in keys else None
    return None


def holds_code(layout: CodeLayout, rows: Iterable[Mapping[str, Any]]) -> bool:
    """For a file whose columns would also fit math: `tests` may name an exam, and `context` be prose."""
    if layout.reader not in ("programs:tested", "queries:sql"):
        return True
    cells = (str(value).lstrip() for row in rows for key, value in by_column_key(row).items() if key in _TELLING)
    return any(re.match(r"(?i)[\[{(]|select\b|with\b|def check\(", cell) for cell in cells)


def is_verl_code_row(row: Mapping[str, Any]) -> bool:
    """Whether its ground truth holds tests. It is told from the keys alone, since tests can be large."""
    truth = ground_truth(by_column_key(row))
    if not isinstance(truth, str):
        truth = repr(truth) if isinstance(truth, Mapping | list) else ""
    if PACKED_TESTS.fullmatch(truth):
        return True
    if not re.match(r"""\s*\[?\s*\{\s*["']""", truth):
        return False
    keys: set[str] = set()
    for found in _TEST_KEY.finditer(truth):
        keys.add(found[1])
        is_list_of_cases = keys >= {"input", "output"} and truth.lstrip().startswith("[")
        if is_list_of_cases or keys >= {"inputs", "outputs"} or keys & {"functional", "test_code", "assert_case"}:
            return True
    return False


def ground_truth(row: Mapping[str, Any]) -> Any:
    """Of a verl row."""
    if isinstance(reward := row.get("reward_model"), str):
        from rlvr_envs.data.cells import as_nested  # Only tables need it, and it loads the math verifier.

        reward = as_nested(reward)
    return reward.get("ground_truth") if isinstance(reward, Mapping) else None
