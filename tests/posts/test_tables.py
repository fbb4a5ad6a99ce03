import csv
import io
from datetime import datetime
from decimal import Decimal
from itertools import permutations

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from ruaffect.errors import RuaffectError
from ruaffect.posts.dumps import read_posts
from ruaffect.posts.tables import read_table

HEADER = ["id", "date", "text", "city"]
ROWS = [
    ["1234567890123456789", "2020-11-18T11:21:59Z", "Маски, по-моему, не помогают", "Тверь"],
    ["007", "2020-12-31T00:00:00Z", 'Привился.\nВрач сказал: "Молодец"', "Омск"],
    ["9", "2021-01-02T08:30:00Z", "-10 на улице; сижу дома", "Чита"],
]


def as_rows(posts):
    return [[post.id, post.date, post.text, *post.extra.values()] for post in posts]


def texts(posts):
    return [None if post.error else post.text for post in posts]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd.mm.yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return content.getvalue()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", "parquet"])
def test_every_format_gives_the_same_posts(dumps, suffix):
    assert as_rows(read_posts([dumps / f"posts.{suffix}"])) == ROWS
    table = read_table(dumps / f"posts.{suffix}")
    assert (table.columns, [row["city"] for _, row in table.rows]) == (HEADER, ["Тверь", "Омск", "Чита"])


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["Комментарии"], ["Выгрузка от 31.12.2020, текст полный", "", "", ""], [], HEADER, *ROWS],
        [["sep=;"], HEADER, *ROWS],
        [HEADER, [], ROWS[0], ["", " ", "", ""], *ROWS[1:], [], []],
        [[" ID ", "Дата публикации", "ТЕКСТ комментария", "Город"], *ROWS],
        [HEADER, ROWS[0], ["\ufeffid", *HEADER[1:]], *ROWS[1:]],
        [[*row, "", ""] for row in [HEADER, *ROWS]],
    ],
    ids=["plain", "title", "sep", "empty rows", "russian", "joined", "empty columns"],
)
def test_tables_as_people_save_them(read, rows, delimiter):
    assert as_rows(read("a.CSV", "\ufeff" + delimited(rows, delimiter=delimiter))) == ROWS


@pytest.mark.parametrize("ending", ["\n", "\r"])
def test_line_endings_and_quoted_headers(read, ending):
    assert as_rows(read("a.csv", delimited([HEADER, *ROWS], lineterminator=ending, quoting=csv.QUOTE_ALL))) == ROWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('text\nда, но; нет\n"раз,\nдва"\ntext\n', ["да, но; нет", "раз,\nдва", "text"]),
        ('id, text\n1, "да, но"\n', ["да, но"]),
        ("id,text\n1, covid\n", [" covid"]),
        ('id\ttext\n1\t"Маски" плохи\n2\t"Не закрыл\n3\tда\n', ['"Маски" плохи', '"Не закрыл', "да"]),
        ('id,text\n1,"Он сказал "нет", и всё"\n2,"Маски" плохи\n', ['Он сказал "нет", и всё', '"Маски" плохи']),
        ('id,text\n1,"не закрыл\n2,два\n3,"три"\n4,"обрыв', [None, "два", "три", None]),
        ("id,text,city\n1,да, но,Омск\n2\n3,три\n4,,Омск", [None, None, "три", ""]),
        ("id,text\n", []),
    ],
)
def test_loose_rows_are_read_or_reported_in_place(read, content, expected):
    assert texts(read("a.csv", content)) == expected


def test_a_bad_row_is_named_as_a_spreadsheet_numbers_it(tmp_path):
    (tmp_path / "a.csv").write_text('Title\n\nid,text\n1,"a\nb"\n2,c,d\n')
    rows = read_table(tmp_path / "a.csv").rows
    assert next(rows) == (4, {"id": "1", "text": "a\nb"})
    with pytest.raises(RuaffectError, match="row 5: 3 cells under 2 columns"):
        next(rows)


def test_a_doubt_about_the_text_column_is_for_the_user_to_settle(read):
    with pytest.raises(RuaffectError, match=r"'Пост' or 'Комментарий'.*--text-column"):
        read("a.csv", "Пост;Комментарий\nраз;два")
    with pytest.raises(RuaffectError, match=r"no column 'x'.*Columns found: 'Пост', 'Комментарий'"):
        read("a.csv", "Пост;Комментарий\nраз;два", text_column="x")
    (post,) = read("a.csv", "Пост;Комментарий\nраз;два", text_column="комментарий")
    assert (post.text, post.extra) == ("два", {"Пост": "раз"})


def test_a_header_is_not_looked_for_among_the_rows_of_a_table(read):
    with pytest.raises(RuaffectError, match="Columns found: 'kind', 'words'"):
        read("a.csv", "kind,words\nphoto,раз\npost,два\ntext,три\n")


def test_nameless_and_repeated_columns_are_kept(read):
    (post,) = read("a.csv", ",text,tag,tag\n0,да,a,b\n")
    assert post.extra == {"column 1": "0", "tag": "a", "tag (4)": "b"}


