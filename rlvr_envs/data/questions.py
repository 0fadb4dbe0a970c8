"""Turn rows of questions and answers into problems."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from rlvr_envs.core.problem import Problem
from rlvr_envs.core.prompts import INSTRUCTIONS, without_stock_instructions
from rlvr_envs.core.registry import DATASET
from rlvr_envs.data.answer_forms import TEXT_SHARE, Form
from rlvr_envs.data.choices import Choices, Ways
from rlvr_envs.data.golds import Golds, Judging, takes_question
from rlvr_envs.data.items import Item, ItemReader
from rlvr_envs.data.layout import Columns, by_column_key, column_key, find_layout, question_key, why_no_layout
from rlvr_envs.data.options import WHOLE, DataOptions
from rlvr_envs.data.report import LoadReport
from rlvr_envs.data.spreadsheets import require_undamaged_answer, require_undamaged_options
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_envs.util.records import Records
from rlvr_generators.identity import digest, split_of
from rlvr_verifiers.errors import UsageError
from rlvr_verifiers.extraction import marked
from rlvr_verifiers.reading.marks import last_mark
from rlvr_verifiers.scoring import judge_answer
from rlvr_verifiers.spec import Spec
from rlvr_verifiers.verifier import Verifier

Rows = Iterable[tuple[str, dict[str, Any]]]
_EXAMPLE_OF_THE_FORMAT = re.compile(r"(?i)(?:e\.g\.|i\.e\.|example|like|such as|format)[^.]{0,60}(?:\\boxed|<answer>)")
_ASKS_FOR_LETTER = re.compile(r"(?i)\b(?:what|which) (?:\w+ ){0,3}(?:letter|vitamin|grade|note|key|blood|symbol)\b")
_REFERS_TO_OPTIONS = re.compile(r"(?i)\bwhich (?:one )?of (?:the following|these)\b")


def problems_from(
    rows: Rows, names: Collection[str], options: DataOptions, report: LoadReport, is_delimited: bool
) -> Iterator[Problem | None]:
    """One for each row, and None for a bad row. `names` are the columns of the first rows, and have a layout.

    The rows are read once, and wait in compact form until the last has shown what the file is like.
    """
    maker, waiting = _ProblemMaker(_columns(names, options, "the file"), options, is_delimited), Records()
    for read in _items(rows, names, options, report):
        waiting.append(read and read.to_record())
        if read:
            maker.count(read)
    maker.decide()
    for index in range(len(waiting)):
        record, problem = waiting[index], None
        if record:
            item = Item.from_record(record)
            try:
                problem = maker.problem(item)
            except UsageError:
                raise
            except ValueError as error:
                _report_bad(report, item.place, error)
        yield problem


def _items(rows: Rows, names: Collection[str], options: DataOptions, report: LoadReport) -> Iterator[Item | None]:
    known, reader = dict.fromkeys(names), None
    for place, row in rows:
        if not (reader and row.keys() <= known.keys()):  # JSON rows need not all have the same keys.
            known |= dict.fromkeys(row)
            reader = ItemReader(_columns(known, options, place), list(map(column_key, known)), options)
        try:
            yield reader.item(place, by_column_key(row))
        except ValueError as error:
            _report_bad(report, place, error)
            yield None


def _report_bad(report: LoadReport, place: str, error: ValueError) -> None:
    tell = report.leave_out if isinstance(error, Unjudgeable) else report.refuse
    tell(f"{place}: {error}")


def _columns(names: Collection[str], options: DataOptions, place: str) -> Columns:
    if not (columns := find_layout(names, options)):
        raise DataError(f"{place}: {why_no_layout(names, options)}")
    return columns


class _ProblemMaker:
    """Knows what only the whole file tells: how it names options, whether its answers are texts, and its ids."""

    def __init__(self, columns: Columns, options: DataOptions, is_delimited: bool) -> None:
        self._golds, self._options, self._is_delimited = Golds(options), options, is_delimited
        self._ways, self._items, self._bare_letters = Ways(columns.choices), 0, 0
        self._ids: set[str] = set()
        self._answers: Counter[str] = Counter()
        self._texts: Counter[str] = Counter()

    def count(self, item: Item) -> None:
        self._items += 1
        self._bare_letters += _lacks_its_options(item)
        self._ids.add(item.id)
        self._answers[item.source] += item.form is not None
        self._texts[item.source] += item.form is Form.TEXT
        if isinstance(item.answer, Choices):
            self._ways.count(item.answer)

    def decide(self) -> None:
        """After all items are counted, and before any problem is made."""
        self._way = self._ways.common()
        self._keeps_ids = "" not in self._ids and len(self._ids) == self._items
        self._ids.clear()
        self._text_sources = {
            source for source, count in self._texts.items() if count and count >= TEXT_SHARE * self._answers[source]
        }
        if self._items and self._bare_letters == self._items and not self._options.verifier:
            raise DataError(
                "every answer is a letter, but no options were found; name their columns with --choices-column, "
                "or pass --verifier short_answer if the letters are the answers themselves"
            )

    def problem(self, item: Item) -> Problem:
        among_texts = item.layout.is_text or item.source in self._text_sources
        self._require_undamaged(item, among_texts)
        if not self._options.verifier and _lacks_its_options(item) and _REFERS_TO_OPTIONS.search(item.task):
            raise Unjudgeable("the answer is the letter of an option that the question does not show")
        judging = self._golds.judging(item, self._way, among_texts)
        listed = item.answer.listed if isinstance(item.answer, Choices) else ""
        question = without_stock_instructions(item.task + listed)
        args = {**judging.args, "question": question} if takes_question(judging.verifier) else judging.args
        _require_work(judging, question)
        return Problem(
            id=item.id if self._keeps_ids else _content_id(item.identity + listed, judging.answer),
            env_id=DATASET,
            difficulty=item.level,
            split=split_for(item.identity, self._options),
            prompt=item.text + listed + self._instruction(item, judging, bool(listed)),
            answer=judging.answer,
            verifier=stored_spec(judging.verifier, args, self._options),
        )

    def _require_undamaged(self, item: Item, among_texts: bool) -> None:
        if self._options.verifier in ("text", "short_answer"):
            return
        if isinstance(item.answer, Choices):
            require_undamaged_options(item.answer.texts, item.task)
        elif isinstance(item.answer, str):  # A spreadsheet leaves a list as it is.
            require_undamaged_answer(item.answer, item.task, among_texts=among_texts, is_delimited=self._is_delimited)

    def _instruction(self, item: Item, judging: Judging, lists_options: bool) -> str:
        asked = self._options.answer_format
        if judging.verifier.reads_whole_reply:
            if self._options.verifier_options or asked not in (None, "plain"):
                raise UsageError(
                    "IFEval's rows judge the whole reply, so they take no answer format or verifier options"
                )
            return ""
        if item.layout.is_whole_prompt and not asked:
            return ""
        noun, example = "final answer", "ANSWER"
        if lists_options or self._options.verifier == "choice":
            noun, example = "choice's letter", "LETTER"
        return f"\n\n{INSTRUCTIONS[asked or 'boxed'].format(noun)} {marked(example, asked or 'boxed')}"


def stored_spec(verifier: type[Verifier], args: Mapping[str, Any], options: DataOptions) -> dict[str, Any]:
    """The spec of a user's row. `Spec.to_dict` would give each row a copy of its database."""
    scoring = {"answer_format": options.answer_format or "plain", "thinking": False, "reward": "binary"}
    return {"kind": verifier.kind, "version": verifier.version, "args": args} | scoring


