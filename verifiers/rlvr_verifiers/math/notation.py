"""Rewrite Unicode, Markdown and digit groups as plain LaTeX."""

import re
import unicodedata

from rlvr_verifiers.math.vocabulary import GREEK
from rlvr_verifiers.reading.numbers import (
    COMMA_GROUPS,
    ascii_numbers,
    group_digits,
    join_comma_groups,
    join_spaced_groups,
)

TEXT_OPENS, TEXT_CLOSES = "\x01", "\x02"

_COMMANDS = (
    "× times ⋅ cdot · cdot ∙ cdot ∗ ast ÷ div ± pm ∓ mp ≤ le ⩽ le ≦ le ≥ ge ⩾ ge ≧ ge ≠ ne ≈ approx ∞ infty "  # noqa: RUF001
    "√ sqrt ∪ cup ∩ cap ∖ setminus ∈ in ∉ notin ∅ emptyset ∀ forall ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ⟨ langle "  # noqa: RUF001
    "⟩ rangle ° circ º circ ∘ circ ∠ angle ℝ R ℤ Z ℕ N ℚ Q ℂ C ∣ mid ϕ phi λ lambda ¬ neg ∼ sim "  # noqa: RUF001
    "∧ land ∨ lor → to"  # noqa: RUF001
).split()
_UNICODE = str.maketrans(
    {symbol: f"\\{name} " for symbol, name in zip(_COMMANDS[::2], _COMMANDS[1::2], strict=True)}
    | {
        unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name}"): f"\\{name} "
        for name in GREEK - {"lambda", "Lambda", "ell", "hbar"}
    }
    | {"∛": "\\sqrt[3]", "∜": "\\sqrt[4]", "\u2236": ":", "’": "'", "\u200b": " "}
    | {"、": ",", "。": ".", "\uff0c": ", ", "或": " or ", "和": " and "}
)
_LOWERED = re.compile("[₀-₉ₙ]+")
_BOLD = re.compile(r"(?<![\w)}])\*\*(?=\S)([^\n]{1,500}?)\*\*(?![\w(])|\A\*([^*]+)\*\Z")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+)\}"
_TEXT = re.compile(rf"\\(?:text(?:bf|it|tt|rm|sf|normal)?|mbox|hbox|mathrm|operatorname|emph) ?{_BRACED}")
_FONT = re.compile(rf"\\(?:math(?:bf|it|tt|sf)|boldsymbol|bm|underline|boxed|fbox) ?{_BRACED}")
_REWRITES = [
    ("```", re.compile(r"```(?:latex|math|text)?"), " "),
    ("\\\\", re.compile(r"(?<!\\)\\(?=\\(?:d?frac|sqrt|pi|left|right|[bB]igg?|text|infty|cdot|times)\b)"), ""),
    ("<sup>", re.compile(r"<sup>([^<>]{1,100})</sup>"), r"^{\1}"),
    ("<sub>", re.compile(r"<sub>([^<>]{1,100})</sub>"), r"_{\1}"),
    (".", re.compile(r"(?<=[0-9}])\.(?=[,)\]])"), ""),
    ("万", re.compile("万"), " 万 "),
    ("亿", re.compile("亿"), " 亿 "),
    ("per cent", re.compile(r"\bper cent\b"), "percent"),
    (".", re.compile(r"\b(sq|cu|ft)\."), r"\1 "),
    ('"', re.compile(r'\A\s*"([^"]*)"[.\s]*\Z'), r"\1"),
    ("color", re.compile(r"\\(?:text)?color\{[a-z]{1,20}\}"), " "),
    ("10^", re.compile(r"(?<=[0-9]) ?x ?(?=10\^)"), r"\\times "),
    ("U", re.compile(r"(?<=[)\]]) ?U ?(?=[(\[])"), r"\\cup "),
    ("log", re.compile(r"\blog(2|10)\("), r"log_{\1}("),
    ("log_", re.compile(r"log_([2-9])([0-9]++)(?! ?[\\({a-z0-9])"), r"log_{\1}\2"),
    (")_", re.compile(r"\(([0-9][0-9A-F]{0,200})\)(?=_)"), r"\1"),
    ("C_", re.compile(r"C_\{?([0-9]{1,4})\}?\^(?:\{([0-9]{1,4})\}|([0-9]{1,4}))"), r"\\binom{\1}{\2\3}"),
    ("\\in", re.compile(r"\\in(?: {1,3}([RZN])\b| ?\\math(?:bf|rm)\{([RZN])\})"), r"\\in \\\1\2 "),
    ("\\{", re.compile(r"\\\{ ?\\begin\{array\}\{l+\}(.{0,500}?)\\end\{array\} ?\\right\.", re.DOTALL), r" \1"),
    ("{:}", re.compile(r"\{:\}"), ":"),
    ("Omega", re.compile(r"(?<=[0-9])(?: |\\[, ]|~)+\\Omega\b"), " ohm"),
    ("\\over", re.compile(r"\A([^{}]*)\\over(?![a-z])([^{}]*)\Z"), r"\\frac{\1}{\2}"),
    ("\\pmod", re.compile(r"\\pmod ?([0-9]+)"), r"\\pmod{\1}"),
    ("mathbb", re.compile(r"\\mathbb ?(?:\{ ?([RZNQC]) ?\}|([RZNQC]))"), r"\\\1\2 "),
    ("\\left", re.compile(r"\\(?:left|right)\."), " "),
    ("\\not", re.compile(r"\\not ?="), r"\\ne "),
    ("space", re.compile(r"\\hspace\{[0-9.]{1,5}[a-z]{2}\}"), " "),
    ("\\\\[", re.compile(r"\\\\\[[0-9.]{1,5}[a-z]{2}\]"), r"\\\\"),
    ("circ", re.compile(r"\^ ?(?:\\circ|\{ ?\\circ ?\})"), r"\\circ "),
    (".", re.compile(r"(?<![a-z])([ap])\.m\b\.?", re.IGNORECASE), r"\1m"),
    ("\\top", re.compile(r"\\top\b"), "T "),
    ("\\intercal", re.compile(r"\\intercal\b"), "T "),
    ("/", re.compile(r"\b([A-Z]{2,3}) ?/ ?([A-Z]{2,3})\b"), r"\\frac{\1}{\2}"),
    ("!=", re.compile(r"(?<= )!="), r"\\ne "),
]
_COMMA_GROUPS = re.compile(COMMA_GROUPS)
_TILDE = re.compile(
    r"(?<!\\mathrm\{)(?:~|\\sim(?![a-z]))(?= ?(?:[(\[~]|\\(?:sim|left|text)\b|[A-Za-z](?![a-z])|[A-Z][a-z]{1,2}\b))"
)
_OPENING_TILDE = re.compile(rf"(?:(?<![^(\[$~])|(?<=\A\\text\{{)|(?<=\A ))(?:{_TILDE.pattern})")
_CONNECTIVE = re.compile(
    r"[•⊃≡∃]|->|\\(?:land|lor|wedge|vee|to|[Rr]ightarrow|implies|iff|supset|forall|exists|equiv)\b|[A-Za-z)] [&v] ~"
)
_MAY_BE_EULER = re.compile(r"(?<![0-9.])([2-9]|[1-9][0-9](?=e\+))e([-+])([1-9])(?![0-9])")
_BRACKET = re.compile(r"(?<!\\)[(\[]|\\\{|\\langle")
_LETTER_UNIT = re.compile(r"(?<=[0-9}])(?: |\\[, ]|~){1,3}([mgshLNJWVK](?:\^\{?[23]\}?)?)[ .$]{0,3}\Z")


