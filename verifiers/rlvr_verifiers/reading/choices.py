"""Read the letters of a multiple-choice answer."""

import re

from rlvr_verifiers.reading.markup import without_markup

_NOUN = r"(?:(?i:(?:the )?(?:correct |final |best )?(?:options?|choices?|answers?|letter))(?: is| are| -)?:? ++|选项?)?"
_CHOICE = re.compile(
    rf"{_NOUN}(?:[(\[] *+(?P<enclosed>[A-Za-z]) *+[)\]][.:]?"
    r"|(?P<bare>[A-Z])(?:\Z|\)|\.(?= )|:(?= [^=]*\Z)| [-—](?= [A-Za-z]{3})|(?= +\([0-9])))"
    r"(?P<rest>(?: .*+)?)",
    re.DOTALL,
)
_LETTER_FIRST = re.compile(
    rf"{_NOUN}(?:[(\[] ?(?P<enclosed>[A-Za-z]) ?[)\]]|(?P<bare>[A-Z])(?![\w'])|(?P<small>[a-z])(?=\Z|[).:] |\)))"
    r"(?P<link> ?(?:[).:,—]|-{1,2}(?= |[A-Za-z]{3})|=(?= ))?) ?(?P<rest>.*+)",
    re.DOTALL,
)
_LETTER_LAST = re.compile(r"(?P<rest>.*\S) \((?:[Oo]ption )?(?P<letter>[A-Z])\)")
_BETWEEN_LETTERS = r"""[\s,;&+、和()\[\]{}'"\\]"""
_LETTERS = re.compile(rf"{_NOUN}(?i:both )?(?P<letters>(?:[A-Z]|\b[a-z]\b|(?i:\band\b)|{_BETWEEN_LETTERS})++)")
_ITEM = re.compile(r"(?:\A|(?<=\n)|(?<=[,;] )|(?<= and ))[-* ]*+\(?([A-Z])[).:] ")
_MAY_BE_CHOICE = re.compile(r"[A-Z]|[(\[] ?[a-z] ?[)\]]")
_RIVAL = re.compile(
    r"\([A-J]\)|(?<![\w(])[A-J]\)|\b(?:[Oo]r|and|maybe|also|else|otherwise|then|option|choice|[Aa]nswer(?::| is))"
    r" +\(?[A-J]\b"
    r"|\A[,/&]? *[A-J]\b(?! [a-z])"
    r"|\b[A-J] (?:is|could be|might be) (?:also|possible)\b|\bit(?:'s| is) [A-J]\b"
    r"|\b[A-J]: |\b(?:or|and) \([a-j]\)|, +[A-J]\Z|\A(?:or|maybe)\b|\Ais +false\Z"
    r"|\A(?:is +)?(?:wrong|incorrect|not (?:correct|right|the answer|this(?: one)?))\Z|\A[-+*/^=] "
)
_RULED_OUT = re.compile(r"\b(?:(?:and )?not|rather than|instead of) (?:option )?\(?[A-J]\b\)?")
_FULL_WIDTH = str.maketrans({chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {"。": "."})
_LONGEST = 2000


def read_choice(answer: str) -> tuple[str, str]:
    """The capital letter, and any text that follows it. Both are empty unless the answer names exactly one choice.

    It is strict enough for an answer that may be a formula, such as "B - x".
    """
    if len(answer) > _LONGEST or not _MAY_BE_CHOICE.search(answer):
        return "", ""
    found = _CHOICE.fullmatch(without_markup(answer).replace("**", " ").strip())
    if not found:
        return "", ""
    letter, rest = (found["enclosed"] or found["bare"]).upper(), found["rest"].strip()
    if names_another(letter, rest):
        return "", ""
    if (found["enclosed"] or "").islower() and rest and not rest[:3].isalnum():
        return "", ""  # (n) (n + 1) is a product.
    return letter, rest


def names_another(letter: str, rest: str) -> bool:
    """Whether the text after a letter offers another letter, goes on with the next option, or takes this one back."""
    following = re.escape(chr(ord(letter) + 1))
    next_option = re.search(rf"(?<![\w.]){following}[.、]|(?<!\w)\(?{following.lower()}\) ", rest)
    return bool(next_option or _RIVAL.search(_RULED_OUT.sub("", rest)))


def bare_choice(answer: str) -> str:
    """Without markup, quotes or full-width forms."""
    text = without_markup(answer.translate(_FULL_WIDTH).replace("**", " "))
    return re.sub(r"[^\S\n]+", " ", text).strip("\"'“”_# ")


def split_letter(text: str) -> tuple[str, str, bool]:
    """For a `bare_choice`: its letter, the text beside that, and whether anything but a space sets them apart."""
    if (last := _LETTER_LAST.fullmatch(text)) and not _LETTER_FIRST.fullmatch(text):
        return last["letter"], last["rest"], False
    if not (found := _LETTER_FIRST.fullmatch(text)):
        return "", text, False
    rest = found["rest"].strip()
    is_named = found.start("bare") > 0 and found["bare"] not in "AI"  # These two are also words.
    is_set_apart = bool(found["enclosed"] or found["link"].strip()) or is_named or rest[:1] in ("", "(")
    if rest[:1] + rest[-1:] == "()":
        rest = rest[1:-1]
    return (found["enclosed"] or found["bare"] or found["small"]).upper(), rest, is_set_apart


def read_letters(text: str) -> list[str]:
    """Of a `bare_choice` that is nothing but letters, such as "ACD" or "(A), (C) and (D)", in capitals."""
    if not (found := _LETTERS.fullmatch(text)):
        return []
    return re.findall("[A-Z]", re.sub(r"\bAND\b", "", found["letters"].upper()))


def read_items(text: str) -> list[tuple[str, str]]:
    """The letters and texts of a `bare_choice` such as "A. iron, C. zinc"."""
    opening, *pieces = _ITEM.split(text)
    texts = [re.sub(r"(?:[\s,;]|\band\b)+\Z", "", piece[-_LONGEST:]) for piece in pieces[1::2]]
    return [] if opening else list(zip(pieces[::2], texts, strict=True))