def split_for(question: str, options: DataOptions) -> str:
    """The split follows the question alone, so that a repeat with another answer or spacing cannot cross it."""
    return split_of(digest(DATASET, question_key(question))) if options.split else WHOLE


def _content_id(question: str, answer: str) -> str:
    return "p" + (digest(DATASET, question, answer) if answer else digest(DATASET, question)).hex()[:23]


def _lacks_its_options(item: Item) -> bool:
    """Options that are shown have a second one, and a point or a set that is asked for has its letter in the text."""
    if item.answer not in ("A", "B", "C", "D", "E") or _ASKS_FOR_LETTER.search(item.task):
        return False
    return not re.search(rf"(?<![A-Za-z])(?:[Bb]|(?!A [a-z]){item.answer})(?![A-Za-z])", item.text)


def _require_work(judging: Judging, question: str) -> None:
    """What the question marks as an answer is judged only where it could win, which is rare, to keep loading quick.

    An example of the format is the same in every row, so a copy of it is only a guess.
    """
    answer = judging.answer
    is_given_away = len(question) < 2 * len(answer) + 10 and _bare(question) == _bare(answer)
    mark = last_mark(question) if answer and answer in question and not is_given_away else None
    if mark and not _EXAMPLE_OF_THE_FORMAT.search(question):
        verifier = judging.verifier.from_args(dict(judging.args), judging.verifier.version)
        is_given_away = judge_answer(Spec(verifier), mark.content.strip()).correct
    if is_given_away:
        raise Unjudgeable("the question shows its answer, so a reply that only copies it wins")


def _bare(text: str) -> str:
    return question_key(text.strip("$ "))
