"""Write a text that meets a set of instructions, as proof that they can be met."""

import json
from typing import Any

from rlvr_generators.rng import Rng
from rlvr_generators.vocabulary import THINGS, WORDS
from rlvr_generators.wording import spaced
from rlvr_verifiers.instructions.kinds import VERDICTS

LANGUAGES = {"de": "German", "es": "Spanish", "fr": "French", "it": "Italian"}
_PHRASES = {
    "en": (
        "the old farmer|my younger sister|our quiet neighbour|a tired traveller|that kind teacher|every child",
        "looked at|often talked about|would like to keep|has been thinking of|never forgot|carefully cleaned",
        "on a rainy morning|before going home|when nobody was there|during those long holidays|with great pleasure",
        "the {}",
    ),
    "de": (
        "der alte Bauer|meine jüngere Schwester|unser ruhiger Nachbar|ein müder Reisender|jedes neugierige Kind",
        "schreibt|wiederholt|übersetzt|buchstabiert|erklärt|flüstert",
        "an einem verregneten Morgen|während der langen Ferien|mit großer Freude|für seine Freunde|nicht sehr gern",
        "das Wort {}",
    ),
    "es": (
        "el viejo granjero|mi hermana pequeña|nuestro vecino tranquilo|un viajero cansado|cada niño curioso",
        "escribe|repite|traduce|deletrea|explica|susurra",
        "en una mañana de lluvia|durante las largas vacaciones|con mucho gusto|antes de volver a casa|y se marcha",
        "la palabra {}",
    ),
    "fr": (
        "le vieux fermier|ma petite sœur|notre voisin tranquille|un voyageur fatigué|chaque enfant curieux",
        "écrit|répète|traduit|épelle|explique|murmure",
        "par un matin de pluie|pendant les vacances|avec grand plaisir|avant de rentrer chez soi|pour ses amis",
        "le mot {}",
    ),
    "it": (
        "il vecchio contadino|la mia sorellina|il nostro vicino tranquillo|un viaggiatore stanco|ogni bambino curioso",
        "scrive|ripete|traduce|pronuncia|spiega|sussurra",
        "in una mattina di pioggia|durante le lunghe vacanze|con grande piacere|prima di tornare a casa|per gli amici",
        "la parola {}",
    ),
}


def composed(rng: Rng, topic: str, asked: dict[str, dict[str, Any]]) -> str:
    """`asked` has each kind's arguments, under the last part of its id. Upper limits may be missed."""

    def argument(kind: str, name: str, default: Any = 0) -> Any:
        arguments = asked.get(kind, {})
        return default if "less than" in arguments.values() else arguments.get(name, default)

    *phrases, naming = _PHRASES[argument("response_language", "language", "en")]
    nouns = [topic, *argument("existence", "keywords", [])]
    nouns += [argument("frequency", "keyword")] * argument("frequency", "frequency")
    nouns += [f"[{thing}]" for thing in rng.sample(THINGS, argument("number_placeholders", "num_placeholders"))]
    nouns += [f"*{thing}*" for thing in rng.sample(THINGS, argument("number_highlighted_sections", "num_highlights"))]
    nouns += map(str.upper, rng.sample(THINGS, argument("capital_word_frequency", "capital_frequency")))
    letter = argument("letter_frequency", "letter", "")
    nouns += rng.sample([word for word in WORDS if letter in word], argument("letter_frequency", "let_frequency"))
    sections, bullets = argument("multiple_sections", "num_sections"), argument("number_bullet_lists", "num_bullets")
    paragraphs = argument("number_paragraphs", "num_paragraphs") or argument(
        "nth_paragraph_first_word", "num_paragraphs"
    )
    blocks = max(1, paragraphs, sections, 2 * ("two_responses" in asked))
    count = max(4, blocks, bullets + 1, argument("number_sentences", "num_sentences"))
    count = max(count, argument("number_words", "num_words") // 8 + 1, len(nouns) // 2)
    nouns += [topic] * (count - len(nouns))
    who, does, when = (rng.shuffled(options.split("|")) for options in phrases)
    sentences = [
        f"{who[n % len(who)]} {does[n % len(does)]} {naming.format(spaced(nouns[n::count]))} {when[n % len(when)]}."
        for n in range(count)
    ]
    sentences = [sentence[0].upper() + sentence[1:] for sentence in sentences]
    parts = [spaced(sentences[: count - bullets][n::blocks]) or f"{topic.capitalize()}!" for n in range(blocks)]
    parts[-1] += "".join(f"\n* {sentence}" for sentence in sentences[count - bullets :])
    parts[0] += f" {rng.choice(VERDICTS)}" * ("constrained_response" in asked)
    parts[0] = f"<<{topic.capitalize()}>>\n" * ("title" in asked) + parts[0]
    for index in range(sections):
        parts[index] = f"{argument('multiple_sections', 'section_spliter')} {index + 1}\n{parts[index]}"
    if place := argument("nth_paragraph_first_word", "nth_paragraph"):
        parts[place - 1] = f"{argument('nth_paragraph_first_word', 'first_word').capitalize()} {parts[place - 1]}"
    text = ("\n******\n" if "two_responses" in asked else "\n***\n" if "number_paragraphs" in asked else "\n\n").join(
        parts
    )
    text = f"{argument('repeat_prompt', 'prompt_to_repeat')}\n" * ("repeat_prompt" in asked) + text
    text += f"\n{argument('postscript', 'postscript_marker')} {topic}!" * ("postscript" in asked)
    text += f" {argument('end_checker', 'end_phrase')}" * ("end_checker" in asked)
    text = json.dumps({"text": text}, ensure_ascii=False) if "json_format" in asked else text
    text = f'"{text}"' if "quotation" in asked else text
    return text.upper() if "english_capital" in asked else text.lower() if "english_lowercase" in asked else text
