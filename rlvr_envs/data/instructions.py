"""The instructions of IFEval's rows and of Tulu's, as kinds of the `instructions` verifier."""

from collections.abc import Mapping
from typing import Any

from rlvr_envs.data.cells import as_nested, is_empty
from rlvr_envs.data.unjudgeable import Unjudgeable
from rlvr_envs.util.files import DataError
from rlvr_verifiers.instructions.kinds import CHECKS, TULU_CHECKS
from rlvr_verifiers.instructions.verifier import Constraint

_TULU: dict[str, tuple[str, dict[str, str]]] = {
    "verify_keywords": ("keywords:existence", {"keywords": "keyword_list"}),
    "verify_keyword_frequency": (
        "keywords:word_frequency",
        {"keyword": "word", "frequency": "n", "relation": "quantifier"},
    ),
    "validate_forbidden_words": ("keywords:forbidden_words", {"forbidden_words": "forbidden_words"}),
    "verify_letter_frequency": (
        "keywords:letter_frequency",
        {"letter": "letter", "let_frequency": "n", "let_relation": "quantifier"},
    ),
    "validate_response_language": ("language:response_language", {"language": "language"}),
    "verify_paragraph_count": ("length_constraints:spaced_divider_paragraphs", {"num_paragraphs": "n"}),
    "validate_word_constraint": ("length_constraints:number_words", {"num_words": "n", "relation": "quantifier"}),
    "verify_sentence_constraint": (
        "length_constraints:number_sentences",
        {"num_sentences": "n", "relation": "quantifier"},
    ),
    "validate_paragraphs": (
        "length_constraints:nth_paragraph_first_word",
        {"num_paragraphs": "n", "nth_paragraph": "i", "first_word": "first_word"},
    ),
    "verify_postscript": ("detectable_content:postscript", {"postscript_marker": "postscript_marker"}),
    "validate_placeholders": ("detectable_content:number_placeholders", {"num_placeholders": "n"}),
    "verify_bullet_points": ("detectable_format:number_bullet_lists", {"num_bullets": "n"}),
    "validate_title": ("detectable_format:title", {}),
    "validate_choice": ("detectable_format:one_of_options", {"options": "options"}),
    "validate_highlighted_sections": ("detectable_format:number_highlighted_sections", {"num_highlights": "n"}),
    "validate_sections": (
        "detectable_format:exact_sections",
        {"num_sections": "n", "section_spliter": "section_splitter"},
    ),
    "validate_json_format": ("detectable_format:json_format", {}),
    "validate_repeat_prompt": ("combination:repeat_prompt", {"prompt_to_repeat": "original_prompt"}),
    "validate_two_responses": ("combination:two_responses", {}),
    "validate_uppercase": ("change_case:english_capital", {}),
    "validate_lowercase": ("change_case:english_lowercase", {}),
    "validate_frequency_capital_words": (
        "change_case:capital_word_frequency",
        {"capital_frequency": "n", "capital_relation": "quantifier"},
    ),
    "validate_end": ("startend:end_checker", {"end_phrase": "end_phrase"}),
    "validate_quotation": ("startend:quotation", {}),
    "validate_no_commas": ("punctuation:no_comma", {}),
}
"""For each of Tulu's functions, the kind, and the key of the ground truth that gives each of the kind's arguments."""


def ifeval_constraints(listed_names: Any, listed_arguments: Any) -> list[Constraint]:
    names, arguments = as_nested(listed_names), as_nested(listed_arguments)
    if not (isinstance(names, list) and isinstance(arguments, list) and len(names) == len(arguments)):
        raise DataError("instruction_id_list and kwargs must be lists of one length")
    if not all(each is None or isinstance(each, Mapping) for each in arguments):
        raise DataError("each entry of kwargs must be an object")
    kinds = [str(name).strip() for name in names]
    # Later sets, such as IFBench, add kinds that are named in the same way. Any other name is a mistake.
    if newer := [kind for kind in kinds if ":" in kind and kind not in CHECKS and kind not in TULU_CHECKS]:
        raise Unjudgeable(f"{newer[0][:60]!r} is not one of IFEval's kinds of instruction")
    return [(kind, _filled(each or {})) for kind, each in zip(kinds, arguments, strict=True)]


def tulu_constraints(truth: Mapping[str, Any]) -> list[Constraint]:
    if (function := str(truth["func_name"])) not in _TULU:
        raise Unjudgeable(f"{function[:60]!r} is not one of the functions of Tulu's RLVR-IFeval")
    kind, keys = _TULU[function]
    given = {"quantifier": "exactly"} | _filled(truth)
    return [(kind, {argument: given[key] for argument, key in keys.items() if key in given})]


def _filled(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Tables give every entry every key, and make whole numbers beside a null into floats."""
    return {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in arguments.items()
        if not is_empty(value)
    }
