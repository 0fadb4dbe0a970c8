import gzip
import json
import random
import re
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import decontaminate, generate, load_problems, save_problems
from rlvr_envs.contamination.tokens import common_length, tokens_of
from tests.contamination.planting import COLUMNS, planted, questions
from tests.helpers import FIXTURES, assert_one_line_error, read_lines, write_lines

ITEM = (
    "Rosa bakes 12 trays of rolls each morning, with 8 rolls on every tray. She sells all but 5 of them at the "
    "harbour market for $2 each. How much money does Rosa take home?"
)
OTHERS = ["A ferry crosses the bay 6 times a day. How many crossings is that in a week?", 'Café: "what" is 7 + 8?']


def methods(texts, benchmark):
    return methods_against(texts, [{"text": text} for text in benchmark])


def methods_against(texts, benchmark):
    result = decontaminate([{"text": text} for text in texts], benchmark)
    found = {row["row"]: row["method"] for row in result.dropped}
    return [found.get(number) for number in range(1, len(texts) + 1)]


@pytest.mark.parametrize(
    ("item", "text", "method"),
    [
        (ITEM, "  " + ITEM.upper().replace(" ", "\u00a0\n"), "exact"),
        (ITEM, ITEM.replace("rolls", "ro\u200blls").replace("Rosa", "**Rósa**"), "exact"),
        (r"Find $\dfrac{1}{2} \cdot \left( x^{2} \right) \le 1{,}000\pi$.", "find 1/2 × (x²) ≤ 1000π", "exact"),
        (r"Compute $\frac12 + \frac{3}4$.", r"Compute \(\tfrac{1}{2}+\frac{3}{4}\)", "exact"),
        (ITEM, f"{OTHERS[0]} {ITEM} {OTHERS[1]}", "ngram"),
        (ITEM, ITEM.rpartition(". ")[0] + ". Was it a sunny day, or did it rain from dawn until dusk?", "ngram"),
        ("What is 2 + 3?", "Quiz. What is 2+3? Be brief.", "ngram"),
        (ITEM, ITEM.replace("Rosa", "Ivan").replace("She", "He").replace("12", "nine").replace("5", "40"), "near_copy"),
        (
            "小明有12个苹果。他给了小红5个。他还剩下几个苹果呢",
            "小明有30个苹果。他给了小红7个。他还剩下几个苹果呢",
            "near_copy",
        ),
        ("Find the units digit of $18^6.$", "- Find the units digit of $18^6.$\n- Show your work.<|im_end|>", "ngram"),
        (r"Find $\frac{x^2}{3} - 58_9$.", r'<span class="math">Find {x**2 \\over 3} — 58₉</span>', "exact"),
        (ITEM + " [asy] " + "draw(A--B); label(A); " * 30 + "[/asy]", ITEM, "ngram"),
        ("Add the fractions 1/2 and 1/3.", r"Add the fractions \(\frac12\) and \(\frac{1}3\).", "exact"),
        ("Compute 5!", "Compute 5", None),
        ("What is 2 + 3?", "What is 2 * 3?", None),
        ("What is 2 + 3?", "What is 2 + 3 + 4?", None),
        (ITEM, "Rosa has 12 cats and gives 5 away. How much money does Rosa take home?", None),
        ("???", "!!!", None),
    ],
)
def test_what_counts_as_a_copy(item, text, method):
    assert methods([text], [item]) == [method]


STEP_BY_STEP = (
    "Solve the following math problem step by step. The last line of your response should be of the form Answer: "
    "$Answer (without quotes) where $Answer is the answer to the problem.\n\n{}\n\nRemember to put your answer on "
    'its own line after "Answer:".'
)
AS_A_FRACTION = (
    "{} The result can be written in the form $\\frac{{m}}{{n}}$, where $m$ and $n$ are relatively prime positive "
    "integers. What is the remainder when $100m + n$ is divided by $1000$?"
)
LINKED_LIST = (
    "{}\n\n# Definition for singly-linked list.\n# class ListNode:\n#     def __init__(self, val=0, next=None):\n"
    "#         self.val = val\n#         self.next = next\nclass Solution:\n"
    "    def solve(self, head: Optional[ListNode]) -> Optional[ListNode]:"
)
JUDGE = (
    "time limit per test: 2 seconds\nmemory limit per test: 256 megabytes\ninput: standard input\noutput: standard "
    "output\n{}\nThe first line contains a single integer $t$ ($1 \\le t \\le 10^4$), the number of test cases."
)
IMPORTS = "from typing import List, Optional, Tuple\nimport math\n\n\ndef f(numbers: List[int]) -> int:\n{}"


