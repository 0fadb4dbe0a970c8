"""`rlvr report`, in a real browser."""

import json
import shutil
from pathlib import Path

import pytest

from tests.evaluation.test_data_files import knows_small_sums, write_sums
from tests.evaluation.test_eval import perfect
from tests.helpers import FIXTURES, assert_one_line_error
from tests.rollout.model_server import completion

MARKUP = '</script><script>document.title="run"</script><img src=x onerror="document.title=1"><!-- $data &amp; **b**'
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", *OFFLINE])


@pytest.fixture
def report(rlvr, browser):
    """Opens the page, and afterwards checks that it raised no error and fetched nothing."""
    page, errors, fetched = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: fetched.append(request.url))

    def run(*arguments):
        assert rlvr("report", *arguments).returncode == 0
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield run
    page.close()
    assert errors == [] and [url.rpartition("/")[2] for url in fetched if url[:5] != "data:"] == ["report.html"]


def points(page, chart):
    return page.get_by_role("img", name=chart, exact=True).locator("circle title").all_text_contents()


def test_the_page_shows_figures_and_filters_transcripts_as_text(evaluate, report):
    def respond(body):
        is_sum = isinstance(body["messages"][0]["content"], str)
        return perfect(body) if is_sum else completion(MARKUP, reasoning="Let me look.")

    evaluate(respond, "arithmetic", "visualmaze", "-d", "3-4", "-n", 8, "--samples", 7, "-m", MARKUP, out="<b>run")
    page = report("<b>run")
    assert page.locator("td").all_inner_texts()[:5] == ["<b>run", MARKUP, "8", "56", "50.0%"]
    assert points(page, "pass@k") == [f"<b>run, k {k}: 50.0%" for k in (1, 2, 4, 7)]
    page.get_by_label("Figures for").select_option("rlvr/Arithmetic-v0")
    assert points(page, "Accuracy by level") == [
        *(f"<b>run, level {level}: 100.0%" for level in (3, 4)),
        *(f"guessing, level {level}: 0.0%" for level in (3, 4)),
    ]

    assert page.locator(".episode").count() == 50
    page.get_by_text("Show more").click()
    assert page.locator(".episode").count() == 56
    page.get_by_label("Level", exact=True).select_option("4")
    page.get_by_label("Outcome").select_option("no answer")
    assert page.get_by_role("status").inner_text() == "14 of 56 transcripts"
    page.locator(".episode summary").first.click()
    assert page.locator(".assistant pre").first.inner_text() == f"<think>Let me look.</think>{MARKUP}"
    assert page.locator(".episode img").first.evaluate("image => image.naturalWidth") == 448
    assert (page.title(), page.locator("script").count(), page.locator("img[src=x]").count()) == ("rlvr report", 2, 0)
    page.get_by_label("Search").fill("nowhere to be found")
    assert page.get_by_role("status").inner_text() == "0 of 56 transcripts"


def test_stored_runs_of_format_1_give_curves_and_figures(report):
    shutil.copytree(FIXTURES / "run_v1" / "run", "train", ignore=shutil.ignore_patterns("checkpoints"))
    shutil.copytree(FIXTURES / "eval_v1", "old")
    with Path("train/metrics.jsonl").open("a") as log:
        log.write('{"format_version": 1, "step": 3, "eval_accuracy": 0.5, "loss": NaN}\n{"format_version": 1, "st')
    page = report("train", "old", "--max-transcripts", 3)
    assert points(page, "Learning curve") == [
        "train, train, step 1: 18.8%",
        "train, train, step 2: 6.2%",
        "train, validation, step 3: 50.0%",
    ]
    page.get_by_label("Second curve").select_option("entropy")
    assert points(page, "entropy") == ["train, step 1: 4.577", "train, step 2: 4.576"]
    accuracy = json.loads(Path("old/results.json").read_text())["overall"]["accuracy"]
    assert points(page, "pass@k")[0] == f"old, k 1: {accuracy:.1%}"
    assert page.get_by_text("This page holds 3 of the 6 transcripts of old").is_visible()


def test_a_page_replaces_nothing_unasked(rlvr):
    shutil.copytree(FIXTURES / "eval_v1", "old")
    assert rlvr("report", "old").returncode == 0
    assert_one_line_error(rlvr("report", "old"), "--overwrite")
    assert_one_line_error(rlvr("report", "old", "-o", "old/results.json", "--overwrite"), "would replace")


def test_the_page_shows_each_data_file_apart(evaluate, report):
    write_sums("small.jsonl", [1, 3])
    write_sums("<b>large.jsonl", [11, 12, 13])
    evaluate(knows_small_sums, "--data", "small.jsonl", "--data", "<b>large.jsonl")
    page = report("run")
    rows = [row.split("\t")[:5] for row in page.locator("tr").all_inner_texts()]
    assert ["small.jsonl", "run", "2", "2", "100.0%"] in rows and ["<b>large.jsonl", "run", "3", "3", "0.0%"] in rows
    page.get_by_label("Figures for").select_option("small.jsonl")
    assert points(page, "pass@k") == ["run, k 1: 100.0%"]
    page.get_by_label("File").select_option("<b>large.jsonl")
    assert page.get_by_role("status").inner_text() == "3 of 5 transcripts"
