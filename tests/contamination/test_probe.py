import json
import random

from rlvr_envs import generate
from rlvr_envs.contamination.probe import _compare, cuts_of
from tests.helpers import assert_one_line_error, read_lines, write_lines
from tests.tiny_model import memorise, tiny_model, tiny_tokenizer

WORDS = "red fox owl sun map tin key jam elm fig hut ice".split()


def test_a_text_is_cut_after_whole_words():
    cuts = list(cuts_of("data", [("", "one two  three\nfour five")], [1, 40, 80, 99]))
    assert [cut.start for cut in cuts] == ["one", "one two", "one two  three\nfour", "one two  three\nfour"]
    assert {cut.start + cut.rest for cut in cuts} == {"one two  three\nfour five"}


def test_rules_that_rows_share_are_never_asked_for():
    rows = [(each.id, each.prompt) for each in generate("graphcoloring", 20, difficulty=3)]
    rests = [cut.rest for cut in cuts_of("data", rows, [80])]
    assert len(set(rests)) == len(rests) == 20 and not any("Put your" in rest for rest in rests)


def test_an_exact_match_ends_where_the_rest_ends():
    found = [_compare(["is", "5"], text)["exact"] for text in (" is 5", " is 5. So", " is 500 apples", " is", " was 5")]
    assert found == [True, True, False, False, False]


def test_it_tells_the_rows_that_a_model_was_tuned_on_from_fresh_ones(rlvr, tiny):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=10)) for _ in range(16)]
    write_lines("seen.jsonl", [{"question": text} for text in texts[:8]])
    write_lines("fresh.jsonl", [{"question": text} for text in texts[8:]])
    model, tokenizer = tiny_model(), tiny_tokenizer()
    memorise(model, tokenizer, texts[:8], epochs=100, learning_rate=3e-3, batch_size=8)
    for part in (model, tokenizer):
        part.save_pretrained("tuned")

    command = ("probe", "seen.jsonl", "--control", "fresh.jsonl", "--json", "-m")
    before, after = (
        json.loads(rlvr(*command, name, "-o", "rows.jsonl", "--overwrite").stdout) for name in (tiny, "tuned")
    )
    assert [(row["group"], row["percent"], row["exact"]) for row in after["by_percent"]] == [
        (group, percent, exact) for group, exact in (("data", 1), ("control", 0)) for percent in (40, 60, 80)
    ]
    assert after["auc"] == 1 and 0.3 < before["auc"] < 0.7
    assert len(read_lines("rows.jsonl")) == 48


def test_mistakes_are_found_before_the_model_loads(rlvr):
    write_lines("short.jsonl", [{"question": "Too short."}])
    assert_one_line_error(rlvr("probe", "short.jsonl", "-m", "./none"), "5 words or more")
    assert_one_line_error(rlvr("probe", "short.jsonl", "-m", "./none", "--percent", "0.4"), "1 to 99")