@pytest.mark.parametrize(
    ("frame", "first", "second"),
    [
        ("What is the remainder when {} is divided by $13$?", "$113^{21}+58^{17}$", "$3^{404} + 3^{11} + 44$"),
        ("What is the remainder when {} is divided by $1000$?", "$2^{100}$", "$2^{100} + 7! - 5$"),
        ("Find the maximum value of {} over all real numbers $x$.", "$4(x + 7)(2 - x)$", "$(x^2 + 6x + 2)^2$"),
        ("Find the number of ordered pairs $(a, b)$ of positive integers such that {}.", "$ab = 48$", "$a + b < 9$"),
        ("Find the sum of all positive integers $n$ such that {} is a perfect square.", "$n^2 - 300$", "$2^n + 65$"),
        ("Compute {}.", r"$\sin^2 8^\circ + \sin^2 9^\circ$", r"$\sin^2 4^\circ + \sin^2 5^\circ + \sin^2 6^\circ$"),
        ("What is the integer formed by the rightmost two digits of {}?", "$4^{127} + 5^{129}$", "the area of a cube"),
        ("How many positive integers less than 100 are {}?", "divisible by 3", "divisible by 7 but not by 2 or 5"),
        (STEP_BY_STEP, "What is $7 \\times 8$?", "Solve $x^2 = 9$."),
        (STEP_BY_STEP, "How many diagonals has a hexagon?", "How many edges has a cube?"),
        (AS_A_FRACTION, "Two fair dice are rolled. Consider the chance of a double.", "Add a half to a third."),
        (LINKED_LIST, "Reverse the list.", "Remove each duplicate from the sorted list."),
        (JUDGE, "Count the vowels of a word.", "Decide whether a year is a leap year."),
        (IMPORTS, '    """Return the median."""', '    """Count the peaks."""'),
    ],
)
def test_a_stock_phrase_makes_no_copy_even_in_a_benchmark_of_one_row(frame, first, second):
    first, second = frame.format(first), frame.format(second)
    assert methods([second], [first]) == methods([first], [second]) == [None]
    assert methods([f"Problem 12: {first}\nGood luck."], [first]) == ["ngram"]


@pytest.mark.parametrize(
    "copy",
    [
        "3) Determine the remainder when $17^{5}+8^{40}$ is divided by $9$. Show your work.",
        "Find the remainder $r$ when $113^{21}+58^{17}$ is divided by $13$.",
    ],
)
def test_a_formula_with_other_numbers_or_other_words_is_still_a_copy(copy):
    assert methods([copy], ["What is the remainder when $113^{21}+58^{17}$ is divided by $13$?"]) != [None]


def test_different_problems_with_the_same_stock_phrases_are_kept():
    layouts = FIXTURES / "layouts"
    assert len(decontaminate(layouts / "decontam_train.jsonl", layouts / "decontam_bench.jsonl").kept) == 3


@pytest.mark.parametrize("name", COLUMNS)
def test_planted_rows_of_public_benchmarks(public_data, name):
    groups = planted(public_data, name) | {"untouched": questions(public_data, "gsm8k_train")}
    rows = [{"question": text, "kind": kind} for kind, texts in groups.items() for text in texts]
    kept = decontaminate(rows, [public_data / f"{each}.jsonl" for each in COLUMNS]).kept
    dropped = {kind: 1 - sum(row["kind"] == kind for row in kept) / len(texts) for kind, texts in groups.items()}
    assert [dropped[kind] for kind in ("case and spacing", "LaTeX", "Unicode", "full-width", "embedded")] == [1] * 5
    assert dropped["numbers and names"] >= 0.95 and dropped["untouched"] < 0.005


