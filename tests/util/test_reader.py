"""The one reader of tables, behind loading, decontamination and replies."""

import csv
import gzip
import io
import json
import os
import threading
import tracemalloc

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs import RlvrError, decontaminate, load_problems
from rlvr_envs.data.tables import RowFile, is_delimited, read_rows
from rlvr_envs.util import inputs, json_rows
from rlvr_envs.util.files import DataError, read_config

BENCHMARK = [{"question": "A ferry crosses the bay six times a day. How many crossings is that in a week?"}]


def is_header(columns):
    return {"question", "answer"} <= {name.casefold() for name in columns}


@pytest.fixture
def saved(tmp_path):
    def save(data, name="data.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


def answers(path):
    return [row if isinstance(row, DataError) else row["answer"] for _, row in read_rows(path, is_header, False)]


def outcome(read):
    try:
        return read()
    except RlvrError as error:
        return str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("answer", ["é", "5 €", "90°", "Müller", "“½”"])
def test_a_short_file_with_one_accent(saved, encoding, answer):
    assert answers(saved(f"question,answer\nWhat?,{answer}".encode(encoding))) == [answer]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("offset", [-1, 0, 99])
def test_a_big_file_whose_first_accent_comes_late(saved, encoding, offset):
    top = "question,answer\n" + ("x" * 1000 + ",1\n") * 1000
    text = top + "q" * (2**20 - len(top) - 1 + offset) + ",é\n"
    assert answers(saved(text.encode(encoding)))[-1] == "é"


@pytest.mark.parametrize("text", ["π≈3", "<meta charset='windows-1252'> é", "\x1b[0m é", "小明", "+AGE- ~{ab~}"])
def test_utf_8_is_never_taken_for_something_else(saved, caplog, text):
    assert answers(saved(f"question,answer\nq,{text}\n")) == [text] and not caplog.text


@pytest.mark.parametrize("padding", [0, 1_000_000])
@pytest.mark.parametrize("lines", [[b"q,caf\xc3\xa9", b"q,\xe9"], [b"q,\xe2\x82", b"q,caf\xc3\xa9"]])
def test_damaged_utf_8_gives_no_garbled_gold(saved, lines, padding):
    path = saved(b"question,answer\n" + lines[0] + b"\n" + b"x" * padding + b",1\n" + lines[1])
    with pytest.raises(RlvrError, match=r"line [24]: not UTF-8"):
        load_problems(path)
    assert "Ã" not in str(outcome(lambda: answers(path)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("question,answer,notes\n2 + 2?,4\n30 times 40?,1,200\n3 + 3?,6\n", r"line 3: .*ragged.*lines 2, 4.*'1,200'"),
        ("question,answer,notes\n2 + 2?,4,\n30 times 40?,1,200,\n", "line 3: the rows are ragged"),
        ("question,answer,notes\n2 + 2?,4\nIf x = 1, what is 2x?,2\n", "line 3: the rows are ragged"),
        ("question,answer,notes\n2 + 2?,4\nWhere?,(a,b)\n", "line 3: the rows are ragged"),
        ("question,answer,notes\n2 + 2?,4\nSolve.,x=1,y=-2\n", "line 3: the rows are ragged"),
        ("question,answer,notes\n30 times 40?,1,200\n", "line 2: '1,200' may be one value, in a ragged row"),
        ("question,answer,notes\n2 + 2?,4,\n30 times 40?,1,200\n", "line 3: '1,200' may be one value"),
        ("question,answer,topic\n2 + 2?,4,sums\nThe price?,$1,200.50\n", "line 3: .* may be one value"),
        ("question,answer,level\n2 + 2?,4,1\nWhere?,[1, 2)\n", "line 3: .* may be one value"),
        *((f"question;answer\nq;{gold}\nq;7\n", "may be a decimal") for gold in ("x = 2,5", "2,5 Äpfel", "1'200,5")),
        ("question\tanswer\nHalf of 5?\t2,5\nq\t7\n", "line 2: '2,5' may be a decimal or a list"),
        ("question|answer\nHalf of 5?|-2,5 kg\n", "may be a decimal or a list"),
        ("question;answer\nHalf of 5?;2,5\nq;1/2\n", "line 2: '2,5' may be a decimal or a list"),
        ("question;answer\nq;1.200\nHalf of 5?;2,5\n", "line 2: '1.200' may be a decimal or thousands"),
        ("question;answer\nq;1.200\nq;7\n", "may be a decimal or thousands"),
        ("question;answer\nPi?;3,142\nq;7\n", "may be a decimal or thousands"),
        ('question,answer\nq,"2,5"\nq,"1.234,5"\n', "line 2: '2,5' may be a decimal or a list"),
    ],
)
def test_a_row_with_two_readings_is_named(saved, text, message):
    with pytest.raises(RlvrError, match=message):
        load_problems(saved(text))
    with pytest.raises(RlvrError, match=message):
        decontaminate(saved(text), BENCHMARK)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("question,answer,notes\n2 + 2?,4\n3 + 3?,6,easy\n4 + 4?,8,\n", ["4", "6", "8"]),
        ('question,answer,notes\n2 + 2?,4\n30 times 40?,"1,200",7\n', ["4", "1,200"]),
        ("id,level,question,answer,notes\n1,1,What?,4\n2,3,Why?,6,easy\n", ["4", "6"]),
        ("question,answer,page\n2 + 2?,4,\n1 + 0?,1,200\n3 + 3?,6,201\n", ["4", "1", "6"]),
        ('question,answer,notes\n2 + 2?,4,easy\n1 + 0?,"1",200\nWhere?,"(1,2)",(a point)\n', ["4", "1", "(1,2)"]),
        ("question,answer,source\n2 + 2?,4,AMC\n1 + 0?,1,200\n3 + 3?,6,2019\n", ["4", "1", "6"]),
        ("question,answer,points\n2 + 2?,4,1\n1 + 0?,1,200\n", ["4", "1"]),
        ("question\tanswer\tscore\nq\t1,200\t0,5\nq\t3.142\t1,5\n", ["1,200", "3.142"]),
        ("question\tanswer\nRoots?\t1,2\nq\t0.5\nq\t(1,2)\n", ["1,2", "0.5", "(1,2)"]),
        ("question;answer\nRoots?;1, 2\nq;1/2\nq;1,2,3\nq;3.142\n", ["1, 2", "1/2", "1,2,3", "3.142"]),
        ("question;answer\nq;2,5\nq;1.200\nq;1.233,5\n", ["2.5", "1200", "1233.5"]),
        ('question,answer\nRoots?,"1,2"\n', ["1,2"]),
    ],
)
def test_a_row_with_one_reading_is_read(saved, text, expected):
    assert answers(saved(text)) == expected


