"""Hold an answer to the unit, the percent sign or the base that its question asks for."""

import re

from rlvr_verifiers.math import vocabulary as known
from rlvr_verifiers.math.nodes import Node, unsigned, walk
from rlvr_verifiers.math.question.text import Question
from rlvr_verifiers.verdict import Wrong

_DIMENSIONS = {
    unit: index
    for index, units in enumerate(
        [
            "nanometer mm cm dm m km inch ft yd mi acre hectare ml l gal cup quart pint tablespoon teaspoon",
            "bit byte kb mb gb tb",
            "mg g kg lb oz ton",
            "ms s min h day week month yr decade century",
            "dollar cent euro yen rupee",
            "j kj calorie kcal",
            "w kw",
            "pa kpa",
            "celsius fahrenheit k",
        ]
    )
    for unit in units.split()
}
_MARKUP = re.compile(r"\\(?:mathrm|text|rm)|[${}~()\[\]]|\\[ ,]")
_SPACED_POWER = re.compile(r" ?\^ ?")
_NEGATIVE_POWER = re.compile(r" ([a-z]+)(?:\^-1|\^-([23]))\b")
_ASKED = re.compile(
    r"\b(?:(?P<firmly>how many(?: more| fewer| total| whole| full)?"
    r"|(?:find|is|compute|calculate) the (?:total )?number of"
    r"|answer in|(?:convert|change)\b[^?]{1,80}? (?:in)?to)|in(?! [a-z]+ [0-9]))"
    r"(?= +(?:degrees )?(?P<unit>[a-z]+(?:\^[23])?(?:(?: | ?/ ?)[a-z]+(?:\^[23])?){0,3}))"
)
_ASKS_MORE = re.compile(r"\b(?:what|how)\b")
_UNIT_PIECE = re.compile(r"[a-z]+|/|\^[23]")
_POWERS = {"^2": "square", "^3": "cubic", "squared": "square", "cubed": "cubic"}
_ANGLE = re.compile(r"\b(?:in|to|into|many|nearest) (degree|radian)|\b(degree|radian) measure of")
_PERCENT_ASKED = re.compile(
    r"\b(?:what|which|as an?|to an?|into an?|in|many) (?:\w+ )?(?:percent|per cent)"
    r"|\b(?:the|its) percent|\b(?:in|what|as a) \\?%"
)
_PERCENT_IN_PLAY = re.compile(
    r"%|per ?cent|百分|率|\b(?:rate|probabilit|chance|likel|yield|efficien|concentration"
    r"|return|margin|discount|error|share|score|grade|proportion|interest)"
)
_AMOUNT_ASKED = re.compile(
    r"\bhow (?:many|old|long|far)\b|\b(?:what is|find|compute|calculate) \$?[0-9.]+ ?(?:\\?%|percent)\$? of\b"
)
_BASE = re.compile(
    r"\b(?:in|to|into|as an?|the) (?:base[- ]\$?\{?([0-9]{1,2}|[a-z]+)|(binary|octal|decimal|hexadecimal))"
)
_BASE_NAMES = known.NUMBERS | {"binary": 2, "octal": 8, "decimal": 10, "hexadecimal": 16}


def check_unit(question: Question, gold: Node, given: Node) -> None:
    """Raises `Wrong`. A unit that the gold has too was compared with it."""
    if given.kind == "quantity" and gold.kind != "quantity":
        _check_measure(question, given.name.split())
    gold, given = (node.parts[0] if node.kind == "quantity" else node for node in (gold, given))
    if gold.kind == given.kind and given.kind not in ("sum", "product", "function"):
        return
    if given.kind == "numeral":
        _check_base(question, given)
    elif "percent" in (gold.kind, given.kind):
        _check_percent(question, gold, given)
    elif gold.kind == "degrees" or _has_degrees(given):
        _check_angle(question, gold, given)


