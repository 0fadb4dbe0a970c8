"""The types of the entries in the table of reply formats."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

from rlvr_verifiers.errors import UsageError, require_choice

CallBody = Literal["json", "named", "tags", "elements", "python", "keys", "code"]


@dataclass(frozen=True)
class CallSyntax:
    """One way to write a tool call. All but `body` and `quote` are regular expressions."""

    start: str
    """What comes before the body. A group `name` holds the tool's name, where the body does not."""
    body: CallBody = "json"
    _: KW_ONLY
    end: str = ""
    """What follows the arguments in a body of tags, elements or code."""
    argument: str = ""
    """What opens a value in a body of tags or elements. A group `key` names it; a group `json` says it is JSON."""
    argument_end: str = ""
    quote: str = ""
    """What stands around a string in a body of keys."""

    def validate(self) -> None:
        require_choice("the body of a call", self.body, get_args(CallBody))
        start, _, argument, _ = map(_compiled, (self.start, self.end, self.argument, self.argument_end))
        if start.match(""):
            raise UsageError(f"the start of a call must match some text, but {self.start!r} matches none")
        if self.body in ("tags", "elements", "keys") and "name" not in start.groupindex:
            raise UsageError(f"the start of a call with {self.body} needs a group (?P<name>...)")
        has_tags = "key" in argument.groupindex and not argument.match("") and self.argument_end and self.end
        if self.body in ("tags", "elements") and not has_tags:
            raise UsageError(f"a call with {self.body} needs end, argument_end, and argument with a group (?P<key>...)")


@dataclass(frozen=True)
class ReplyFormat:
    """The marks of one family of models. In a mark, `*` stands for letters and digits."""

    name: str
    _: KW_ONLY
    opens: Sequence[str] = ()
    """Marks that open reasoning. The first is the usual one."""
    closes: Sequence[str] = ()
    """Marks that close it. No other family's mark does."""
    opens_reply: Sequence[str] = ()
    """Regular expressions that open reasoning only at a reply's start, since elsewhere they are ordinary text."""
    headers: Sequence[str] = ()
    """Regular expressions for what stands before the reasoning or the final text, and is part of neither."""
    box: tuple[str, str] | None = None
    """The marks around a final answer."""
    end_tokens: Sequence[str] = ()
    calls: Sequence[CallSyntax] = ()
    call_sections: Sequence[str] = ()
    """Marks that stand before the first of a reply's calls."""

    def validate(self) -> None:
        for field in ("opens", "closes", "opens_reply", "headers", "end_tokens", "call_sections", "box"):
            marks = getattr(self, field) or ()
            if not (isinstance(marks, list | tuple) and all(isinstance(mark, str) and mark.strip() for mark in marks)):
                raise UsageError(f"{field} of the reply format {self.name!r} must be a list of texts, not {marks!r}")
        for mark in (*self.opens, *self.closes, *self.end_tokens, *(self.box or ())):
            if mark != mark.strip("*"):
                raise UsageError(f"a mark cannot start or end with *, which stands for letters and digits: {mark!r}")
        if bool(self.opens or self.opens_reply) != bool(self.closes):
            raise UsageError(f"the reply format {self.name!r} needs marks both to open and to close reasoning")
        if set(self.opens) & set(self.closes):
            raise UsageError(f"the reply format {self.name!r} opens and closes reasoning with the same mark")
        if self.box and len(set(self.box)) != 2:
            raise UsageError(f"box of the reply format {self.name!r} must be two different marks, not {self.box!r}")
        for pattern in map(_compiled, (*self.opens_reply, *self.headers)):
            if pattern.groups or pattern.match(""):
                raise UsageError(f"{pattern.pattern!r} must match some text, and have no groups but (?:...)")
        if not (isinstance(self.calls, list | tuple) and all(isinstance(each, CallSyntax) for each in self.calls)):
            raise UsageError(f"calls of the reply format {self.name!r} must be a list of CallSyntax")
        for syntax in self.calls:
            syntax.validate()


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(f"(?:{pattern})")  # As it will stand among others, where global flags are an error.
    except re.error as error:
        raise UsageError(f"{pattern!r} is no regular expression: {error}") from None
