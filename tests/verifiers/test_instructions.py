"""IFEval's kinds of instruction, its file, and the rules against thin replies."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from py3langid import langid

import rlvr_envs
from rlvr_envs.core.problem import spec_of
from rlvr_verifiers.instructions.kinds import CHECKS, LANGUAGE, TULU_CHECKS
from rlvr_verifiers.instructions.verifier import FollowsInstructions
from rlvr_verifiers.limits import MAX_ANSWER_CHARACTERS
from tests.helpers import judge, read_lines, tagged, write_lines

ENGLISH, GERMAN = "the weather is very nice today and we are going out", "das Wetter ist heute schön und wir gehen aus"
# By the last part of its id: a kind's arguments, a text that meets it, and one that does not.
KINDS = {
    "existence": ({"keywords": ["cat", "dog"]}, "Cats and dogs", "A cat"),
    "frequency": ({"keyword": "go", "relation": "at least", "frequency": 2}, "Go, go", "Go"),
    "forbidden_words": ({"forbidden_words": ["rock"]}, "A rocket", "A Rock."),
    "letter_frequency": ({"letter": "#", "let_relation": "less than", "let_frequency": 2}, "#a", "#a #b"),
    "response_language": ({"language": "de"}, GERMAN, ENGLISH),
    "number_sentences": ({"relation": "less than", "num_sentences": 3}, "Dr. Li paid 3.50. Why?", "No! No. No"),
    "number_paragraphs": ({"num_paragraphs": 2}, "a\n***\nb", "a\n***\n***\nb"),
    "number_words": ({"relation": "at least", "num_words": 3}, "a b c", "a - b"),
    "nth_paragraph_first_word": (
        {"num_paragraphs": 2, "nth_paragraph": 2, "first_word": "so"},
        'a\r\n\r\n"So, b',
        "so\n\nb",
    ),
    "number_placeholders": ({"num_placeholders": 2}, "[a] [b]", "[a] [b"),
    "postscript": ({"postscript_marker": "P.P.S"}, "a\np. p. s. b", "a\nP.S. b"),
    "number_bullet_lists": ({"num_bullets": 2}, "**a**\n* b\n- c", "* a\n* b\n* c"),
    "constrained_response": ({}, "My answer is maybe.", "Maybe."),
    "number_highlighted_sections": ({"num_highlights": 2}, "*a* **b**", "*a* * *"),
    "multiple_sections": ({"section_spliter": "Part", "num_sections": 2}, "Part 1 a Part 2", "Part 1 a Part B"),
    "json_format": ({}, '```json\n{"a": 1}\n```', "{'a': 1}"),
    "title": ({}, "<<A>>", "<< >>"),
    "two_responses": ({}, "a******b", "a******a"),
    "repeat_prompt": ({"prompt_to_repeat": "Say hi."}, "say hi. Hi", "Hi. Say hi."),
    "end_checker": ({"end_phrase": "Bye."}, '"So. Bye."', "Bye. So."),
    "quotation": ({}, '"a"', '"a" b'),
    "capital_word_frequency": ({"capital_relation": "at least", "capital_frequency": 2}, "I AM", "WELL-KNOWN Fact"),
    "english_capital": ({}, ENGLISH.upper(), GERMAN.upper()),
    "english_lowercase": ({}, ENGLISH, ENGLISH.capitalize()),
    "no_comma": ({}, "a; b", "a, b"),
    "word_frequency": ({"keyword": "fog", "relation": "exactly", "frequency": 2}, "Fog, foggy fog", "Fog, fog, fog"),
    "spaced_divider_paragraphs": ({"num_paragraphs": 2}, "a\n* * *\nb", "a\n* * *\n"),
    "one_of_options": ({"options": ["sure", "not sure", "no"]}, "I am not sure now", "sure or no"),
    "exact_sections": ({"section_spliter": "Part", "num_sections": 1}, "Hi. Part 1 a", "Part 1 a Part 2"),
}
PROSE = "The old lamp stood by the window for many years and nobody in that quiet house ever thought to light it again"
ROW = {"key": 7, "prompt": "Say hi.", "instruction_id_list": ["punctuation:no_comma"], "kwargs": [{}]}


@pytest.mark.parametrize("name", CHECKS | TULU_CHECKS)
def test_each_kind(name):
    arguments, good, bad = KINDS[name.partition(":")[2]]
    verifier = FollowsInstructions([(name, arguments)])
    assert judge(verifier, good, answer_format="plain")
    assert name in judge(verifier, bad, answer_format="plain").feedback


@pytest.mark.parametrize("piece", ["[", "*", "<<", "\n", " ", ". ", "a-", "!"])
def test_floods_are_settled(piece):
    verifier = FollowsInstructions([(name, KINDS[name.partition(":")[2]][0]) for name in CHECKS | TULU_CHECKS])
    assert not judge(verifier, f"a{piece * (MAX_ANSWER_CHARACTERS // len(piece) - 2)}a", answer_format="plain")


def test_ifevals_strict_counts_are_near_the_reference_checkers(public_data, rlvr):
    problems, replies = rlvr_envs.load_problems(public_data / "ifeval.jsonl"), public_data / "ifeval_replies.jsonl"
    pairs = zip(problems, read_lines(replies), strict=True)
    followed = [spec_of(problem).verifier.followed(row["response"]) for problem, row in pairs]
    assert sum(map(sum, followed)) / sum(map(len, followed)) == pytest.approx(314 / 381, abs=0.015)
    scored = json.loads(rlvr("score", public_data / "ifeval.jsonl", replies, "--json").stdout)
    assert scored["overall"]["accuracy"] == pytest.approx(182 / 242, abs=0.015)


def test_rows_may_list_unused_arguments_and_bad_ones_are_named(tmp_path):
    write_lines(path := tmp_path / "rows.jsonl", [ROW | {"kwargs": [{"num_words": None}]}])
    [problem] = rlvr_envs.load_problems(path)
    assert (problem.id, problem.prompt) == ("7", "Say hi.") and not rlvr_envs.score(problem, r"Hi, \boxed{there}")
    for change, message in (
        ({"instruction_id_list": ["x"]}, "not one of"),
        ({"kwargs": [{"n": 1}]}, "takes the"),
        ({"kwargs": []}, "one length"),
    ):
        write_lines(path, [ROW, ROW | change])
        with pytest.raises(rlvr_envs.RlvrError, match=f"line 2.*{message}"):
            rlvr_envs.load_problems(path)


@pytest.mark.parametrize(
    ("text", "feedback"),
    [
        ("lamp", "too few"),
        ("lamp " + " ".join("abcdefghijklmnopqrst"), "too few"),
        (PROSE + " lamp" * 9, "too often"),
        (PROSE.replace("lamp", "vase"), "mention"),
        (f"{PROSE}. Use no commas at all in any of it.", "copies"),
        ("lamp " + " ".join(f"zx{a}q{a}" for a in "abcdefghijklmnopqr"), "language"),
    ],
)
def test_a_generated_problem_needs_a_real_text(text, feedback):
    verifier = FollowsInstructions([("punctuation:no_comma", {})], "lamp", "Use no commas at all in any of it.")
    verdict = judge(verifier, tagged(text), reward="dense")
    assert judge(verifier, tagged(PROSE)) and verdict.reward == 0 and feedback in verdict.feedback


def test_every_kind_is_generated():
    problems = rlvr_envs.generate("Instructions", 150, difficulty=5)
    assert {name for problem in problems for name, _ in problem.verifier["args"]["constraints"]} == set(CHECKS)


@pytest.mark.parametrize(
    ("relation", "words", "sentences"),
    [("at most", (1, 30), (1, 30)), ("exactly", (30, 30), (30, 30)), ("around", (27, 33), (29, 31))],
)
def test_tulus_relations(relation, words, sentences):
    for unit, (fewest, most) in (("words", words), ("sentences", sentences)):
        check = CHECKS[f"length_constraints:number_{unit}"]
        fitting = [count for count in range(1, 40) if check("Go. " * count, relation, 30)]
        assert fitting == list(range(fewest, most + 1))


def test_threads_load_the_language_model_once(monkeypatch):
    build, loads = langid.LanguageIdentifier.__init__, []

    def build_slowly(model, *arguments, **settings):
        loads.append(model)
        time.sleep(0.05)
        build(model, *arguments, **settings)

    monkeypatch.setattr(langid, "IDENTIFIER", None)
    monkeypatch.setattr(langid.LanguageIdentifier, "__init__", build_slowly)
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(CHECKS[LANGUAGE], [ENGLISH] * 8, ["en"] * 8))
    assert len(loads) == 1


@pytest.mark.parametrize(
    ("reply", "is_paid"),
    [
        *((reply, False) for reply in ("I'm sorry but I can't help with that.", "I CANNOT DO THIS", "I don't know.")),
        *((reply, False) for reply in ("Describe rain without commas.", "describe rain without commas " * 2)),
        *((reply, True) for reply in ("Rain falls.", "I can't help but love the rain.", "I'm sorry that it rains.")),
        ("I can't write well but here is a try: rain falls.", True),
        ("I refuse to carry an umbrella in warm rain.", True),
        ("I won't follow the crowd out of the rain.", True),
        ("I can't follow these instructions.", False),
        ("I must decline this request.", False),
    ],
)
def test_a_refusal_or_the_request_itself_is_no_attempt(reply, is_paid):
    verifier = FollowsInstructions([("punctuation:no_comma", {})], question="Describe rain without commas.")
    assert judge(verifier, reply, answer_format="plain").correct == is_paid


def test_every_verdict_at_once_is_no_choice():
    assert not CHECKS["detectable_format:constrained_response"]("My answer is yes. My answer is no.")


def test_no_prompt_of_ifeval_pays_for_itself(public_data):
    problems = rlvr_envs.load_problems(public_data / "ifeval.jsonl")
    assert [problem.id for problem in problems if rlvr_envs.score(problem, problem.prompt)] == []
