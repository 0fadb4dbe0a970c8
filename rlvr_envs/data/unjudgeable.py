"""Files and rows that can be read, but for which no verifier gives a sound reward."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rlvr_envs.data.cells import as_nested, is_blank, value_at
from rlvr_envs.data.layout import by_column_key, column_key
from rlvr_envs.util.files import DataError

OVERRIDE = "to compare replies with the stored answer anyway, name a verifier with --verifier (verifier= in Python)"
NEEDS_OWN_SCORERS = f"whose answers need its own scorers, since the stored one is often one of many; {OVERRIDE}"
_RUBRIC = r"rubrics?(?:_\w+)?|llm_judge|judge_prompt\w*|checklist"
_FAMILIES = {
    r"test_patch|fail_to_pass|base_commit": "they are SWE tasks, whose tests need each repository's own environment",
    r"formal_statement|lean4?_(?:code|statement)": "they ask for formal proofs, which need a proof assistant",
    _RUBRIC: "they are scored by a judge or a rubric",
    r"chosen|rejected": "they are pairs of preferred and rejected replies, with no answer to check",
    r"proofs?": "they ask for proofs, which have no final answer to check",
    r"expected_(?:actions?|calls?)|tools": "their answers are calls of tools that are not here",
    r"responses_create_params": "they have no expected_answer, so only their own NeMo Gym server can score them",
}
"""For files in which no answer is found: a pattern of a telling column, and the reason."""
_MEDIA = re.compile(
    r"(?:decoded_)?(?:image|img|picture|figure|diagram|audio|video)s?(?:_?[0-9]+|_(?:url|path|file)s?)?"
)
_NO_MEDIA = {"none", "null", "nan", "n/a", "no", "false", "0", "-"}
_PLACEHOLDER = re.compile(r"<(?:image|img|video|audio)(?:[ _]?[0-9]+)?>")
_MENTIONS_PROOF = re.compile(r"[Pp]ro(?:ve|of)\b|[Ss]how that\b|证明")
_ASKS_FOR_PROOF = re.compile(r"(?:\A|[.,:$\n] *)(?:[Pp]rove|[Ss]how) that\b")
_ASKS_FOR_VALUE = re.compile(
    r"(?i)\?|\\boxed|\b(?:find|determine|compute|calculate|evaluate|solve|give|state|express|derive|estimate|what|how)\b"
)
_GYM_TASKS = frozenset(
    """ab acre advanced_geometry aiw arc_1d arc_agi base_conversion basic_arithmetic bf binary_alternation
    binary_matrix bitwise_arithmetic boxnet caesar_cipher calendar_arithmetic chain_sum circuit_logic codeio
    coin_flip color_cube_rotation complex_arithmetic count_bits count_primes countdown course_schedule cryptarithm
    decimal_arithmetic decimal_chain_sum dice emoji_mystery family_relationships figlet_font fraction_simplification
    futoshiki game_of_life game_of_life_halting gcd graph_color group_anagrams gsm_symbolic intermediate_integration
    isomorphic_strings jugs kakurasu knight_swap knights_knaves largest_island lcm leg_counting letter_counting
    letter_jumble list_functions mahjong_puzzle manipulate_matrix maze mini_sudoku modulo_grid n_queens
    needle_haystack number_filtering number_format number_sequence number_sorting palindrome_generation
    palindrome_partitioning path_star polynomial_equations polynomial_multiplication pool_matrix power_function
    prime_factorization products propositional_logic puzzle24 quantum_lock ransom_note rearc rectangle_count
    rotate_matrix rotten_oranges rubiks_cube rush_hour self_reference sentence_reordering shortest_path
    simple_equations simple_geometry simple_integration sokoban spell_backward spiral_matrix string_insertion
    string_manipulation string_splitting string_synthesis sudoku survo syllogism time_intervals tower_of_hanoi
    tsumego word_ladder word_sequence_reversal word_sorting zebra_puzzles""".split()
)
"""Those of reasoning-gym 0.1.25. Later ones are known by the `source_index` beside their name."""
_LOST_MEDIA = "which a problem from your own data cannot carry, and without which the question cannot be answered"


class Unjudgeable(DataError):
    """The row is left out by default, where any other `DataError` stops the loading."""


def why_unjudgeable(columns: Collection[str]) -> str | None:
    """For a file that has no layout."""
    keys = list(map(column_key, columns))
    return next((why for pattern, why in _FAMILIES.items() if any(re.fullmatch(pattern, key) for key in keys)), None)


def is_reasoning_gym(row: Mapping[str, Any]) -> bool:
    """Mixtures of benchmarks name each row's source in the same place."""
    values = by_column_key(row)
    source, index = (value_at(values, ("metadata", key)) for key in ("source_dataset", "source_index"))
    return "answer" in values and isinstance(source, str) and (source in _GYM_TASKS or index is not None)


