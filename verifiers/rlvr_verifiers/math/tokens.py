"""Split LaTeX into tokens.

A token is text. A number starts with a digit, a word with WORD and a numeral in another base with NUMERAL. Anything
else is a variable's letter, a command or a symbol, each in its standard spelling.
"""

import re

from rlvr_verifiers.limits import MAX_MATH_TOKENS, OverLimit
from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.notation import TEXT_CLOSES, TEXT_OPENS
from rlvr_verifiers.reading.numbers import DECIMAL, EXPONENT, REPEATING, repeating_period

WORD, NUMERAL = "\x03", "\x04"
_BREAK = "\n"
_TOKEN = re.compile(
    r"""(?P<numeral>(?:[0-9][0-9A-F]{0,200}+(?:\.[0-9]{1,200}+)?|[A-F][0-9A-F]{1,200}+(?=_\{?1[1-6]))
          (?:_\{?\(?|[ ]\(?base[ ])[0-9]{1,2}(?![0-9])(?:(?<=[0-9])\))?\}?|0x[0-9a-fA-F]{2,}+|0b[01]{2,}+)"""
    rf"|(?P<repeating>{REPEATING})|(?P<number>{DECIMAL}(?:{EXPONENT})?)"
    r"""(?P<ordinal>(?:st|nd|rd|th)\b|\^\{?\x01?(?:st|nd|rd|th)\x02?\}?)?
      |(?P<letters>[^\W\d_]++(?:'[st]\b)?)
      |(?P<environment>\\(?:begin|end)\{[a-zA-Z*]++\}(?:(?<=n\{array\})\{[lcr| ]*+\})?)
      |(?P<symbol>\\[a-zA-Z]++|\\.|\*\*|[<>=]=|\+/-|\.\.\.|[^ \t\r])""",
    re.VERBOSE | re.DOTALL,
)
_NUMERAL = re.compile(r"([0-9A-F.]+).*?([0-9]+)\)?\}?")
_REPEATING = re.compile(r"([0-9]*)\.([0-9]*)(.*)")
_VOWEL, _WORD_FOLLOWS = re.compile("[aeiouy]"), re.compile(" [a-z]{3}")
_ONLY_WORDS, _RUN = (
    re.compile(r"(?:[^\W\d_]|[\s.,;:'!?&$\x01\x02]|(?<=\w)-(?=\w)|\\[ ,;]|\\displaystyle)*+"),
    re.compile(r"(?<![\\\w])[^\W\d_]{3,}"),
)
_TWO_NAMES = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]")
_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|neq?|in)")
_CONNECTIVES = {"\\lor": WORD + "or", "\\land": WORD + "and"}
_OPERATOR_FOLLOWS = re.compile(r" ?[-+*/^_}]")
_OPERAND_FOLLOWS = re.compile(r" ?(?:[(\\{^_0-9]|[a-z]\b)")
_MATRICES = {"matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array"}
_LAYOUTS = {"cases", "aligned", "align", "align*", "gathered", "equation", "equation*"}
_SPECIAL_WORDS = {"pi": "\\pi", "sqrt": "\\sqrt", "inf": "\\infty", "infinity": "\\infty", "oo": "\\infty"} | {
    name: f"\\{standard}" for name, standard in known.FUNCTIONS.items()
}
_SYMBOLS = (
    known.SYMBOLS
    | {f"\\{name}": f"\\{standard}" for name, standard in known.FUNCTIONS.items()}
    | dict.fromkeys([*known.DECORATION, "\\ ", "\\\n"], "")
    | dict.fromkeys(["\\quad", "\\qquad"], _BREAK)
    | {WORD: "?", NUMERAL: "?"}
)


def is_number(token: str) -> bool:
    return "0" <= token[:1] <= "9"


def is_letter(token: str) -> bool:
    return token.isalpha() or (token[:1] == "\\" and token[1:] in known.GREEK)


