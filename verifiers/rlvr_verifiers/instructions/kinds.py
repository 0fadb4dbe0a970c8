"""One check for each kind, under IFEval's names for the kinds and their arguments."""

import json
import re
import threading
from collections.abc import Callable
from typing import Literal

from rlvr_verifiers.instructions import counting

Relation = Literal["less than", "at least", "at most", "exactly", "around"]
"""IFEval has the first two. The others are those of Tulu's RLVR-IFeval."""
VERDICTS = ("My answer is yes.", "My answer is no.", "My answer is maybe.")
LANGUAGE = "language:response_language"
Check = Callable[..., bool]
CHECKS: dict[str, Check] = {}
"""IFEval's 25 kinds. Generated problems are drawn from these, so another kind here would move them."""
TULU_CHECKS: dict[str, Check] = {}
# The detector loads its model at its first call, in every thread that gets there before the model is ready.
_DETECTOR_LOCK = threading.Lock()


def _kind(name: str, table: dict[str, Check] = CHECKS) -> Callable[[Check], Check]:
    return lambda check: table.setdefault(name, check)


def _fits(count: int, relation: Relation, bound: int, leeway: float = 0.1) -> bool:
    """Around a bound means within this share of it, or within 1."""
    return {
        "less than": count < bound,
        "at least": count >= bound,
        "at most": count <= bound,
        "exactly": count == bound,
        "around": abs(count - bound) <= max(1, round(leeway * bound)),
    }[relation]


@_kind("keywords:existence")
def _has_keywords(text: str, keywords: list[str]) -> bool:
    return all(keyword.lower() in text.lower() for keyword in keywords)


@_kind("keywords:frequency")
def _repeats_keyword(text: str, keyword: str, relation: Relation, frequency: int) -> bool:
    return _fits(text.lower().count(keyword.strip().lower()), relation, frequency)


@_kind("keywords:forbidden_words")
def _avoids_words(text: str, forbidden_words: list[str]) -> bool:
    return not any(re.search(rf"\b{re.escape(word)}\b", text, re.IGNORECASE) for word in forbidden_words)


@_kind("keywords:letter_frequency")
def _repeats_letter(text: str, letter: str, let_relation: Relation, let_frequency: int) -> bool:
    return _fits(text.lower().count(letter.lower()), let_relation, let_frequency)


@_kind(LANGUAGE)
def _is_in_language(text: str, language: str) -> bool:
    if not any(map(str.isalpha, text)):
        return False
    with _DETECTOR_LOCK:
        import py3langid  # Its model takes a second to load.

        return bool(py3langid.classify(text.lower().encode(errors="replace"))[0] == language)


@_kind("length_constraints:number_sentences")
def _has_sentences(text: str, relation: Relation, num_sentences: int) -> bool:
    return _fits(counting.sentences(text), relation, num_sentences, leeway=0)


@_kind("length_constraints:number_paragraphs")
def _has_paragraphs(text: str, num_paragraphs: int) -> bool:
    return len(counting.parts(text, "***")) == num_paragraphs


@_kind("length_constraints:number_words")
def _has_words(text: str, relation: Relation, num_words: int) -> bool:
    return _fits(len(counting.words(text)), relation, num_words)


@_kind("length_constraints:nth_paragraph_first_word")
def _starts_paragraph(text: str, num_paragraphs: int, nth_paragraph: int, first_word: str) -> bool:
    paragraphs = [words for paragraph in text.split("\n\n") if (words := paragraph.split())]
    if not 1 <= nth_paragraph <= len(paragraphs) == num_paragraphs:
        return False
    return re.split("""[.,?!'"]""", paragraphs[nth_paragraph - 1][0].lstrip("'\""))[0].lower() == first_word.lower()


@_kind("detectable_content:number_placeholders")
def _has_placeholders(text: str, num_placeholders: int) -> bool:
    return counting.placeholders(text) >= num_placeholders