@pytest.mark.parametrize("name", ["humaneval", "mbpp", "verilog_eval", "ifeval"])
def test_other_public_layouts_match_only_themselves(public_data, name):
    rows = read_lines(public_data / f"{name}.jsonl")
    assert not decontaminate(rows, public_data / f"{name}.jsonl").kept
    assert not decontaminate(rows, public_data / "math500.jsonl").dropped


@pytest.mark.model
def test_an_embedding_model_finds_paraphrases_but_not_other_sudokus(public_data):
    pairs = read_lines(FIXTURES / "paraphrases.jsonl")
    sudokus = [{"text": problem.prompt} for problem in generate("sudoku", 20)]
    rows = pairs + [{"text": text} for text in questions(public_data, "gsm8k_train")[:200]] + sudokus[:10]
    against = [*(public_data / f"{name}.jsonl" for name in COLUMNS), sudokus[10:]]
    dropped = decontaminate(rows, against, embedding_model="sentence-transformers/all-MiniLM-L6-v2").dropped
    found = [row for row in dropped if row["row"] <= len(pairs)]
    assert len(found) >= 20 and len(dropped) - len(found) <= 1
    assert all(row["match"].endswith(f"line {pairs[row['row'] - 1]['row'] + 1}") for row in found)


@pytest.mark.parametrize("env", ["sudoku", "maze", "zebra", "knightsknaves", "countdown", "arithmetic", "sat"])
def test_shared_rules_are_no_match_even_as_plain_text(env):
    train, test = (
        [each.prompt for each in generate(env, 30, difficulty=3, split=split)] for split in ("train", "test")
    )
    assert methods([*train, f"Here is one. {test[4]} Good luck."], test) == [None] * 30 + ["ngram"]
    if env in ("sudoku", "maze", "zebra"):
        assert methods([*train, test[0]], test[:1]) == [None] * 30 + ["exact"]


def test_an_instruction_that_only_the_data_repeats_is_no_match():
    rules = (
        "You are a careful tutor. Read the task, plan your work in silence, check each step twice, and be brief. " * 2
    )
    topics = ["Name the moons of Mars in order of size.", "Why do leaves turn red when autumn comes?", *OTHERS]
    assert methods(
        [rules + topic for topic in (*topics, "Who first climbed the hill near the old mill?")],
        [rules + "Who first climbed the hill near the old mill?"],
    ) == [None] * 4 + ["exact"]


def test_a_generated_problem_matches_only_whole_and_other_near_copies_are_optional(caplog):
    problems = generate("countdown", 40)
    benchmark = [{"text": problems[0].prompt}, {"text": ITEM}]
    assert decontaminate(iter(problems), benchmark).kept == problems[1:]
    rows = [{"text": problem.prompt} for problem in problems]
    assert decontaminate(rows, benchmark, near_copies=False).kept == decontaminate(rows, problems[:1]).kept == rows[1:]
    assert not decontaminate(rows, benchmark).kept and "--no-near-copies" in caplog.text


def test_a_question_under_several_instructions_is_no_boilerplate(public_data):
    found, rng = questions(public_data, "gsm8k_test")[:40], random.Random(0)
    openings = [
        "Please work through this problem with great care.",
        "You are a tutor, and your pupil asks you this.",
        "",
    ]
    copies = [re.sub(r"\d+", lambda _: str(rng.randrange(1000)), text) for text in found]
    assert all(methods(copies, [f"{opening} {text}" for text in found for opening in openings]))


def test_our_rows_compare_by_id_and_own_data_by_text(tmp_path):
    problems = generate("mastermind", 20, difficulty=0)  # Their prompts are much alike.
    reworded = generate("mastermind", 3, difficulty=0, answer_format="plain")
    assert decontaminate(problems, reworded).kept == problems[3:]
    save_problems(load_problems([{"id": 1, "question": ITEM, "answer": 1}]), tmp_path / "saved.jsonl")
    mine = load_problems([{"id": 1, "question": OTHERS[0], "answer": 1}, {"id": 2, "question": ITEM, "answer": 1}])
    assert decontaminate(mine, tmp_path / "saved.jsonl").kept == mine[:1]


