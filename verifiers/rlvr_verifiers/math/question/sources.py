"""The formulas of a question, as things that an answer may have been copied from."""

import re
from functools import cached_property

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.comparison import Comparison
from rlvr_verifiers.math.nodes import EXPRESSIONS, Node, is_plain, walk
from rlvr_verifiers.math.options import Options
from rlvr_verifiers.math.question.order import is_sorting
from rlvr_verifiers.math.question.shapes import Value, shape, shaped
from rlvr_verifiers.math.question.text import Question
from rlvr_verifiers.verdict import Wrong

_CHOOSING = re.compile(
    r"\bwhich\b[^?]*\b(?:(?:larg|small|great|bigg|high|low|clos|near)(?:er|est)|less|least)\b"
    r"|\b(?:larg|small|great)(?:er|est) (?:of|among)\b|\bwhich (?:one )?of\b(?![^?]*\b(?:equ[ai]|same|simpl|factor))"
)
_OPTIONS = re.compile(r"(?<![\w,] )\bA[.):].{1,300}?\bB[.):].{1,300}?\bC[.):]", re.DOTALL)
_CONVERTING = re.compile(
    r"\b(?:convert|change|(?:re)?write|express|factor(?:i[sz]e)?)\b"
    r"(?! (?:your|the) (?:final )?answer| of\b| in\b)|化[成为]"
)


class Copied(Wrong):
    def __init__(self) -> None:
        super().__init__("The answer repeats the question, instead of working it out.")


class Sources:
    def __init__(self, question: Question, options: Options) -> None:
        self.question = question
        self.options = options

    @cached_property
    def statements(self) -> list[Node]:
        """The formulas, and the items of those that are lists."""
        formulas = self.question.formulas
        return formulas + [part for each in formulas if each.kind in ("list", "record") for part in each.parts]

    @cached_property
    def values(self) -> list[Value]:
        """The single values in them, such as the sides of an equation."""
        return _values(self.question.formulas)

    def compound_values(self, gold: Node, given: Node) -> list[Value]:
        """Those that are no plain numbers, and have only the letters of the gold or the answer."""
        letters = set(
            "".join(part.name for node in (gold, given) for part in walk(node) if part.kind in ("variable", "call"))
        )
        return [value for value in _values(self.question.formulas_in(letters)) if not is_plain(value.written)]

    def has_value(self, node: Node) -> bool:
        return not is_plain(node) and shape(node) in (value.built for value in self.values)

    def are_choices(self) -> bool:
        """Whether they are there to be picked from, or put in order."""
        if _OPTIONS.search(self.question.text):
            return True
        is_choosing = _CHOOSING.search(self.question.request) is not None or is_sorting(self.question)
        return is_choosing and len(self.values) + len(self.question.numbers) > 2

    def are_converted(self) -> bool:
        return self.question.says(("convert", "change", "write", "express", "factor", "化"), _CONVERTING)

    def are_equal(self, gold: Node, source: Node) -> bool:
        # With a budget of its own, so that a huge formula in the question cannot use up the answer's.
        try:
            return Comparison(self.options).same(gold, source)
        except OverLimit:
            return False


def _values(formulas: list[Node]) -> list[Value]:
    waiting, found = list(formulas), []
    while waiting:
        node = waiting.pop()
        if node.kind not in EXPRESSIONS and node.kind != "ratio":
            waiting += node.parts
        elif node.kind != "variable" or node.name == "\\pi":
            found.append(shaped(node))
    return found