def tokenize(text: str) -> list[str]:
    tokens: list[str] = []
    in_text = in_matrix = 0
    in_prose = is_prose(text)
    for seen, found in enumerate(_TOKEN.finditer(text)):
        piece, kind = found[0], found.lastgroup
        if kind == "symbol":
            if piece in (TEXT_OPENS, TEXT_CLOSES):
                in_text += 1 if piece == TEXT_OPENS else -1
            elif piece in ("\\\\", "&") and not in_matrix:
                tokens += [_BREAK] * (piece != "&")
            elif standard := _SYMBOLS.get(piece, piece):
                tokens.append(standard)
        elif kind in ("number", "ordinal"):
            tokens.append("0" + found["number"] if piece[0] == "." else found["number"])
        elif kind == "letters":
            is_text = in_text > 0 or (in_prose and _is_spelled_out(piece))
            tokens += _letters(found, tokens[-1] if tokens else "", is_text)
        elif kind == "repeating":
            tokens.append(_repeating(piece))
        elif kind == "numeral":
            tokens += _numeral(piece)
        elif (name := piece[piece.index("{") + 1 : piece.index("}")]) in _MATRICES:
            opens = piece.startswith("\\begin")
            in_matrix += 1 if opens else -1
            tokens.append("\\begin" if opens else "\\end")
        elif name not in _LAYOUTS:
            tokens.append(piece)
        if len(tokens) > MAX_MATH_TOKENS or seen > 3 * MAX_MATH_TOKENS:
            raise OverLimit("symbols in a math answer", MAX_MATH_TOKENS)
    while tokens and tokens[-1] in (".", ",", ";", _BREAK):
        tokens.pop()
    if _BREAK in tokens:
        tokens = _with_breaks_settled(tokens)
    if not _CONNECTIVES.keys().isdisjoint(tokens) and _RELATION.search(text):  # Between conditions, they are words.
        tokens = [_CONNECTIVES.get(token, token) for token in tokens]
    return _without_part_labels(tokens) if tokens[:3] == ["(", "a", ")"] else tokens


def is_prose(text: str) -> bool:
    """Whether it is all words, so that a short one such as "Net" or "GNP" is no product of variables."""
    return _ONLY_WORDS.fullmatch(text) is not None and (
        any(map(_is_clearly_a_word, _RUN.findall(text))) or _TWO_NAMES.search(text) is not None
    )


def _is_clearly_a_word(run: str) -> bool:
    if run.lower() in _SPECIAL_WORDS or run in known.GREEK or known.measure(run) or run.isupper():
        return False
    return len(run) > 4 or (_VOWEL.search(run.lower()) is not None and (run.istitle() or list(run) != sorted(run)))


def _has_mixed_case(run: str) -> bool:
    """The case of BbEe is its meaning."""
    return run.isascii() and not (run.islower() or run.isupper() or run.istitle())


def _is_spelled_out(run: str) -> bool:
    return (
        (len(run) > 2 and not _has_mixed_case(run))
        or run.istitle()
        or (run.islower() and _VOWEL.search(run) is not None)
    )


def _without_part_labels(tokens: list[str]) -> list[str]:
    """(a) 4 (b) 7 is the list 4, 7."""
    parts: list[list[str]] = []
    at = 0
    while at < len(tokens):
        if tokens[at : at + 3] == ["(", chr(ord("a") + len(parts)), ")"]:
            parts.append([])
            at += 3
        else:
            parts[-1].append(tokens[at])
            at += 1
    for part in parts:
        while part and part[-1] in (",", ";", WORD + "and"):
            part.pop()
    if len(parts) < 2 or not all(part and part[0] not in ("+", "*", "/", "^", WORD + "or") for part in parts):
        return tokens
    return [token for part in parts for token in (",", *part)][1:]