def test_conversations_and_choices_are_read():
    stem = {"question": "Which of these is true?"}
    benchmark = [{"problem": ITEM}, stem | {"choices": ["Owls hunt at night", "Bats lay eggs", "Eels fly south"]}]
    rows = [
        {"messages": [{"role": "user", "content": "Invent a task."}, {"role": "assistant", "content": ITEM}]},
        stem | {"options": ["Bats lay eggs", "Eels fly south", "Owls hunt at night"]},
        stem | {"options": ["Iron floats", "Ice melts", "Glass bends"]},
    ]
    assert decontaminate(rows, benchmark).kept == rows[2:]


FIRST_QUESTIONS = {
    "agieval.jsonl": "What is 2+3?",
    "cruxeval.jsonl": "def f(x):\n    return x[::-1]",
    "gpqa.csv": "Which of the following is a noble gas?",
    "hotpotqa.jsonl": "Who built the mill in Vale?",
    "leetcode_dataset.jsonl": "Half of n, rounded down.",
    "livecodebench.jsonl": "Return the sum of nums.",
    "mbpp_plus.jsonl": "Half of n, rounded down.",
    "nemo_gym_mcqa.jsonl": "What is 2+3?\nA: 4\nB: 5\nC: 6\nD: 7",
    "verl_search_r1.parquet": "Which city is called the Big Apple?",
}


@pytest.mark.parametrize("path", sorted((FIXTURES / "layouts").glob("*.[cjp]*")), ids=lambda path: path.name)
def test_the_question_is_found_in_every_layout(path):
    assert not decontaminate(path, path).kept and not decontaminate(path, [{"text": ITEM}]).dropped
    if question := FIRST_QUESTIONS.get(path.name):
        assert list(map(bool, methods_against([question, ITEM], path))) == [True, False]


@pytest.mark.parametrize("name", ["gpqa.csv", "hotpotqa.jsonl", "verl_search_r1.parquet"])
def test_loaded_problems_are_copies_of_their_rows(name):
    problems = load_problems(path := FIXTURES / "layouts" / name)
    for loaded in (problems, [{"text": problem.question} for problem in problems]):
        assert not decontaminate(loaded, path).kept and not decontaminate(path, loaded).kept


def quoted(text):
    return '"' + text.replace('"', '""') + '"'


FILES = {
    "a.jsonl": (
        "\ufeff",
        lambda text: f'{{ "n":1.50,  "question" : {json.dumps(text, ensure_ascii=False)}}}\r\n',
        "utf-8",
    ),
    "b.jsonl": ("\ufeff", lambda text: json.dumps({"prompt": text}) + "\n", "utf-16-be"),
    "c.csv": ("My export\r\n\r\nQuestion;Answer\r\n", lambda text: quoted(text + "\r\nGo.") + ";0,50\r\n", "cp1252"),
    "d.tsv": ("n\ttext\n", lambda text: f'007\t"So" {text}\n', "utf-8"),
    "e.jsonl.gz": ("", lambda text: json.dumps({"text": text}) + "\n", "utf-8"),
}


@pytest.mark.parametrize("name", FILES)
def test_kept_rows_are_copied_byte_for_byte(rlvr, name):
    top, line, encoding = FILES[name]
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    Path(name).write_bytes(given := pack((top + "".join(map(line, [ITEM, *OTHERS, ITEM]))).encode(encoding)))
    write_lines("bench.jsonl", [{"question": "Is anything here?"}, {"question": ITEM}])
    result = rlvr("decontaminate", name, "--against", "bench.jsonl", "--out", f"clean-{name}", "--json")
    assert json.loads(result.stdout)["kept"] == 2 and Path(name).read_bytes() == given
    assert unpack(Path(f"clean-{name}").read_bytes()) == (top + "".join(map(line, OTHERS))).encode(encoding)
    assert len(decontaminate(name, Path().glob("bench*"), f"again-{name}").kept) == 2
    report = read_lines(f"clean-{name[0]}.dropped.jsonl")
    assert [(row["row"], row["match"], row["score"]) for row in report] == [
        (n, "bench.jsonl, line 2", 1) for n in (1, 4)
    ]


