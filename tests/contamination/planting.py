"""Altered copies of benchmark rows, for the tests and the benchmark of decontamination."""

import random
import re
import textwrap

from tests.helpers import FIXTURES, read_lines

COLUMNS = {"gsm8k_test": "question", "math500": "problem"}
NAMES = "Anouk Bartholomew Chiara Dmitri Esther Farid Gwen Hiroshi Ingrid Joaquin Keisha Lorcan Mei Nadia".split()
WORDS = "two three four five six seven eight nine ten twelve".split()
PRONOUNS = {"he": "she", "she": "he", "his": "her", "her": "his", "him": "her", "He": "She", "She": "He"}
LATEX = [
    (r"\\frac", r"\\dfrac"),
    (r"\\left|\\right(?![a-z])", ""),
    (r"\\le\b", r"\\leq"),
    (r"\^(\w)", r"^{\1}"),
    (r"\$([^$]+)\$", r"\\( \1 \\)"),
    (r"([=+])", r" \1 "),
]
UNICODE = [
    (r"\\frac\{(\w+)\}\{(\w+)\}", r" \1/\2"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\^2(?!\d)", "²"),
    (r"\\(?:cdot|times)\b", "×"),
    (r"\\pi\b", "π"),
    (r"\\sqrt", "√"),
    (r"\\leq?\b", "≤"),
    (r"-", "−"),
    (r"'", "’"),
    (r"\$", ""),
    (r" ", "\u00a0"),
]


def questions(folder, name):
    return [row[COLUMNS.get(name, "question")] for row in read_lines(folder / f"{name}.jsonl")]


def rewritten(text, rules):
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def full_width(text):
    return text.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)})


def with_other_numbers_and_names(text, common_words, rng):
    def number(found):
        return rng.choice([new for new in map(str, range(2, 10 ** len(found[0]) + 20)[:999]) if new != found[0]])

    def word(found):
        if found[0].lower() in WORDS:
            return rng.choice(WORDS)
        if found[0].istitle() and len(found[0]) > 2 and found[0].lower() not in common_words:
            return names.setdefault(found[0], rng.choice(NAMES))
        return PRONOUNS.get(found[0], found[0])

    names = {}
    return re.sub(r"(?<![\\\w])[A-Za-z]+", word, re.sub(r"\d+", number, text))


def planted(folder, name):
    """For each kind of change, an altered copy of every row."""
    rng, rows, others = random.Random(0), questions(folder, name), questions(folder, "gsm8k_train")
    common_words = set(re.findall(r"\b[a-z]+", " ".join(rows + others)))
    changed = [with_other_numbers_and_names(row, common_words, rng) for row in rows]
    pairs = [pair for pair in read_lines(FIXTURES / "paraphrases.jsonl") if pair["file"] == name]
    return {
        "case and spacing": [textwrap.fill(row.upper(), 30, break_long_words=False) + " \n" for row in rows],
        "LaTeX": [rewritten(row, LATEX) for row in rows],
        "Unicode": [rewritten(row, UNICODE) for row in rows],
        "full-width": list(map(full_width, rows)),
        "embedded": [
            f"{' '.join(rng.sample(others, 3))}\n\n**Exercise 4.** {row}\n{rng.choice(others)}" for row in rows
        ],
        "numbers and names": changed,
        "numbers and names, embedded": [f"Solve this step by step.\n{row}\nShow your work." for row in changed],
        "paraphrased": [pair["text"] for pair in pairs],
    }