def as_latex(text: str) -> str:
    text = text.replace(TEXT_OPENS, "?").replace(TEXT_CLOSES, "?")
    if not text.isascii():
        text = _LOWERED.sub(lambda run: f"_{{{unicodedata.normalize('NFKC', run[0])}}}", ascii_numbers(text))
        text = ascii_numbers(unicodedata.normalize("NFKC", text.translate(_UNICODE))).translate(_UNICODE)
    if "*" in text:
        text = _BOLD.sub(r" \1\2 ", text)
    for sign, pattern, replacement in _REWRITES:
        if sign in text:
            text = pattern.sub(replacement, text)
    if "~" in text or "\\sim" in text:
        text = _with_negations(text)
    text = join_spaced_groups(text)
    if "{" in text:
        for _ in range(3):
            text, fonts = _FONT.subn(r" \1 ", text)
            text, texts = _TEXT.subn(rf"{TEXT_OPENS}\1{TEXT_CLOSES}", text)
            if not fonts + texts:
                break
    return text


def _with_negations(text: str) -> str:
    """A tilde is LaTeX's space, but before a proposition it is "not"."""
    return (_TILDE if _CONNECTIVE.search(text) else _OPENING_TILDE).sub(r"\\neg ", text)


def comma_readings(text: str) -> list[str]:
    """1,234 is one number or two. The likelier reading comes first: two in brackets, and one elsewhere."""
    if (joined := join_comma_groups(text)) == text:
        return [text]
    apart = _COMMA_GROUPS.sub(lambda groups: group_digits(groups) if ",0" in groups[0] else groups[0], text)
    return [apart, joined] if _BRACKET.search(text) else [joined, apart]


def exponent_readings(text: str) -> list[str]:
    """2e-1 is 0.2, or twice e less 1. In LaTeX, or with a plus, the second is likelier."""
    if "e" not in text or (spaced := _MAY_BE_EULER.sub(r"\1 e \2 \3", text)) == text:
        return [text]
    return [spaced, text] if "\\" in text or "$" in text or " e + " in spaced else [text, spaced]


def with_letter_unit(text: str) -> str | None:
    """The reading of `5 m` in which the letter is a unit."""
    found = _LETTER_UNIT.search(text, max(0, len(text) - 20))
    return found and f"{text[: found.start()]}{TEXT_OPENS}{found[1]}{TEXT_CLOSES}"