def test_parquet_keeps_its_types_and_json_its_values(tmp_path):
    import pyarrow.parquet

    columns = {"body": [OTHERS[0], ITEM], "score": pyarrow.array([0.1, None], "float32"), "image": [b"\xff", b""]}
    pyarrow.parquet.write_table(table := pyarrow.table(columns), tmp_path / "a.parquet")
    decontaminate(tmp_path / "a.parquet", [{"text": ITEM}], tmp_path / "b.parquet", text_column="Body")
    assert pyarrow.parquet.read_table(tmp_path / "b.parquet") == table.slice(0, 1)
    rows = [{"question": text, "tags": [1, {"a": None}]} for text in (ITEM, *OTHERS)]
    (tmp_path / "c.json").write_text(json.dumps(rows, indent=2))
    result = decontaminate(tmp_path / "c.json", [{"text": ITEM}], tmp_path / "d.json")
    assert json.loads((tmp_path / "d.json").read_text()) == result.kept == rows[1:] and len(result.dropped) == 1


def test_memory_does_not_grow_with_the_data(tmp_path):
    def peak(rows):
        write_lines(
            tmp_path / "a.jsonl", [{"text": f"Row {n}" if n % 2 else "Stop", "pad": "x" * 999} for n in range(rows)]
        )
        tracemalloc.start()
        decontaminate(tmp_path / "a.jsonl", [{"text": "Stop"}], tmp_path / "b.jsonl", overwrite=True)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    write_lines(tmp_path / "a.jsonl", [{"text": "Go"}])
    decontaminate(tmp_path / "a.jsonl", [{"text": "Stop"}], tmp_path / "b.jsonl")  # Imports are not to be counted.
    assert peak(7_500) < 1.2 * peak(3_000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.jsonl --against b.jsonl -o a.jsonl --overwrite", "would replace"),
        ("a.jsonl --against b.jsonl -o b.jsonl --overwrite", "would replace"),
        ("a.jsonl --against b.jsonl -o c.jsonl --report a.jsonl --overwrite", "would replace"),
        ("a.jsonl --against b.jsonl -o c.parquet", "own format"),
        ("a.jsonl -o c.jsonl", "--against"),
        ("a.jsonl --against b.jsonl empty.jsonl -o c.jsonl", "empty.jsonl holds no rows"),
        ("empty.jsonl --against b.jsonl -o c.jsonl", "holds no rows"),
        ("a.jsonl --against b.jsonl -o c.jsonl --text-column nope", "no column 'nope'"),
        ("a.jsonl --against b.jsonl -o c.jsonl", "a.jsonl, line 3: not valid JSON"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(rlvr, tmp_path, arguments, message):
    Path("a.jsonl").write_text('{"text": "One"}\n{"text": "Two"}\n{"text": \n')
    write_lines("b.jsonl", [{"text": "Two"}])
    Path("empty.jsonl").touch()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert_one_line_error(rlvr("decontaminate", *arguments.split()), message)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    result = decontaminate("a.jsonl", "b.jsonl", skip_bad_rows=True)
    assert (result.kept, result.by_method) == ([{"text": "One"}], {"exact": 1, "unreadable": 1})


@given(st.lists(st.sampled_from("abc"), max_size=40), st.lists(st.sampled_from("abc"), max_size=40))
def test_the_common_subsequence_is_the_textbook_one(first, second):
    row = [0] * (len(second) + 1)
    for one in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if one == other else max(above[at + 1], row[-1]))
    assert common_length(first, second) == row[-1]


@given(st.text())
def test_any_text_with_a_token_is_a_copy_of_itself(text):
    assert not tokens_of(text) or methods([text], [text]) == ["exact"]
