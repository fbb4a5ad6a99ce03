import csv
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ruaffect.errors import RuaffectError
from ruaffect.posts import workbooks
from ruaffect.posts.dumps import read_posts
from ruaffect.posts.files import refuse_to_overwrite
from ruaffect.posts.flat import flatten
from ruaffect.posts.results import check_output, dump_line, read_results, write_results
from ruaffect.posts.sheets import write_table

STORED = Path(__file__).parents[2] / "fixtures" / "results"
RECORDS = EMPTY, FULL, _ = list(read_results(STORED / "schema_1.jsonl"))
SUFFIXES = [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"]
AWKWARD = ["=1+1", "'=1", "-", "@a", "+7", " =1", "\t", "\r", "\n", '"', ",", ";", "_x000D_", "\0", "да"]
TEXTS = st.text(max_size=20) | st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)


def written(folder, records, suffix):
    (folder / "spool").write_bytes(b"".join(map(dump_line, records)))
    write_results(folder / "spool", folder / f"out{suffix}")
    return folder / f"out{suffix}"


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_results_of_schema_1_always_open(suffix):
    assert list(read_results(STORED / f"schema_1{suffix}")) == RECORDS
    assert FULL["aspects"]["masks"]["probs"] == {"negative": 0.81, "other": 0.15, "positive": 0.04}


def test_the_flat_record():
    flat = flatten(FULL)
    assert (flat["masks"], flat["masks.relevance"], flat["masks.negative"]) == ("negative", 0.99, 0.81)
    assert (flat["vaccines"], flat["vaccines.negative"]) == ("irrelevant", None)
    assert (flat["emotion"], flat["emotion.anger"], flat["extra.likes"]) == ("anger", 0.77, 14)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(texts=st.lists(TEXTS, max_size=25))
@example(texts=[*AWKWARD, "<r>a&b</r>"])
@example(texts=[])
def test_every_format_round_trips(tmp_path_factory, suffix, texts):
    records = [FULL | {"id": f"-1_{number}", "text": text} for number, text in enumerate(texts)]
    output = written(tmp_path_factory.mktemp("results"), records, suffix)
    assert list(read_results(output)) == records
    assert [(post.id, post.text) for post in read_posts([output])] == [(r["id"], r["text"]) for r in records]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_relevance_only_aspect_named_like_a_column(tmp_path, suffix):
    verdict = {"relevant": True, "relevance": 1.0, "sentiment": None, "probs": None, "evidence": "да"}
    record = EMPTY | {"id": "1234567890123456789", "status": "ok", "aspects": {"model": verdict}}
    assert list(read_results(written(tmp_path, [record], suffix))) == [record]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_values_that_a_format_lacks_become_text(tmp_path, suffix):
    records = [EMPTY | {"text": "да\ud83d", "extra": {"a": 10**30, "b": b}} for b in (float("nan"), "один")]
    first, second = read_results(written(tmp_path, records, suffix))
    assert (first["text"], first["extra"]["a"], second["extra"]["b"]) == ("да\ufffd", str(10**30), "один")


def test_json_is_readable_and_csv_is_safe_for_excel(tmp_path):
    assert "Маски".encode() in dump_line(FULL)
    content = written(tmp_path, [FULL | {"extra": {"=a": "@b", "n": -1.5}}], ".csv").read_text("utf-8")
    assert content.startswith("\ufeffid,source,date,text,")
    (row,) = csv.DictReader(content[1:].splitlines())
    assert (row["id"], row["text"][:3], row["extra.=a"], row["extra.n"]) == ("-322_123", "'- ", "'@b", "-1.5")


def test_xlsx_has_no_formulas_and_counts_are_numbers(tmp_path):
    extra = {"лайки": "14", "code": "007", "user_id": "15"}
    output = written(tmp_path, [EMPTY | {"text": "=1+1", "extra": extra}], ".xlsx")
    assert b"<f>" not in zipfile.ZipFile(output).read("xl/worksheets/sheet1.xml")
    assert next(read_results(output))["extra"] == extra | {"лайки": 14}