def media_columns(keys: Collection[str]) -> tuple[str, ...]:
    return tuple(filter(_MEDIA.fullmatch, keys))


def rubric_columns(keys: Collection[str]) -> tuple[str, ...]:
    return tuple(key for key in keys if re.fullmatch(_RUBRIC, key))


def require_no_media(row: Mapping[str, Any], columns: Sequence[str]) -> None:
    for column in columns:
        value = as_nested(row.get(column))
        parts = value.values() if isinstance(value, Mapping) else value if isinstance(value, list) else [value]
        if any(not is_blank(part) and not _says_none(part) for part in parts):
            raise Unjudgeable(f"the column {column!r} holds an image or a recording, {_LOST_MEDIA}")


def _says_none(value: object) -> bool:
    return isinstance(value, str | int) and str(value).strip().lower() in _NO_MEDIA


def require_text_alone(prompt: Any) -> None:
    """Of a prompt as the row holds it: a text, or messages."""
    if isinstance(prompt, str):
        if "<" in prompt and (found := _PLACEHOLDER.match(prompt.lstrip())):
            raise Unjudgeable(f"{found[0]} stands for an image or a recording, {_LOST_MEDIA}")
    elif isinstance(prompt, list):
        for part in prompt:
            require_text_alone(part)
    elif isinstance(prompt, Mapping):
        if re.search("image|audio|video|file", str(prompt.get("type"))):
            raise Unjudgeable(f"the prompt holds an image, a recording or a file, {_LOST_MEDIA}")
        require_text_alone(prompt.get("content"))


def require_rule_reward(row: Mapping[str, Any], source: str) -> None:
    """Of the rows of RL libraries, which say how they are meant to be scored."""
    if value_at(row, ("reward_model", "style")) == "model":
        raise Unjudgeable(f"it is scored by a reward model or a judge; {OVERRIDE}")
    if value_at(row, ("responses_create_params", "tools")) or "follow_ups" in row:
        raise Unjudgeable(f"it is played with tools or over several turns, by a server that is not here; {OVERRIDE}")
    if str(row.get("ability")).lower() in ("code", "coding", "codegen", "sql"):
        raise Unjudgeable(f"it is a code task whose tests are in no form that can be run; {OVERRIDE}")
    if re.search("reasoning[_-]gym", source):
        raise Unjudgeable(f"it is an item of reasoning-gym, {NEEDS_OWN_SCORERS}")


def require_final_answer(answer: object, question: str) -> None:
    """NuminaMath and its kin write these words where a problem has none."""
    if answer == "notfound":
        raise Unjudgeable("the dataset marks its answer as not found")
    if not _MENTIONS_PROOF.search(question):
        return
    has_no_answer = is_blank(answer) or str(answer).lower().rstrip(".") in ("proof", "proved", "qed")
    if has_no_answer or (_ASKS_FOR_PROOF.search(question) and not _ASKS_FOR_VALUE.search(question)):
        raise Unjudgeable("it asks for a proof, which has no final answer to check")


def require_no_rubric(row: Mapping[str, Any], columns: Sequence[str]) -> None:
    """For a row whose answer is words. Beside a rubric, they are one good reply among many."""
    if any(not is_blank(row.get(column)) for column in columns):
        raise Unjudgeable(f"it is scored by a judge or a rubric; {OVERRIDE}")