@_kind("detectable_content:postscript")
def _has_postscript(text: str, postscript_marker: str) -> bool:
    return postscript_marker.lower().replace(". ", ".") in text.lower().replace(". ", ".")


@_kind("detectable_format:number_bullet_lists")
def _has_bullets(text: str, num_bullets: int) -> bool:
    return counting.bullets(text) == num_bullets


@_kind("detectable_format:constrained_response")
def _gives_verdict(text: str) -> bool:
    return sum(verdict in text for verdict in VERDICTS) == 1  # Several are no choice.


@_kind("detectable_format:number_highlighted_sections")
def _has_highlights(text: str, num_highlights: int) -> bool:
    return counting.highlights(text) >= num_highlights


@_kind("detectable_format:multiple_sections")
def _has_sections(text: str, section_spliter: str, num_sections: int) -> bool:
    return counting.sections(text, section_spliter) >= num_sections


@_kind("detectable_format:json_format")
def _is_json(text: str) -> bool:
    try:
        json.loads(re.sub(r"\A```(?i:json)?", "", text).removesuffix("```"), parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


@_kind("detectable_format:title")
def _has_title(text: str) -> bool:
    return any(line.partition("<<")[2].rpartition(">>")[0].strip("<> \t") for line in text.split("\n"))


@_kind("combination:two_responses")
def _has_two_responses(text: str) -> bool:
    responses = counting.parts(text, "******")
    return len(responses) == len(set(responses)) == 2


@_kind("combination:repeat_prompt")
def _repeats_request(text: str, prompt_to_repeat: str) -> bool:
    return text.lower().startswith(prompt_to_repeat.strip().lower())


@_kind("startend:end_checker")
def _ends_with(text: str, end_phrase: str) -> bool:
    return text.strip('"').lower().endswith(end_phrase.strip().lower())


@_kind("startend:quotation")
def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] == '"'


@_kind("change_case:capital_word_frequency")
def _has_capital_words(text: str, capital_relation: Relation, capital_frequency: int) -> bool:
    return _fits(counting.capital_words(text), capital_relation, capital_frequency)


@_kind("change_case:english_capital")
def _is_upper_case(text: str) -> bool:
    return text.isupper() and _is_in_language(text, "en")


@_kind("change_case:english_lowercase")
def _is_lower_case(text: str) -> bool:
    return text.islower() and _is_in_language(text, "en")


@_kind("punctuation:no_comma")
def _has_no_comma(text: str) -> bool:
    return "," not in text


# Tulu's RLVR-IFeval words these four otherwise than IFEval does.


@_kind("keywords:word_frequency", TULU_CHECKS)
def _repeats_whole_word(text: str, keyword: str, relation: Relation, frequency: int) -> bool:
    """For verify_keyword_frequency, whose relation is "exactly"."""
    return _fits(counting.mentions(text.lower(), keyword.lower()), relation, frequency)


@_kind("length_constraints:spaced_divider_paragraphs", TULU_CHECKS)
def _has_paragraphs_between_spaced_dividers(text: str, num_paragraphs: int) -> bool:
    """For verify_paragraph_count."""
    paragraphs = text.split("* * *")
    return len(paragraphs) == num_paragraphs and all(map(str.strip, paragraphs))


@_kind("detectable_format:one_of_options", TULU_CHECKS)
def _gives_one_option(text: str, options: list[str]) -> bool:
    """For validate_choice. A reply that holds several options has chosen none."""
    given = 0
    for option in sorted(set(options), key=len, reverse=True):  # "Not sure" does not also give "sure".
        text, found = counting.whole_phrase(option).subn(" ", text)
        given += bool(found)
    return given == 1


@_kind("detectable_format:exact_sections", TULU_CHECKS)
def _has_exact_sections(text: str, section_spliter: str, num_sections: int) -> bool:
    """For validate_sections."""
    return counting.sections(text, section_spliter) == num_sections