def asks_for_percent(question: Question) -> bool:
    return ("cent" in question.lower or "%" in question.lower) and _PERCENT_ASKED.search(question.request) is not None


def _check_measure(question: Question, words: list[str]) -> None:
    unit = _measures(words)
    if not unit:
        return
    request = _SPACED_POWER.sub("^", " ".join(_MARKUP.sub(" ", question.request).split()))
    request = _NEGATIVE_POWER.sub(lambda power: f"/{power[1]}" + (f"^{power[2]}" if power[2] else ""), request)
    found = [
        (_measures(_unit_words(match["unit"])), match["firmly"] and not _ASKS_MORE.search(request, match.end()))
        for match in _ASKED.finditer(request)
    ]
    # A mere "in seconds" may describe something else than the answer.
    asked = [each for each, firmly in found if each and (firmly or _DIMENSIONS[each[0][1]] == _DIMENSIONS[unit[0][1]])]
    if asked and not any(_fits(unit, each) for each in asked):
        raise Wrong("The answer is not in the unit that the question asks for.")


def _unit_words(text: str) -> list[str]:
    words: list[str] = []
    for piece in _UNIT_PIECE.findall(text.replace("mph", "mi/h")):
        if piece in _POWERS and words:
            words.insert(-1, _POWERS[piece])
        elif word := "per" if piece == "/" else known.measure(piece):
            words.append(word)
        else:
            break
    return words


def _measures(words: list[str]) -> list[tuple[str, str]]:
    """The measure and what it is per, each with "square" or "cubic". Empty for a count, such as apples per day."""
    measures = []
    for part in f" {' '.join(words)}".split(" per "):
        power = next((word for word in part.split() if word in ("square", "cubic")), "")
        measure = next((word for word in reversed(part.split()) if word in _DIMENSIONS), None)
        if measure is None:
            break
        measures.append((power, measure))
    return measures


def _fits(unit: list[tuple[str, str]], asked: list[tuple[str, str]]) -> bool:
    pairs = zip(unit, asked, strict=False)
    return all(measure == wanted and wanted_power in ("", power) for (power, measure), (wanted_power, wanted) in pairs)


def _has_degrees(node: Node) -> bool:
    """Outside a function, where sin 30° would be a plain number."""
    return node.kind == "degrees" or (node.name not in known.FUNCTIONS and any(map(_has_degrees, node.parts)))


def _check_angle(question: Question, gold: Node, given: Node) -> None:
    asked = {match[1] or match[2] for match in _ANGLE.finditer(question.request)}
    has_pi = any(part.name == "\\pi" for part in walk(given))
    if asked == {"radian"} and _has_degrees(given) and not _has_degrees(gold):
        raise Wrong("The question asks for radians.")
    if asked == {"degree"} and gold.kind == "degrees" and has_pi:
        raise Wrong("The question asks for degrees.")


def _check_percent(question: Question, gold: Node, given: Node) -> None:
    marked, bare = (gold, given) if gold.kind == "percent" else (given, gold)
    amount = marked.parts[0]
    if amount.kind != "number" or not amount.number or (bare.kind != "number" and marked is given):
        return
    same_digits = 10 * unsigned(bare) > unsigned(amount)
    if asks_for_percent(question):
        # As a share, 25% is not the percentage, and 2500% is not what a gold of 25 means.
        if not same_digits and (marked is gold or unsigned(bare) > 1):
            raise Wrong("The question asks for a percentage.")
    elif same_digits and (
        not _PERCENT_IN_PLAY.search(question.lower) or (marked is given and _AMOUNT_ASKED.search(question.request))
    ):
        raise Wrong("The question does not ask for a percentage.")


def _check_base(question: Question, given: Node) -> None:
    named = [match[1] or match[2] for match in _BASE.finditer(question.request)]
    bases = [int(name) if name.isdigit() else _BASE_NAMES.get(name) for name in named]
    if bases and bases[-1] not in (None, given.number):
        raise Wrong("The answer is not in the base that the question asks for.")
