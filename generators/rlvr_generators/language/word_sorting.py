"""Sort words under a changed alphabet, or find the wrong step of such a sort."""

from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.vocabulary import WORDS
from rlvr_generators.wording import listed, numbered, ordinal, spaced
from rlvr_verifiers.general.numbers import Labelled
from rlvr_verifiers.general.text import ListOf


@dataclass(frozen=True)
class SortingTask(Task):
    words: int = knob("words", low=3, high=200)
    moved: int = knob("letters moved to the front of the alphabet", low=1, high=26)

    def setting(self, rng: Rng) -> tuple[str, list[str], list[str]]:
        """The rule, the words, and the words in order. They come from a few stretches, so many begin alike."""
        chosen: dict[str, None] = {}
        while len(chosen) < self.words:
            start = rng.below(len(WORDS) - 30)
            chosen.update(dict.fromkeys(rng.sample(WORDS[start : start + 30], min(5, self.words - len(chosen)))))
        # Letters that decide an order come first, so that the change matters.
        telling = {
            next((a for a, b in zip(*pair, strict=False) if a != b), "e") for pair in pairwise(sorted(chosen)[::-1])
        }
        front = sorted(rng.shuffled(ascii_lowercase), key=lambda letter: letter not in telling)[: self.moved]
        rank = str.maketrans("".join(dict.fromkeys([*front, *ascii_lowercase])), ascii_lowercase)
        rule = (
            f"A new alphabet begins: {spaced(front)}. Any other letters follow in their usual order. Words are "
            "ordered as in a dictionary, but by this alphabet; a word comes before any longer one that begins with it."
        )
        return rule, rng.shuffled(chosen), sorted(chosen, key=lambda word: word.translate(rank))


@dataclass(frozen=True)
class WordSorting(SortingTask):
    """Sort words under a changed alphabet."""

    default_format = "tags"
    example = "word, word, ..."
    measure_name = "words"
    partial_credit = "the share of the words that is right from the start"
    levels = LevelTable(words=(3, 4, 6, 8, 11, 15, 21, 30, 44, 64), moved=(1, 2, 3, 4, 6, 8, 11, 15, 20, 26))

    def generate(self, rng: Rng) -> Draft:
        rule, words, ordered = self.setting(rng)
        return Draft(
            question=f"{rule}\n\nSort these words: {listed(words)}",
            identity=(rule, ordered),
            answer=listed(ordered),
            verifier=ListOf(ordered),
            measure=self.words,
            worked_steps=[f"The {ordinal(place)} word is {word}." for place, word in enumerate(ordered, 1)],
        )


@dataclass(frozen=True)
class WordSortingTrace(SortingTask):
    """Find the first wrong step of an insertion sort under a changed alphabet, or say that there is none."""

    example = "12345"
    measure_name = "steps"
    levels = LevelTable(words=(4, 8, 14, 17, 21, 27, 35, 46, 60, 80), moved=(1, 2, 3, 4, 6, 8, 11, 15, 20, 26))

    def generate(self, rng: Rng) -> Draft:
        rule, words, ordered = self.setting(rng)
        fault, placed, lines = rng.below(self.words), words[:1], []
        for number, word in enumerate(words[1:], 1):
            place = sum(ordered.index(other) < ordered.index(word) for other in placed)
            placed.insert(place, word)
            if number == fault:
                place = rng.choice([near for near in (place - 1, place + 1) if 0 <= near <= number])
            others = [other for other in placed if other != word]
            lines.append(f"Put {word} {f'directly after {others[place - 1]}' if place else 'at the front'}.")
        return Draft(
            question=(
                f"{rule}\n\nSomeone starts with a list that holds only the word {words[0]}, and adds one word in each "
                f"step. The list must be in order after every step.\n\n{numbered(lines)}\n\n"
                "Which is the first wrong step? Answer with its number, or with 0 if every step is right."
            ),
            identity=(rule, words[0], lines),
            answer=str(fault),
            verifier=Labelled(fault, words=("step", "the")),
            measure=len(lines),
        )