def test_unclear_dates_and_rounded_ids_are_named(read, caplog):
    posts = read("a.csv", 'id,date,text\n1.23457E+18,01/02/2020,да\n"=""12""",вчера,да\n13.0,,да\n')
    assert [(post.id, post.date) for post in posts] == [("1.23457E+18", None), ("12", None), ("13", None)]
    assert [post.extra for post in posts] == [{"date": "01/02/2020"}, {"date": "вчера"}, {}]
    assert ["rounded" in caplog.messages[0], "row 2: '01/02/2020'" in caplog.messages[1]] == [True] * len(
        caplog.messages
    )


def test_a_workbook_with_a_title_and_several_sheets(read, caplog):
    first = [
        [],
        ["Отчёт"],
        ["ID", "Дата", "Текст", "Лайки"],
        [1, datetime(2020, 12, 31, 8), "раз", 5],
        [],
        [2, None, 42],
    ]
    posts = read("a.xlsx", workbook(about=[["Пояснения"]], first=first, empty=[], second=[["text"], ["три"]]))
    assert as_rows(posts) == [["1", "2020-12-31T08:00:00Z", "раз", 5], ["2", None, "42", ""], ["3", None, "три"]]
    assert caplog.messages == ["a.xlsx, sheet 'about' is not read: it has no column 'text'"]


def test_parquet_types(tmp_path):
    columns = {
        "id": [2**62 + 1, None],
        "text": ["да", None],
        "date": pa.array([1605698519_123456789, None], pa.timestamp("ns", "Europe/Moscow")),
        "score": [Decimal("1.5"), None],
        "tags": [["а"], []],
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    assert as_rows(read_posts([tmp_path / "a.parquet"])) == [
        [str(2**62 + 1), "2020-11-18T11:21:59Z", "да", "1.5", ["а"]],
        ["2", None, "", None, []],
    ]


def test_two_columns_under_the_heading_of_the_text_are_a_doubt(read):
    with pytest.raises(RuaffectError, match=r"'Текст' or 'Текст \(2\)'"):
        read("posts.csv", "Текст;Текст\nа;б\n")
    assert texts(read("posts.csv", "Текст;Текст\nа;б\n", text_column="Текст")) == ["а"]


def test_a_missing_text_in_a_lone_column_keeps_its_place(read):
    assert texts(read("posts.csv", pd.DataFrame({"text": ["а", None, "б"]}).to_csv(index=False) + "\n")) == [
        "а",
        "",
        "б",
    ]


def test_quotes_in_an_unquoted_tsv_do_not_join_its_rows(read):
    assert texts(read("posts.tsv", 'id\ttext\n1\t"а\n2\tб\n3\tв"\n4\t"г\nд"\n')) == ['"а', "б", 'в"', "г\nд"]


@pytest.mark.parametrize("engine", ["xlsxwriter", "openpyxl"])
def test_a_text_that_pandas_saved_as_a_formula_is_read_as_typed(tmp_path, engine):
    df = pd.DataFrame({"id": [7, 8, 9], "text": ["0", None, "=)) ура"], "date": datetime(2020, 12, 31)})
    df.to_excel(tmp_path / "posts.xlsx", engine=engine)
    posts = list(read_posts([tmp_path / "posts.xlsx"]))
    assert [(post.id, post.text) for post in posts] == [("7", "0"), ("8", ""), ("9", "=)) ура")]
    assert {post.date for post in posts} == {"2020-12-31T00:00:00Z"}


def test_a_later_sheet_is_a_source_of_its_own(read):
    posts = read("posts.xlsx", workbook(Омск=[["№", "Текст"], [1, "а"]], Тверь=[["№", "Текст"], [1, "б"]]))
    assert [(post.id, post.source) for post in posts] == [("1", "posts.xlsx"), ("1", "posts.xlsx, sheet 'Тверь'")]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("order", list(permutations(["id", "text", "city"])), ids="-".join)
@pytest.mark.parametrize("text", ["раз\nдва", "раз\n\nдва\nтри", "раз\nhttp://t.me/1", "раз\nдва{} три"])
def test_an_unquoted_line_break_spoils_its_own_row_and_says_so(read, delimiter, order, text):
    rows = [("id", "text", "city"), (1, "до", "Омск"), (2, text.format(delimiter), "Чита"), (3, "после", "Тверь")]
    cells = (dict(zip(rows[0], map(str, row), strict=True)) for row in rows)
    first, *pieces, last = read("a.csv", "\n".join(delimiter.join(map(row.get, order)) for row in cells))
    assert [(post.id, post.text) for post in (first, last)] == [("1", "до"), ("3", "после")]
    assert "line break" in pieces[-1].error
    assert texts(pieces)[order[-1] == "text" :] == [None] * (len(pieces) - (order[-1] == "text"))


def test_the_rest_of_a_last_text_is_not_taken_for_an_id_and_a_text(read):
    assert texts(read("a.csv", "id,text\n1,раз\nдва, три\n2,да\nb2,нет\n")) == [None, None, "да", "нет"]
    assert texts(read("a.csv", "id,text\n1,раз\nдва\nтри, да\nнет, да\n2,да")) == ["раз", None, None, None, "да"]


def test_rows_that_leave_out_their_empty_cells_are_read(read, caplog):
    assert texts(read("a.csv", "id,text,city\n1,раз\n2,два\n3,три,Омск\n4,да")) == ["раз", "два", "три", "да"]
    assert not caplog.messages
    assert texts(read("a.csv", "text,masks,note\nраз,other\nдва,other\n")) == ["раз", "два"]
    (warning,) = caplog.messages
    assert "row 2" in warning and "line break" in warning
