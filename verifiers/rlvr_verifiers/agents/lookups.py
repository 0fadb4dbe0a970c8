"""The answer is one fact, which only the tools can give."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.agents.base import ToolRules
from rlvr_verifiers.code.base import RunsCode
from rlvr_verifiers.general.text import Text


@dataclass(frozen=True)
class Lookup(ToolRules):
    kind = "lookup"
    many_answers = False

    value: str
    trail: Sequence[str]
    """What is found on the way, ending with the value."""

    def validate(self) -> None:
        Text(self.value).validate()

    def check(self, answer: str) -> bool:
        return Text(self.value).check(answer.strip().strip("'\""))


@dataclass(frozen=True)
class SQLLookup(Lookup, RunsCode):
    kind = "sql_lookup"

    @property
    def toolchain(self) -> str:
        return "sqlite"
