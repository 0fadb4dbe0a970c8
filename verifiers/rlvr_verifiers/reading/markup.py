"""Remove Markdown and LaTeX decoration."""

import re

_FENCE = re.compile(r"```(?:(?:text|plaintext|txt|json|python|latex|markdown|csv)\b)?")
_STYLE = re.compile(
    r"\\(?:text(?:bf|it|tt|rm)?|math(?:bf|rm|it|tt|sf)|boldsymbol|mbox|boxed|fbox) ?\{((?:[^{}]|\{[^{}]*+\})*+)\}"
)
_LINE_BREAK = re.compile(r"\\\\(?:\[[0-9.]{1,5}[a-z]{2}\])?")
_ENVIRONMENT = re.compile(r"\\begin\{(?:array|tabular)\}\{[lcr| ]*+\}|\\(?:begin|end)\{[a-zA-Z*]++\}")
_SPACING = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|q?quad|enspace|displaystyle|hline)(?![a-zA-Z])"
    r"|\\[,;:! ()\[\]]|\\hspace\{[0-9.]{1,5}[a-z]{2}\}"
)
_TIE = re.compile(r"(?<=[\w}.,~])~|~(?![a-zA-Z(])|(?<=[{ ])~(?=[a-zA-Z]{1,4}[}/^])")
"""LaTeX's space. The ~ of ~p is a negation."""
_CHARACTERS = str.maketrans({"−": "-", "–": "-", "$": " ", "`": " ", "\u200b": " "})


def without_markup(answer: str) -> str:
    """Decoration becomes a space, never nothing, so that it cannot glue 4 and 2 into 42."""
    text = _LINE_BREAK.sub("\n", _FENCE.sub(" ", answer)).translate(_CHARACTERS)
    if "~" in text:
        text = _TIE.sub(" ", text)
    if "\\" in text:
        text = _SPACING.sub(" ", _ENVIRONMENT.sub(" ", text))
        for _ in range(3):
            text = _STYLE.sub(r" \1 ", text)
    text = _without_full_stop(text)
    if text.startswith("*") and text.endswith("*"):
        text = _without_full_stop(text.strip("*"))
    return text


def _without_full_stop(text: str) -> str:
    text = text.strip()
    return text if text.endswith("..") else text.removesuffix(".").rstrip()
