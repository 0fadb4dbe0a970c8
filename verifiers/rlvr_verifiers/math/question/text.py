"""Read a question: its formulas, its numbers and the sentences that ask for something."""

import re
from fractions import Fraction
from functools import cached_property, lru_cache

from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.literals import literal
from rlvr_verifiers.math.nodes import CONSTANTS, Node, Rational
from rlvr_verifiers.math.reading import read, spellings
from rlvr_verifiers.reading.numbers import DECIMAL, ascii_numbers, join_comma_groups, join_spaced_groups

MAX_CHARACTERS, MAX_FORMULAS = 20_000, 200
"""Of a longer question, the end is read."""

_DRAWING = re.compile(r"\[asy\].*?(?:\[/asy\]|\Z)", re.DOTALL)
_DELIMITER = re.compile(r"(?<!\\)(?:\$\$?|\\[()\[\]])|\\(?:begin|end)\{(?:align|equation|gather|eqnarray)\*?\}")
_NAMES = "|".join([*known.FUNCTIONS, *known.GREEK, "sqrt"])
_PROSE = re.compile(
    rf"(?<![\\A-Za-z0-9{{^_])(?<![-+*/^])(?!(?:{_NAMES})\b)(?:[A-Za-z]{{4,}}+|(?<![-+*/=] )"
    rf"(?:[A-Za-z]{{3}}|(?i:{'|'.join(known.SHORT_WORDS)})|a(?= [a-z]{{3}}))\b(?! ?[+*/^=]| - ))(?![(^_}}])"
    r"|[?\u3000-\u9fff\uff0c\uff1a\uff1f]+|[.:;](?=\s|\Z)|(?:\\?_){2,}"
)
_LOOSE_ENDS = " \t\r\n,;:=&"
_HAS_OPERAND, _HAS_WORD = re.compile(r"[^A-Za-z\s.,?:]"), re.compile(r"(?<![\\A-Za-z])[A-Za-z][a-z]{2}|[?:]| [a-z]{2} ")
_NOT_VARIABLES = re.compile(
    rf"\\(?:text|mathrm|operatorname|begin|end) ?\{{[^{{}}]*\}}|\\[A-Za-z]++|{_NAMES}|\bx(?= ?10\^)"
)
_PART_BREAK, _LETTER = re.compile(r"[=<>,;&≤≥≈]|\\(?:[lg]eq?\b|approx|\\)"), re.compile("[A-Za-df-hj-z]")
_ONE_NUMBER = re.compile(r" ?-?(?:[0-9.]*+(?:\^\{?\\circ\}?|\\%)?|\\[dt]?frac\{[0-9]++\}\{[0-9]++\}) ?")
_HAS_WORK = re.compile(r"[^A-Za-z0-9 ]|[0-9] ?[A-Za-z]")
_NUMBER = re.compile(rf"{DECIMAL}|\b(?:{'|'.join([*known.NUMBERS, *known.TENS, 'half', 'twice', 'dozen'])})\b")
_PERCENTAGE = re.compile(rf"(?<![0-9.])({DECIMAL}) ?(?:\\?%|percent)")
_NUMBER_WORDS = known.NUMBERS | known.TENS | {"half": 2, "twice": 2, "dozen": 12}
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bsq\.)\s+")
_ASKING = re.compile(
    r"[?\uff1f]|__|\b(?:what|how|find|compute|calculate|determine|evaluate|convert|change|express|write|rewrite|give|state"
    r"|enter|answers?|solve|report|provide|estimate)\b"
    r"|(?:\A|[,:\n]|\band|\bthen|\bplease) ?(?:list|sort|arrange|order|rank|put)\b"
    r"|[\u4e00-\u9fff]"
)
_FUNCTION = re.compile(r"(?<![A-Za-z\\])([A-Za-z]) ?(?:\\left)?\((?:[a-z]|[0-9]+) ?(?:\\right)?\)")


class Question:
    """Each part is worked out when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = (_DRAWING.sub(" ", text) if "[asy]" in text else text)[-MAX_CHARACTERS:].strip()
        self.lower = self.text.lower()

    def says(self, cues: tuple[str, ...], pattern: re.Pattern[str]) -> bool:
        """Every match holds one of the `cues`, which are found far faster than the pattern is."""
        for cue in cues:
            if cue in self.lower:
                return pattern.search(self.lower) is not None
        return False

    def asks_for(self, letter: str) -> bool:
        lead = r"(?<![\w\\])(?:of|for|find|is|what|which|the \w+) (?:\$|\\\()? ?"
        ending = r"\b ?(?:\$|\\\)|[.?,]|\Z|[a-z]{2})"
        return re.search(rf"\bsolve\b|{lead}{re.escape(letter.lower())}{ending}", self.request) is not None

    def has_number(self, whole: int) -> bool:
        """Skips reading the question if the last three digits are not in it."""
        return (str(whole % 1000) in self.text or not self.text.isascii()) and whole in self.numbers

    @cached_property
    def sentences(self) -> list[str]:
        return _SENTENCE_END.split(self.lower)

    @cached_property
    def request(self) -> str:
        """The sentences that ask, without those that only tell."""
        return "\n".join(filter(_ASKING.search, self.sentences)) or self.lower

    @cached_property
    def numbers(self) -> set[Rational]:
        """As it writes them, and 15% as 0.15 too."""
        text = join_comma_groups(join_spaced_groups(ascii_numbers(self.lower)))
        found = {_NUMBER_WORDS[each] if each.isalpha() else literal(each).number for each in set(_NUMBER.findall(text))}
        return found | {Fraction(literal(each).number, 100) for each in _PERCENTAGE.findall(text)}

    @cached_property
    def functions(self) -> dict[str, bool]:
        """Letters that it uses as in p(x) or y(0)."""
        return dict.fromkeys(set(_FUNCTION.findall(self.text)) - CONSTANTS, True)

    @cached_property
    def formulas(self) -> list[Node]:
        """What can be read of its math. Lone letters and integers are left out."""
        return list(filter(None, map(self._read, self._pieces)))

    def formulas_in(self, letters: set[str]) -> list[Node]:
        """Those with a part that is more than a number, and has no other letters. The rest are not even parsed."""
        pieces = (piece for piece in self._pieces if _has_part_in(piece, letters))
        return list(filter(None, map(self._read, pieces)))

    @cached_property
    def _pieces(self) -> list[str]:
        """Its math, between delimiters or between words."""
        pieces = []
        for index, stretch in enumerate(_DELIMITER.split(self.text)):
            if index % 2:
                pieces.append(stretch)
            # A dollar sign may be money, so what lies between two is read as text too.
            if _HAS_OPERAND.search(stretch) and (index % 2 == 0 or _HAS_WORD.search(stretch)):
                pieces += _PROSE.split(stretch)
        stripped = (piece.strip(_LOOSE_ENDS).rstrip(".") for piece in pieces)
        return list(dict.fromkeys(filter(_HAS_WORK.search, stripped)))[-MAX_FORMULAS:]

    def _read(self, piece: str) -> Node | None:
        try:
            meaning = read(spellings(piece, letter_units=False)[0], self.functions).meaning
        except OverLimit:
            return None
        return meaning if isinstance(meaning, Node) else None


def _has_part_in(piece: str, letters: set[str]) -> bool:
    parts = (part for part in _PART_BREAK.split(piece) if not _ONE_NUMBER.fullmatch(part))
    return any(letters.issuperset(_LETTER.findall(_NOT_VARIABLES.sub(" ", part))) for part in parts)


read_question = lru_cache(maxsize=256)(Question)  # A group's replies share one question.
