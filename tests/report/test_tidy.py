from datetime import date, timedelta

import pandas as pd
import pytest

from ruaffect.posts.results import write_results
from ruaffect.posts.tables import read_table
from tests.report.records import read_csv, record, save


def counts(rows, *key):
    return rows[key]["count"], rows[key]["total"]


def test_shares_are_of_the_judged_posts(table, corpus):
    others = [record("-1_900", "", status="empty"), record("7", "", status="error"), corpus[0]]
    rows = table([*corpus, *others])
    assert rows["", "", "masks", "negative"] == pytest.approx(
        {"count": 40, "total": 200, "share": 0.2, "low": 0.1505, "high": 0.2609}, abs=1e-4
    )
    assert counts(rows, "", "", "masks", "relevant") == (80, 200)
    assert counts(rows, "", "", "emotion", "anger") == (40, 200)
    assert counts(rows, "", "", "masks", "negative+anger") == (40, 200)
    assert counts(rows, "", "", "masks", "relevant+neutral") == (40, 200)


def test_groups_periods_and_both(table, corpus):
    rows = table([*corpus, record("-1_900", masks="negative")], "--by", "channel", "--period", "month")
    assert counts(rows, "b", "", "masks", "negative") == (10, 50)
    assert counts(rows, "(none)", "", "masks", "negative") == (1, 1)
    assert counts(rows, "", "2020-05", "emotion", "anger") == (10, 50)
    assert {key[:2] for key in rows if key[0] and key[1]} == {
        *(("a", month) for month in ("2020-04", "2020-05", "2020-06")),
        ("b", "2020-07"),
    }


def test_a_week_goes_by_its_monday_across_the_new_year(table):
    days = ["2020-12-27", "2020-12-28T00:00:00Z", "2021-01-03T23:59:59Z", "2021-01-04", "вчера"]
    rows = table([record(n, masks="other", date=day) for n, day in enumerate(days)], "--period", "week")
    totals = {key[1]: row["total"] for key, row in rows.items()}
    assert totals == {"": 5, "2020-12-21": 1, "2020-12-28": 2, "2021-01-04": 1}


@pytest.mark.parametrize(("posts", "days", "periods"), [(500, 5, 5), (1400, 70, 10), (90, 90, 3), (4, 4, 4)])
def test_the_default_period_suits_the_dates(table, posts, days, periods):
    dates = [str(date(2021, 3, 1) + timedelta(number % days)) for number in range(posts)]
    rows = table([record(number, masks="other", date=day) for number, day in enumerate(dates)])
    assert len({key[1] for key in rows} - {""}) == periods


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_every_format_of_results_gives_the_same_table(ruaffect, corpus, tmp_path, suffix):
    for number, post in enumerate(corpus):
        post["extra"]["likes"] = number % 3
    lines = save(tmp_path / "results.jsonl", [*corpus, record("-1_900", "", status="empty")])
    write_results(lines, lines.with_suffix(suffix))
    ruaffect("report", lines, "--by", "likes", "-o", tmp_path / "expected.csv")
    ruaffect("report", lines.with_suffix(suffix), "--by", "likes", "-o", tmp_path / "table.csv")
    assert read_csv(tmp_path / "table.csv") == read_csv(tmp_path / "expected.csv")


def test_the_workbook_holds_numbers_and_a_group_stays_text(ruaffect, tmp_path):
    results = save(tmp_path / "results.jsonl", [record(1, masks="other", extra={"channel": "=1+1"})])
    ruaffect("report", results, "--by", "channel", "-o", tmp_path / "tables.xlsx")
    table = read_table(tmp_path / "tables.xlsx", wanted=["part"])
    assert ",".join(table.columns) == "group,period,part,label,count,total,share,low,high"
    assert ("=1+1", "other", 1) in [(row["group"], row["label"], row["share"]) for _, row in table.rows]


@pytest.mark.parametrize("spelling", ["Город", " город", "extra.ГОРОД"])
def test_by_ignores_the_spelling(table, spelling):
    rows = table([record(1, masks="other", extra={"Город": "Омск "})], "--by", spelling)
    assert counts(rows, "Омск", "", "masks", "other") == (1, 1)