def test_a_named_column_of_answers_is_watched_too(saved):
    with pytest.raises(RlvrError, match="may be a decimal or a list"):
        load_problems(saved("n\tkey\ttask\tm\n1\t2,5\tHalf of 5?\t1\n"), question_column="task", answer_column="key")


def test_a_benchmarks_answers_need_not_be_clear(saved):
    assert not decontaminate([{"question": "Half of 5?"}], saved("question\tanswer\nHalf of 5?\t2,5\n")).kept


CELLS = st.sampled_from(["7", "3,5", "1.200", "1,080", "2.5", "1/2", "é", "a, b", 'say "x"', "two\nlines", "", " 4 "])


@st.composite
def files(draw):
    rows = [{"question": f"Row {at} {draw(CELLS)}", "answer": draw(CELLS)} for at in range(draw(st.integers(1, 4)))]
    form, ending = (
        draw(st.sampled_from([*",;\t|", "lines", "array", "indented"])),
        draw(st.sampled_from(["\n", "\r\n"])),
    )
    if len(form) == 1:
        text = io.StringIO(draw(st.sampled_from(["", "Question\n\n", "My export\n"])))
        text.seek(0, os.SEEK_END)
        csv.writer(text, delimiter=form, lineterminator=ending).writerows([rows[0], *(row.values() for row in rows)])
        name, text = "data.csv", text.getvalue()
    else:
        records = [json.dumps(row, ensure_ascii=False, indent=1 if form == "indented" else None) for row in rows]
        name, text = "data.json", f"[{','.join(records)}]" if form == "array" else ending.join(records)
    data = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    data += draw(st.sampled_from([b"", b"", b"", b"\nq\xff,1\n", b"\n\n"]))
    return name, gzip.compress(data) if draw(st.booleans()) else data


@given(files())
def test_loading_and_decontamination_see_the_same_rows(tmp_path_factory, file):
    path = tmp_path_factory.mktemp("same") / file[0]
    path.write_bytes(file[1])
    rows = outcome(lambda: [row for _, row in read_rows(path, is_header, False)])
    kept = outcome(lambda: decontaminate(path, BENCHMARK).kept)
    if isinstance(rows, str) or any(isinstance(row, DataError) for row in rows):
        assert isinstance(kept, str) and isinstance(outcome(lambda: load_problems(path, verifier="text")), str)
        return
    assert kept == rows == decontaminate(path, BENCHMARK, path.with_stem("clean")).kept
    if all(row["answer"].strip() for row in rows):
        assert load_problems(path, verifier="text") == load_problems(kept, verifier="text")
    if RowFile(path).format != "json":
        original = gzip.decompress(file[1]) if file[1].startswith(b"\x1f\x8b") else file[1]
        assert path.with_stem("clean").read_bytes() == original