def test_parquet_columns_are_typed_by_all_their_rows(tmp_path):
    rows = [[None, 1, 1, True]] * 9000 + [[0.5, "один", 2.5, None]]
    write_table(tmp_path / "a.parquet", ["a", "b", "c", "d"], iter(rows))
    assert list(map(str, pq.read_schema(tmp_path / "a.parquet").types)) == ["double", "string", "double", "bool"]


def test_parquet_row_groups_are_bounded_by_bytes(tmp_path):
    rows = [[number, "я" * 5000] for number in range(1500)]
    write_table(tmp_path / "a.parquet", ["id", "text"], rows)
    assert pq.read_metadata(tmp_path / "a.parquet").num_row_groups == 3
    assert [list(row.values()) for row in pq.read_table(tmp_path / "a.parquet").to_pylist()] == rows


def test_excels_limits_are_never_met_silently(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(workbooks, "EXCEL_ROWS", 3)
    texts = ["я" * 32_767, "😷" * 20_000, "раз", "два"]
    kept, cut, *others = (
        r["text"] for r in read_results(written(tmp_path, [EMPTY | {"text": t} for t in texts], ".xlsx"))
    )
    assert [kept, *others] == [texts[0], *texts[2:]]
    assert cut.endswith("😷 [cut: 20,000 characters in all]") and len(cut.encode("utf-16-le")) <= 2 * 32_767
    assert "takes 2 sheets" in caplog.text and "Longer cells (1) are cut" in caplog.text


def test_a_sheet_with_dropdowns(tmp_path):
    write_table(tmp_path / "a.xlsx", ["text", "masks"], [["да", None]], choices={"masks": ["positive", "negative"]})
    sheet = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b'sqref="B2:B1048576"><formula1>"positive,negative"' in sheet


def test_results_saved_again_by_a_russian_excel(tmp_path):
    def resaved(cell):
        return {"True": "ИСТИНА", "False": "ЛОЖЬ"}.get(cell, cell.replace(".", ",") if cell[:2] == "0." else cell)

    with (STORED / "schema_1.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [list(map(resaved, row)) for row in csv.reader(file)]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    assert list(read_results(tmp_path / "a.csv")) == RECORDS


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_newer_schema_is_refused(tmp_path, suffix):
    with pytest.raises(RuaffectError, match="schema 2, newer than 1"):
        list(read_results(written(tmp_path, [FULL | {"schema": 2}], suffix)))


@pytest.mark.parametrize("name", ["posts.csv", "posts.jsonl", "posts.txt", "vk_wall.json"])
def test_a_dump_is_not_a_result(dumps, name):
    with pytest.raises(RuaffectError, match="not a result of `ruaffect analyze`"):
        list(read_results(dumps / name))


@pytest.mark.parametrize("suffix", SUFFIXES[1:])
def test_a_failed_write_leaves_the_earlier_file(tmp_path, suffix):
    def rows():
        yield ["да"]
        raise OSError("No space left on device")

    path = tmp_path / f"a{suffix}"
    path.write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        write_table(path, ["text"], rows())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_outputs_that_are_refused(tmp_path):
    (tmp_path / "dump.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "dump.csv")
    refuse_to_overwrite(tmp_path / "new.csv", [tmp_path / "dump.csv"])
    with pytest.raises(RuaffectError, match="also an input"):
        refuse_to_overwrite(tmp_path / "link.csv", [tmp_path / "dump.csv"])
    for output, message in (tmp_path, "is a folder"), ("out.xls", r"\.xlsx"):
        with pytest.raises(RuaffectError, match=message):
            check_output(output)


def test_parquet_keeps_numbers_exact_and_imports_no_pandas(tmp_path):
    rows = [
        [2**63 - 1, 0.1 + 0.2, None, "2020-12-31", True],
        [None, 1, None, "\0", None],
        [-1, 5e-324, None, "", False],
    ]
    script = (
        "import sys; from ruaffect.posts.sheets import write_table;"
        f"write_table('a.parquet', 'abcde', {rows}); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert [list(row.values()) for row in pq.read_table(tmp_path / "a.parquet").to_pylist()] == rows