def test_the_users_own_source_column_comes_first(table):
    assert ("wall.json", "", "masks", "other") in table([record(1, masks="other")], "--by", "source")
    assert ("ТВ", "", "masks", "other") in table([record(1, masks="other", extra={"source": "ТВ"})], "--by", "source")


def test_posts_with_nothing_in_the_users_source_column_are_one_group_wherever_they_stand(table):
    extras = [{}, {"source": "ТВ"}, {}]
    rows = table([record(n, masks="other", extra=extra) for n, extra in enumerate(extras)], "--by", "source")
    assert {key[0]: row["total"] for key, row in rows.items()} == {"": 3, "(none)": 2, "ТВ": 1}


@pytest.mark.parametrize(
    ("second", "judged"),
    [
        (record("-1_5", "правка", source="later.json", masks="other"), 2),
        (record("5", "первый", source="copy.csv", masks="other"), 2),
        (record("5", "правка", source="a.csv", masks="other"), 2),
        (record("5", "пятая строка другого файла", source="b.csv", masks="other"), 3),
        (record("6", "первый", source="a.csv", masks="other"), 3),
    ],
)
def test_a_repeated_id_counts_once_but_row_numbers_belong_to_their_file(table, second, judged):
    first = [record("5", "", source="a.csv", status="error"), record("5", "первый", source="a.csv", masks="other")]
    assert table([*first, record("-1_5", masks="other"), second])["", "", "masks", "other"]["total"] == judged


def test_each_part_has_its_own_denominator(table):
    rows = table([record(1, emotion="joy"), record(2, ходовая="relevant", emotion="joy"), record(3, emotion="fear")])
    assert counts(rows, "", "", "ходовая", "relevant") == (1, 1)
    assert counts(rows, "", "", "emotion", "joy") == (2, 3)
    assert ("", "", "ходовая", "negative") not in rows


def test_neutrality_alone_stands_in_for_the_emotion(table):
    rows = table([record(number, neutrality=value) for number, value in enumerate([0.1, 0.2, 0.9])])
    assert {key[3]: row["count"] for key, row in rows.items()} == {"emotional": 2, "neutral": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--by", "city"], "choose one of source, model, repost, channel"),
        (["-o", "report.pdf"], "end its name with .html"),
        (["-o", "results.csv"], "is also an input"),
        (["--model", "."], "no readable model.json"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(ruaffect, corpus, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    write_results(save(tmp_path / "results.jsonl", corpus), tmp_path / "results.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in ruaffect("report", "results.csv", *options, status=1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("labels", [{"emotion": "sarcasm"}, {"emotion": "negative"}, {"masks": "joy"}])
def test_a_label_that_the_part_cannot_have_is_refused(ruaffect, tmp_path, labels):
    results = save(tmp_path / "results.jsonl", [record("-1_5", **labels)])
    assert "-1_5 has the unknown label" in ruaffect("report", results, "-o", tmp_path / "table.csv", status=1)


@pytest.mark.parametrize("column", ["owner_id", "Channel"])
def test_each_wall_or_chat_of_a_table_has_its_own_numbers(table, column):
    posts = [("a", "Раз"), ("b", "Два"), ("b", "Два, исправлено"), ("c", "Раз"), ("c", "Раз")]
    rows = table([record(1, text, masks="other", extra={column: place}) for place, text in posts])
    assert rows["", "", "masks", "other"]["total"] == 3


def test_records_that_pandas_saved_again_give_the_same_table(ruaffect, tmp_path):
    records = [record(1, masks="other", date="2020-12-31T10:00:00Z"), record(2, "", status="empty")]
    again = pd.read_json(save(tmp_path / "a.jsonl", records), lines=True)
    again.assign(date=[1609408800000, None]).to_json(tmp_path / "b.jsonl", orient="records", lines=True)
    for name in "ab":
        ruaffect("report", tmp_path / f"{name}.jsonl", "-o", tmp_path / f"{name}.csv")
    assert read_csv(tmp_path / "a.csv") == read_csv(tmp_path / "b.csv")