VALUES = st.recursive(st.none() | st.booleans() | st.floats(allow_nan=False) | st.text(), st.lists, max_leaves=4)


@given(
    st.lists(st.dictionaries(st.text(max_size=3), VALUES, max_size=3), max_size=4), st.integers(0, 5), st.integers(1, 9)
)
def test_json_reads_the_same_wherever_it_is_cut_into_blocks(rows, form, size):
    indent = [None, 1][form % 2]
    text = json.dumps(rows, indent=indent) if form < 2 else "\n".join(json.dumps(row, indent=indent) for row in rows)
    text = text.replace("\n", "\r\n") if form > 3 else text
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_rows, "_READ_CHARACTERS", size)
        pieces = list(json_rows.json_pieces(io.StringIO(text, newline=""), "a"))
    assert [row for _, row, _ in pieces if row is not None] == rows and "".join(each.text for each in pieces) == text


@given(st.text('{}[]",: \r\n1a\\', max_size=30))
def test_damaged_json_loses_no_text_and_raises_only_our_error(text):
    pieces = outcome(lambda: list(json_rows.json_pieces(io.StringIO(text, newline=""), "a")))
    assert isinstance(pieces, str) or "".join(piece.text for piece in pieces) == text


@pytest.mark.parametrize("text", ['[{"question": "q", "answer": 1},', '[{"question": "q", "answer": 1}]\n[{}]'])
def test_a_broken_array_is_never_half_read(saved, text):
    with pytest.raises(RlvrError, match="array"):
        load_problems(saved(text, "data.json"), skip_bad_rows=True)


def peak_memory(run):
    import chardet  # Its models are not the reader's memory.

    chardet.detect(b"a")
    tracemalloc.start()
    try:
        return outcome(run), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("top", "repeated"),
    [
        (b'{"question": "', b"a"),
        (b"question,answer\n", b"\n"),
        (b"question,answer\n", b"q,1\r"),
        (b"", b'{"question": "q", "answer": 1}\n'),
        (b"[", b"{},"),
    ],
)
def test_a_gzip_that_expands_to_gigabytes_is_refused_in_little_memory(saved, top, repeated):
    path = saved(gzip.compress(top) + gzip.compress(repeated * (3_000_000 // len(repeated))) * 1000, "data.gz")
    message, peak = peak_memory(lambda: load_problems(path))
    assert "expands past the limit" in message and peak < 20e6


def test_other_readers_refuse_it_too(saved, monkeypatch):
    monkeypatch.setattr(inputs, "_FREE_BYTES", 1000)
    path = saved(gzip.compress(b" " * 1_000_000))
    assert "expands past" in outcome(lambda: read_config(path, "recipe"))
    assert "expands past" in outcome(lambda: decontaminate(path, BENCHMARK))
    assert "compressed twice" in outcome(lambda: load_problems(saved(gzip.compress(path.read_bytes()))))


def repeated(text, count):
    return pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, count), [text])


@pytest.mark.parametrize(
    "column",
    [
        lambda: repeated("q", 3_000_000),
        lambda: repeated("q" * 500_000, 100_000),
        lambda: pyarrow.ListArray.from_arrays([0, 100_000], repeated("q" * 500_000, 100_000)),
    ],
)
def test_parquet_that_expands_is_refused(tmp_path, column):
    table = pyarrow.table({"question": column()})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet", store_schema=False, compression="zstd")
    assert "expands past the limit" in outcome(lambda: load_problems(tmp_path / "a.parquet"))


def test_an_honest_row_of_many_megabytes_is_read(saved):
    rows = [{"question": "q", "answer": "1", "tests": "1 " * size} for size in (10_000_000, 1)]
    parquet = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), parquet)
    lines = "\n".join(map(json.dumps, rows)).encode()
    for data in (gzip.compress(lines, 1), gzip.compress(parquet.getvalue(), 1)):
        assert [row for _, row in read_rows(saved(data, "data"), is_header, False)] == rows


@pytest.mark.parametrize("form", ["csv", "lines", "array"])
def test_rows_are_not_kept(saved, form):
    records = [json.dumps({"question": f"{n} " + "x" * 2000, "answer": n}) for n in range(4000)]
    texts = {"lines": "\n".join(records), "array": f"[{','.join(records)}]"}
    path = saved(texts.get(form) or "question,answer\n" + ("x" * 2000 + ",1\n") * 4000, "data")
    count, peak = peak_memory(lambda: sum(1 for _ in read_rows(path, is_header, False)))
    assert count == 4000 and peak < 3e6 and is_delimited(path) == (form == "csv")


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["question;answer\nHalf of 5?;2,5\n"], daemon=True).start()
    assert [problem.answer for problem in load_problems(pipe)] == ["2.5"]