def _letters(found: re.Match[str], previous: str, in_text: bool) -> list[str]:
    """A run of letters is a word, a function or a product of variables."""
    run, text = found[0], found.string
    after_amount = is_number(previous) or previous in ("}", ")", "\\pi", "\\circ") or previous[:1] == WORD
    if len(run) == 1 and run.isascii():
        return [WORD + run.lower() if _is_lone_word(found, previous, in_text, after_amount) else run]
    lower, glued = run.lower(), text[found.start() - 1 : found.start()].isdigit()
    after_formula = previous in ("}", ")", "\\pi") and not in_text  # As the mg of \frac{1}{2} mg.
    if (
        after_amount
        and known.measure(run)
        and not (run in known.FUNCTIONS and _OPERAND_FOLLOWS.match(text, found.end()))
    ):
        is_unit = not (glued or after_formula) or len(run) > 2 or lower in known.GLUED_MEASURES
        return [WORD + lower] if is_unit else list(run)
    if lower in _SPECIAL_WORDS and (lower not in ("min", "max") or text.startswith("(", found.end())):
        return [_SPECIAL_WORDS[lower]]
    if run in known.GREEK:
        return [f"\\{run}"]
    if run[:-1] in _SPECIAL_WORDS and run[-1] in "xyz":
        return [_SPECIAL_WORDS[run[:-1]], run[-1]]
    if in_text or len(run) > 4 or not run.isascii() or lower in known.NUMBERS or lower in known.TENS:
        return [WORD + lower]
    if previous == "/" and known.measure(run) and len(run) > 2:
        return [WORD + lower]
    in_formula = (
        glued
        or after_formula
        or previous in ("+", "-", "*", "/", "^", "{")
        or _OPERATOR_FOLLOWS.match(text, found.end())
    )
    if run in known.SHORT_WORDS or run in ("No", "So"):
        return list(run) if glued or (in_formula and run not in ("or", "is")) else [WORD + lower]
    is_word = lower in known.NOT_UNITS or (
        len(run) > 2
        and not in_formula
        and _VOWEL.search(lower)
        and (list(run) != sorted(run) or run[-1] == "s" or run.istitle())
    )
    is_word = is_word and not _has_mixed_case(run)
    return [WORD + lower] if is_word else list(run)


def _is_lone_word(found: re.Match[str], previous: str, in_text: bool, after_amount: bool) -> bool:
    letter, text, end = found[0], found.string, found.end()
    if letter in "aA" and (not previous or previous[0] == WORD) and _WORD_FOLLOWS.match(text, end):
        return not text.startswith((" and", " are"), end)
    if previous == "\\circ":
        return letter in "CF"
    if letter == "m" and after_amount and text.startswith("/s", end):
        return True
    return in_text and after_amount and letter not in "nkjvw" and known.measure(letter) is not None


def _repeating(piece: str) -> str:
    """As 0.1(6). Dots after digits that do not repeat only say that the decimal goes on."""
    whole, places, ending = _REPEATING.findall(piece)[0]
    period = repeating_period(places, ending)
    return f"{whole or 0}.{places}({period})" if period else f"{whole or 0}.{places}"


def _numeral(piece: str) -> list[str]:
    if piece[:2] in ("0x", "0b"):
        return [f"{NUMERAL}{piece[2:].upper()}_{16 if piece[1] == 'x' else 2}"]
    digits, base = _NUMERAL.findall(piece)[0]
    # A closing brace that the numeral did not open belongs to something around it.
    unopened = [closer for opener, closer in ("()", "{}") if closer in piece and opener not in piece]
    return [f"{NUMERAL}{digits}_{base}", *unopened]


def _with_breaks_settled(tokens: list[str]) -> list[str]:
    """A line break or wide space between two operands separates them, as a comma does."""
    kept: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token != _BREAK:
            kept.append(token)
        elif kept and _is_operand(kept[-1], ")", "]", "}") and _is_operand(following, "(", "-", "\\frac", "\\sqrt"):
            kept.append(",")
    return kept


def _is_operand(token: str, *others: str) -> bool:
    return is_number(token) or is_letter(token) or token in others
