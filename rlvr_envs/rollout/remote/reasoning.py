"""Tell a cut-off answer from cut-off reasoning, where the prompt may have opened it and left no mark in the reply."""

from collections.abc import Callable

from rlvr_envs.rollout.policy import Reply
from rlvr_verifiers.formats.reasoning import opened_by, split


class ReasoningWatch:
    """Learns from the server's template and from the replies whether the model reasons."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell, self._has_told = tell, False
        self.reasons: bool | None = None
        """None until something shows it. Once it is true, it stays so."""

    def see_prompt(self, ending: str) -> None:
        self._learn(bool(opened_by(ending)))

    def see(self, reply: Reply) -> None:
        if _shows_reasoning(reply):
            self._learn(True)
        elif reply.text.strip() and not reply.cut_off:
            self._learn(False)

    def must_wait(self, reply: Reply) -> bool:
        """Whether other replies have yet to show what this one is."""
        return self.reasons is None and _is_unclear(reply)

    def settled(self, reply: Reply) -> Reply:
        """Unfinished reasoning is stored as a server would split it off, so that it scores alike when read again."""
        if self.reasons is False or not _is_unclear(reply):
            return reply
        if self.reasons is None and not self._has_told:
            self._has_told = True
            self._tell(
                "Until a finished reply shows that the model does not reason, a cut-off one counts as unfinished "
                "reasoning. If it never reasons, --no-thinking says so."
            )
        return Reply("", cut_off=True, reasoning=reply.text, extra=reply.extra)

    def _learn(self, reasons: bool) -> None:
        self.reasons = self.reasons or reasons


def _is_unclear(reply: Reply) -> bool:
    return reply.cut_off and bool(reply.text) and not _shows_reasoning(reply)


def _shows_reasoning(reply: Reply) -> bool:
    return bool(reply.reasoning or split(reply.text).thoughts)
