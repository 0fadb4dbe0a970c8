"""A small model that sees only length, frequency and place must not find the answer.

It learns on one half of the sample and is scored on the other.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from rlvr_envs.auditing.findings import Finding
from rlvr_envs.auditing.ranking import Candidates, Ranker
from rlvr_envs.auditing.sample import Sample
from rlvr_envs.auditing.strategies import judge_wins
from rlvr_envs.util.grouping import grouped

_WORD = re.compile(r"(?<!\w)-?[0-9]+(?:[./][0-9]+)?(?!\w)|\w+")
_NUMBER = re.compile(r"-?[0-9]{1,100}(?:\.[0-9]+)?")
_BETWEEN_LINES = re.compile(r"\n| (?=\(?[A-J][).] )")
"""A lettered option counts as a line, even where several share one."""
_RANKS_TOLD_APART = 4
_COMMON_ANSWERS = 12
_WORDS_OF_A_QUESTION = 60
_LEAST_SHARE = 0.1
"""A model is trained only if this share of the answers is among its candidates, since it could win no more."""


@dataclass
class _Word:
    """A distinct word of a question."""

    text: str
    first: int
    last: int
    line_length: int
    opens_a_line: bool
    count: int = 0

    @property
    def shape(self) -> tuple[bool, ...]:
        """Words are ranked among those of their shape, such as the numbers, the names or the labels of options."""
        is_letter = len(self.text) == 1 and self.text.isalpha()
        return (self.text[-1].isdigit(), self.text[0].isupper(), is_letter, self.opens_a_line)


_MEASURES: dict[str, Callable[[_Word], float]] = {
    "count": lambda word: word.count,
    "length": lambda word: len(word.text),
    "value": lambda word: float(word.text) if _NUMBER.fullmatch(word.text) else 0,
    "first place": lambda word: word.first,
    "last place": lambda word: word.last,
    "length of its line": lambda word: word.line_length,
}


def surface(sample: Sample) -> Finding:
    questions, answers = sample.questions, [problem.answer for problem in sample.problems]
    learning = list(zip(questions[::2], answers[::2], strict=True))
    common = [answer for answer, count in Counter(answers[::2]).most_common(_COMMON_ANSWERS) if count > 1]
    models: dict[str, tuple[Callable[[str], Candidates], list[tuple[str, str]]]] = {
        "a model that picks a word of the prompt": (
            words_of,
            [(question, word) for question, answer in learning if (word := _as_written(answer, question))],
        ),
        "a model that picks a common answer": (
            partial(_common_answers, common),
            [(question, answer) for question, answer in learning if answer in common],
        ),
    }
    trials = []
    for name, (candidates_of, examples) in models.items():
        if len(examples) >= _LEAST_SHARE * len(learning):
            ranker = Ranker([(candidates_of(question), answer) for question, answer in examples])
            picks = (ranker.pick(candidates_of(question)) for question in questions[1::2])
            trials.append(sample.record(name, "learned", map(sample.answer, sample.problems[1::2], picks)))
    return judge_wins("surface", trials, sample.source.difficulty) if trials else Finding("surface", 0.0)


def _as_written(answer: str, question: str) -> str | None:
    """The word of the question that is the answer, if need be in another case."""
    words, folded = _WORD.findall(question), answer.casefold()
    return answer if answer in words else next((word for word in words if word.casefold() == folded), None)


def words_of(question: str) -> Candidates:
    texts: list[str] = []
    words: dict[str, _Word] = {}
    for line in _BETWEEN_LINES.split(question):
        for column, text in enumerate(_WORD.findall(line)):
            if text not in words:
                words[text] = _Word(text, len(texts), len(texts), len(line), column == 0)
            words[text].last = len(texts)
            words[text].count += 1
            texts.append(text)
    texts.append("")  # This stands both before the first word and after the last.
    features: dict[str, list[Hashable]] = {}
    for shape, alike in grouped(words.values(), lambda word: word.shape).items():
        for word in alike:
            features[word.text] = [shape, word.text, ("count", shape, word.count), ("length", shape, len(word.text))]
            for end, place in (("first", word.first), ("last", word.last)):
                features[word.text] += [
                    (end, "after", texts[place - 1]),
                    (end, "before", texts[place + 1]),
                    (end, "tenth", shape, 10 * place // len(texts)),
                ]
        for name, measure in _MEASURES.items():
            rank_of = {value: rank for rank, value in enumerate(sorted({measure(word) for word in alike}))}
            for word in alike:
                rank = rank_of[measure(word)]
                features[word.text] += [
                    (name, "from the lowest", shape, min(rank, _RANKS_TOLD_APART)),
                    (name, "from the highest", shape, min(len(rank_of) - 1 - rank, _RANKS_TOLD_APART)),
                    (name, "fifth", shape, 5 * rank // len(rank_of)),
                ]
    return features


def _common_answers(answers: Sequence[str], question: str) -> Candidates:
    words = _WORD.findall(question)
    signs: list[Hashable] = [
        "always",
        ("words", len(words)),
        ("lines", question.count("\n")),
        ("rough length", (len(question) ** 4).bit_length()),
        *Counter(words).most_common(_WORDS_OF_A_QUESTION),
        *enumerate(words[:5]),
        *enumerate(words[-5:], -5),
    ]
    return {answer: [(answer, sign) for sign in signs] for answer in answers}
