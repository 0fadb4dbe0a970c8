import json
import re

from tests.generators.reading import grab, ints, items
from tests.generators.solving import solves

SENTENCES = {
    "English": "Our teacher often tells those children stories|She reads letters there after dinner|Then one of the "
    "older girls shares her notes|Their father listens outside the door|All of the others should often rest here",
    "German": "Unsere Lehrerin erzählt den Kindern gern Geschichten|Nach dem Essen liest sie dort einige Briefe|Dann "
    "zeigt eines der Mädchen seine Zeichnungen|Ihr Vater hört draußen vor der Tür zu",
    "Spanish": "Nuestra maestra siempre cuenta historias a los niños|Después de la cena ella lee algunas "
    "cartas|Luego una "
    "de las chicas muestra sus dibujos|Su padre escucha desde la puerta",
    "French": "Notre maîtresse raconte souvent des histoires aux enfants|Après le dîner elle lit quelques lettres|Puis "
    "une des filles montre ses dessins|Leur père écoute derrière la porte",
    "Italian": "La nostra maestra racconta spesso delle storie ai bambini|Dopo cena lei legge alcune lettere|Poi "
    "una delle "
    "ragazze mostra i suoi disegni|Il loro padre ascolta dietro la porta",
}


@solves("Instructions")
def instructions(prompt):
    def rule(words):
        """The numbers and quotations of the instruction that has these words."""
        line = next((line for line in items(prompt) if re.search(words, line)), "")
        return (ints(re.sub('".*?"', "", line)) or [0]), re.findall(r'"(.*?)"', line)

    def asked(words):
        return any(words in line for line in items(prompt))

    stock = SENTENCES[next((name for name in SENTENCES if asked(name)), "English")].split("|")
    extras = [grab(r'word "(\w+)"', prompt), *rule('^Include "')[1]]
    for words in ("^Use .* times", "the letter .* at least"):
        [count], quoted = rule(words)
        extras += ["-".join(quoted * count) if "letter" not in words else quoted[0] * count] if count else []
    for words, piece in (("placeholders", "[date]"), ("Highlight", "*here*"), ("in capitals.* at least", "THERE")):
        extras += [piece] * rule(words)[0][0]
    count = max(5, rule("at least .* sentences")[0][0], rule("at least .* words. Each")[0][0] // 5)
    sentences = [stock[n % len(stock)] for n in range(count)]
    sentences[0] += " " + " ".join(extras)
    stop = "" if rule("fewer than .* sentences")[0][0] else "."
    blocks = max(1, rule("paragraphs|sections")[0][0], 2 * asked("two different"))
    parts = [" ".join(sentence + stop for sentence in sentences[n::blocks]) for n in range(blocks)]
    parts[-1] += (
        "\n* there" * rule("bullet")[0][0] + " My answer is no." * asked("My answer") + " <<Notes>>" * asked("title")
    )
    if asked("sections"):
        parts = [f"{rule('sections')[1][0][:-1]}{n}\n{part}" for n, part in enumerate(parts, 1)]
    if asked("Start the"):
        (_, place), [word] = rule("Start the")
        parts[place - 1] = f"{word} {parts[place - 1]}"
    text = ("\n******\n" if asked("two different") else "\n***\n" if asked("line of ***") else "\n\n").join(parts)
    text = (grab(r'^(.*?"\.)', prompt) + " ") * asked("Begin by") + text
    text = " ".join([text, *rule("postscript")[1], *rule("^End with")[1]])
    text = json.dumps([text], ensure_ascii=False) if asked("JSON") else f'"{text}"' if asked("Wrap") else text
    return text.upper() if asked("only capital") else text.lower() if asked("only lower") else text
