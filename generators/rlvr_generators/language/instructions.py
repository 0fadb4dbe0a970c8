"""Writing under checkable instructions, of IFEval's 25 kinds, as in Tülu 3."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.language.composing import LANGUAGES, composed
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.language import instructions as cheap
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import THINGS, WORDS
from rlvr_generators.wording import numbered, ordinal, spaced, wording_rng
from rlvr_verifiers.instructions.kinds import CHECKS, VERDICTS
from rlvr_verifiers.instructions.verifier import COPIED_WORDS, FEWEST_DIFFERENT_WORDS, FollowsInstructions
from rlvr_verifiers.verdict import above_chance

_IDS = {name.partition(":")[2]: name for name in CHECKS}
_ENDINGS = ("That is all for today.", "Thank you for reading.", "What would you do?", "So the story goes.")
_COMMON = ("and", "is", "it", "to", "in", "for", "this", "very", "but", "they", "you", "can", "as", "or")
# At most one kind of each group is asked for.
_CLASHES = (
    {"english_capital", "english_lowercase", "capital_word_frequency"},
    {"english_capital", "english_lowercase", "constrained_response", "response_language"},
    {"english_capital", "english_lowercase", "multiple_sections"},
    {"number_paragraphs", "nth_paragraph_first_word", "two_responses", "multiple_sections", "json_format"},
    {"json_format", "quotation", "repeat_prompt"},
    *({"json_format", other} for other in ("number_bullet_lists", "end_checker", "number_sentences", "postscript")),
    *(
        {"response_language", other}
        for other in ("repeat_prompt", "letter_frequency", "end_checker", "forbidden_words")
    ),
    *({"response_language", other} for other in ("number_placeholders", "number_highlighted_sections", "existence")),
    *({"repeat_prompt", case} for case in ("english_capital", "english_lowercase")),
    {"repeat_prompt", "nth_paragraph_first_word"},
)
_WITH_OWN_WORDS = ("existence", "frequency", "nth_paragraph_first_word")
_FREE_WORDS = ("keywords", "keyword", "first_word", "prompt_to_repeat")
"""Arguments for which any other word would do as well."""
Asked = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Instructions(Task):
    """Write a text under instructions of IFEval's 25 kinds. A text that meets them all is known to exist."""

    revision = 2
    grows_by = "length"
    default_format = "tags"
    measure_name = "instructions"
    partial_credit = "the share of the instructions that are met, above a half and above what a stock text meets"
    levels = LevelTable(instructions=range(1, 11))

    instructions: int = knob("instructions", low=1, high=12)

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            # One instruction names a word of its own, so that no stock text meets them all.
            topic, kinds = rng.choice(THINGS), set(rng.sample(_WITH_OWN_WORDS, self.instructions > 1))
            request = f'Write a short text that uses the word "{topic}".'
            every = _instructions(rng, topic, request)
            # A text can obey a ban by luck, so there is at most one.
            bans = {"no_comma", "forbidden_words"} | {kind for kind in every if "less than" in every[kind][0].values()}
            for kind in rng.shuffled(_IDS):
                if len(kinds) < self.instructions and not any(
                    kind in group and kinds & group for group in (*_CLASHES, bans)
                ):
                    kinds.add(kind)
            asked = {kind: every[kind][0] for kind in sorted(kinds)}
            text = composed(rng, topic, asked)
            if _met(text, asked, is_in_language=True) < self.instructions:
                continue
            order = wording_rng(identity := (topic, asked)).shuffled(asked)
            facts = cheap.Request(topic, [(kind, asked[kind]) for kind in order], [every[kind][1] for kind in order])
            stock = [cheap.stock_text(style, facts) for style in cheap.STYLES if self.instructions > 2]
            unread = max((_met(each, asked, is_in_language=False) for each in stock), default=0)
            if unread <= self.instructions - max(1, self.instructions // 3):
                break
        careless = max(unread, self.instructions - max(2, self.instructions // 3))
        question = (
            f"{request} Follow every instruction; each applies to the text as a "
            f"whole.\n\n{numbered(facts.lines)}\n\n"
            f"{'Write in English. ' * ('response_language' not in asked)}"
            f"Use at least {FEWEST_DIFFERENT_WORDS} different words of two or more letters, and let none be over a "
            f"fifth of all the words. Do not copy {COPIED_WORDS} words in a row from here, unless told to."
        )
        return Draft(
            question=question,
            identity=identity,
            answer=text,
            verifier=FollowsInstructions([(_IDS[kind], asked[kind]) for kind in order], topic, question),
            measure=self.instructions,
            facts=facts,
            credit_floor=max(0, above_chance(max(0, careless), self.instructions, 0.5)),
        )

    def invariant(self, identity: Any) -> object:
        """The instructions, without the topic and the words that they ask for."""
        return {
            kind: {name: value for name, value in arguments.items() if name not in _FREE_WORDS}
            for kind, arguments in identity[1].items()
        }

    def disguise(self, identity: Any, rng: Rng) -> object:
        renamed = {
            kind: {name: rng.choice(WORDS) if name in _FREE_WORDS else value for name, value in arguments.items()}
            for kind, arguments in rng.shuffled(identity[1].items())
        }
        return rng.choice(THINGS), renamed

    def strategies(self) -> Sequence[Strategy]:
        return cheap.strategies()


def _met(text: str, asked: Asked, is_in_language: bool) -> int:
    """How many instructions a text meets. The detector is left out, so that its version cannot change a problem."""
    cases = {
        "english_capital": text.isupper(),
        "english_lowercase": text.islower(),
        "response_language": is_in_language,
    }
    return sum(cases[kind] if kind in cases else CHECKS[_IDS[kind]](text, **each) for kind, each in asked.items())


def _instructions(rng: Rng, topic: str, request: str) -> dict[str, tuple[dict[str, Any], str]]:
    """Random arguments for every kind, and their wording."""
    *keywords, repeated, first = rng.sample([word for word in WORDS if word not in topic and topic not in word], 4)
    banned, language, ending = sorted(rng.sample(_COMMON, 3)), rng.choice(list(LANGUAGES)), rng.choice(_ENDINGS)
    few, parts, marks, places = (rng.between(2, 5) for _ in range(4))
    nth, times, marker = rng.between(1, parts), rng.between(2, 6), rng.choice(("P.S.", "P.P.S"))
    heading = rng.choice(("Section", "Part", "SECTION"))

    def bound(less_than: int, at_least: int) -> tuple[str, int]:
        return ("less than", less_than) if rng.chance(0.4) else ("at least", at_least)

    words, sentences = (
        bound(10 * rng.between(7, 15), 10 * rng.between(5, 20)),
        bound(rng.between(7, 12), rng.between(6, 15)),
    )
    capitals, letters = bound(rng.between(1, 3), rng.between(3, 8)), bound(rng.between(1, 4), rng.between(6, 12))
    letter = rng.choice("bkmpvw" if letters[0] == "less than" else "bgkpvw")
    return {
        "existence": ({"keywords": sorted(keywords)}, 'Include "{}" and "{}".'.format(*sorted(keywords))),
        "frequency": (
            {"keyword": repeated, "relation": "at least", "frequency": times},
            f'Use "{repeated}" at least {times} times.',
        ),
        "forbidden_words": ({"forbidden_words": banned}, 'Never use the words "{}", "{}" or "{}".'.format(*banned)),
        "letter_frequency": (
            {"letter": letter, "let_relation": letters[0], "let_frequency": letters[1]},
            f'The number of times that the letter "{letter}" appears, in either case, must be {spaced(letters)}.',
        ),
        "response_language": (
            {"language": language},
            f"Write in {LANGUAGES[language]}, apart from any words given here.",
        ),
        "number_sentences": (
            {"relation": sentences[0], "num_sentences": sentences[1]},
            f"Write {_amount(sentences)} sentences. Only . ! or ? ends one.",
        ),
        "number_paragraphs": (
            {"num_paragraphs": parts},
            f"Write exactly {parts} paragraphs, with a line of *** between each and the next.",
        ),
        "number_words": (
            {"relation": words[0], "num_words": words[1]},
            f"Write {_amount(words)} words. Each run of letters or digits counts as one.",
        ),
        "nth_paragraph_first_word": (
            {"num_paragraphs": parts, "nth_paragraph": nth, "first_word": first},
            f"Write exactly {parts} paragraphs, with a blank line between each and the next and nowhere else. Start "
            f'the {ordinal(nth)} with the word "{first}".',
        ),
        "number_placeholders": (
            {"num_placeholders": places},
            f"Include at least {places} placeholders in square brackets, such as [name].",
        ),
        "postscript": ({"postscript_marker": marker}, f'Add a postscript that starts with "{marker}".'),
        "number_bullet_lists": (
            {"num_bullets": few},
            f'Include exactly {few} bullet points, each a line that starts with "* ". Start no other line with - or '
            "a single *.",
        ),
        "constrained_response": ({}, 'Include exactly as written one of "{}", "{}" and "{}"'.format(*VERDICTS)),
        "number_highlighted_sections": (
            {"num_highlights": marks},
            f"Highlight at least {marks} phrases with asterisks, *like this*.",
        ),
        "multiple_sections": (
            {"section_spliter": heading, "num_sections": parts},
            f'Write at least {parts} sections, headed "{heading} 1", "{heading} 2" and so on.',
        ),
        "json_format": ({}, "Make the whole text valid JSON."),
        "title": ({}, "Include a title in double angle brackets, <<like this>>."),
        "two_responses": ({}, "Give two different versions, with a line of ****** between them."),
        "repeat_prompt": (
            {"prompt_to_repeat": request},
            "Begin by repeating the first sentence of this request exactly.",
        ),
        "end_checker": ({"end_phrase": ending}, f'End with "{ending}" Only a closing quotation mark may follow it.'),
        "quotation": ({}, 'Wrap the whole text in straight double quotation marks (").'),
        "capital_word_frequency": (
            {"capital_relation": capitals[0], "capital_frequency": capitals[1]},
            f'The number of words wholly in capitals, counting those like "I" and "A", must be {spaced(capitals)}.',
        ),
        "english_capital": ({}, "Write in English, with only capital letters, even in any words given here."),
        "english_lowercase": ({}, "Write in English, with only lower-case letters, even in any words given here."),
        "no_comma": ({}, "Use no commas."),
    }


def _amount(bound: tuple[str, int]) -> str:
    return spaced(bound).replace("less", "fewer")
