"""What verifiers of written answers share: only an answer that the reply commits to is judged as one."""

from contextlib import suppress
from typing import ClassVar

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.reading import doubts, rivals
from rlvr_verifiers.reading.copies import is_part_of, without_copy
from rlvr_verifiers.reading.marks import Mark, last_mark
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.unmarked import span_of
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier


class TextVerifier(Verifier):
    """A denied answer is found as "not X", and a hedge as "X or Y". No `check` may pay for either."""

    optional_fields: ClassVar[tuple[str, ...]] = ("question",)
    question: str = ""
    """A field of the verifiers that can be told their question."""
    is_game: ClassVar[bool] = False
    """Whether the answer is one move of several, so that "let me try 50" gives it."""
    may_be_unknown: ClassVar[bool] = False
    """Whether "it cannot be determined" may be the answer, and so is no refusal."""

    @property
    def names_a_fault(self) -> bool:
        """Whether the task is to find something wrong, so that calling the answer wrong does not deny it."""
        return False

    def find_answer(self, text: str, unmarked: bool) -> str | None:
        text = self.own_words(text)
        if mark := last_mark(text):
            return self.marked_answer(text, mark, unmarked) if mark.content.strip() else ""
        return self.unmarked_answer(text) if unmarked else None

    def own_words(self, text: str) -> str:
        """The reply without any copy of the question, unless that is the very answer."""
        if self.question and (rest := without_copy(text, self.question)) != text and not self.is_right(self.question):
            return rest
        return text

    def marked_answer(self, text: str, mark: Mark, unmarked: bool) -> str:
        answer = mark.content
        if len(text) == mark.end - mark.start or doubts.is_announced_last(text, mark.start, mark.end):
            return answer
        revision = rivals.revision_after(text, mark.end, answer, self.find_unmarked)
        if revision and self.contradicts(revision, answer):
            return self.unmarked_answer(text[mark.end :]) if unmarked else f"{answer} or {revision}"
        marks, is_offer = rivals.marks_side_by_side(text, mark)
        if len(marks) > 1 and not is_offer and rivals.name_different_things(text, marks) and self.is_right(answer):
            marks = [mark]
        if not all(self.agree(each.content, answer) for each in marks[:-1]):
            answer = (" or " if is_offer else ", ").join(rivals.with_label(text, each) for each in marks)
        return self.as_meant(text, marks[0].start, mark.end, answer, is_marked=True)

    def unmarked_answer(self, text: str) -> str:
        answer = self.find_unmarked(text)
        if not answer.strip() or is_part_of(text, self.question, answer):
            return ""
        return self.as_meant(text, *span_of(answer, text), answer, is_marked=False)

    def as_meant(self, text: str, start: int, end: int, answer: str, is_marked: bool) -> str:
        """The answer at this place with any denial or rival beside it, or "" if the reply does not commit to it."""
        context = doubts.context_of(text, start, end)
        if doubts.is_denied(context, self.names_a_fault):
            return f"not {answer}"
        if doubts.is_refused(context, is_marked, self.may_be_unknown):
            return ""
        if not is_marked and doubts.is_part_of_a_task(context):
            return ""
        if not self.is_game and (doubts.is_unfinished(context) or (not is_marked and doubts.is_left_open(context))):
            return ""
        before = rivals.rival_before(text, start, end, answer, self.find_unmarked)
        for rival in (before, rivals.rival_after(text, end, answer, self.find_unmarked)):
            if rival and self.contradicts(rival, answer) and not (is_marked and rivals.is_settled(text, start, end)):
                return f"{answer} or {rival}"
        return answer

    def contradicts(self, words: str, answer: str) -> bool:
        """Whether words beside the answer give another one."""
        return not self.agree(words, answer)

    def agree(self, one: str, other: str) -> bool:
        """Whether giving both is no hedge: they read alike, or both are right."""
        read_alike = without_markup(one).casefold().split() == without_markup(other).casefold().split()
        return read_alike or (self.is_right(one) and self.is_right(other))

    def is_right(self, answer: str) -> bool:
        with suppress(Wrong, OverLimit):
            return self.check(answer.strip())
        return False
