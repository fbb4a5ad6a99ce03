import gzip
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from ruaffect.errors import RuaffectError
from ruaffect.posts import formats, streams
from ruaffect.posts.dumps import dump_files, read_posts
from ruaffect.posts.results import read_results

TEXT_FORMATS = ["posts.csv", "posts.jsonl", "posts.txt", "vk_wall.json", "telegram.json"]
PRINT_IDS = """
import sys
from ruaffect.posts import dumps, results
print(*(post.id for post in dumps.read_posts(["-"])), *{"pyarrow", "xlsxwriter", "python_calamine"} & set(sys.modules))
"""


def texts(posts):
    return [None if post.error else post.text for post in posts]


def test_plain_text_is_a_post_a_line(dumps):
    assert [(post.id, post.text) for post in read_posts([dumps / "posts.txt"])] == [
        ("1", "Маски, по-моему, не помогают"),
        ("2", "[id11|Имя], привился и доволен))"),
        ("3", '"Карантин" надоел'),
    ]


@pytest.mark.parametrize(
    "line",
    ["[id1|Имя], да", "[12:30] да", "{смайл}", "Отзыв, и не первый", "Текст", "Время, пост, молитва", "a\u2028b"],
)
def test_a_first_line_that_looks_like_another_format_is_a_post(read, line):
    assert texts(read("a.txt", f"{line}\r\nнет\r\n")) == [line, "нет"]


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_gzip_no_suffix_and_other_encodings(dumps, read, name):
    text = (dumps / name).read_text("utf-8").replace("😡", "")
    expected = texts(read(name, text))
    assert texts(read(f"{name}.gz", gzip.compress(text.encode()))) == texts(read("dump", "\ufeff" + text)) == expected
    for encoding in ("cp1251", "utf-16"):
        with pytest.raises(RuaffectError, match=f"--encoding {encoding}"):
            read(name, text.encode(encoding))
        assert texts(read(name, text.encode(encoding), encoding=encoding)) == expected


@pytest.mark.parametrize(
    ("name", "template"), [("a.txt", "{}\n"), ("a.csv", "{},1\n"), ("a.jsonl", '{{"text": "{}"}}\n')]
)
def test_a_few_bad_bytes_spoil_only_their_post(read, name, template):
    good, bad = template.format("хороший пост").encode(), template.format("да").encode("cp1251")
    posts = read(name, (b"text,n\n" if name == "a.csv" else b"") + good + bad + good)
    assert texts(posts) == ["хороший пост", None, "хороший пост"]
    assert "--encoding cp1251" in posts[1].error


@pytest.mark.parametrize("size", range(8, 14))
def test_the_end_of_the_head_does_not_show(read, monkeypatch, size):
    monkeypatch.setattr(streams, "_HEAD_CHARS", size)
    assert texts(read("a.csv", 'text\r\n"раз\r\nдва"\r\nтри')) == ["раз\r\nдва", "три"]


@pytest.mark.parametrize(("name", "start", "template"), [("a.txt", "", "пост {}.\n"), ("a.json", "[", '"пост {}.",')])
def test_a_cut_gzip_gives_the_whole_posts_before_the_cut(read, name, start, template):
    packed = gzip.compress((start + "".join(map(template.format, range(1000)))).encode())
    *posts, last = read(f"{name}.gz", packed[: len(packed) // 2])
    assert len(posts) > 300 and texts(posts) == [f"пост {number}." for number in range(len(posts))]
    assert "cut off" in last.error


def test_a_cut_gzip_keeps_the_last_row_of_a_table(read):
    packed = gzip.compress(("text\n" + "пост\n" * 50).encode())
    assert texts(read("a.csv.gz", packed[:-4])) == [*["пост"] * 50, None]


def test_standard_input_with_no_heavy_import(dumps):
    content = gzip.compress((dumps / "posts.csv").read_bytes())
    done = subprocess.run([sys.executable, "-c", PRINT_IDS], input=content, capture_output=True, check=True)
    assert done.stdout.split() == [b"1234567890123456789", b"007", b"9"]


def test_a_folder(tmp_path, caplog):
    for name in ("p10.txt", "p2.txt", "a/result.txt", "b/result.txt", ".git/x.txt", "~$lock.xlsx", "1.jpg", "p3.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    shares = []
    posts = list(read_posts([tmp_path], on_progress=shares.append))
    assert texts(posts) == ["a/result.txt", "b/result.txt", "p2.txt", None, "p10.txt"]
    assert posts[0].source.endswith("a/result.txt") and posts[2].source == "p2.txt"
    assert "1.jpg" in caplog.text
    assert shares == sorted(shares) and shares[-1] == 1
    assert [file.name for file in dump_files([tmp_path / "p*.txt"])] == ["p2.txt", "p10.txt"]


def test_what_is_not_a_dump_is_refused(tmp_path, read):
    for paths, message in ([tmp_path], "holds no dumps"), ([tmp_path / "a.csv"], "no file or folder"):
        with pytest.raises(RuaffectError, match=message):
            dump_files(paths)
    for name, message in (
        ("a.html", "no known format"),
        ("a.zip", "unpack"),
        ("a.xlsx", "workbook"),
        ("a.parquet", "Parquet"),
    ):
        with pytest.raises(RuaffectError, match=message):
            read(name, "<html>да</html>")
    with pytest.raises(RuaffectError, match="unknown encoding"):
        read("a.txt", "да", encoding="ansi-1")


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    (tmp_path / "chat_format-1.dist-info").mkdir()
    (tmp_path / "chat_format-1.dist-info/METADATA").write_text("Name: chat-format\nVersion: 1\n")
    (tmp_path / "chat_format-1.dist-info/entry_points.txt").write_text(
        "[ruaffect.formats]\nchat.txt = chat_format:read"
    )
    (tmp_path / "chat_format.py").write_text(
        "from ruaffect.posts.post import Post\n"
        "def read(path, encoding):\n"
        "    for line in path.read_text(encoding).splitlines():\n"
        "        date, text = line.split('>')\n"
        "        yield Post(text=text, date=date)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    formats._plugins.cache_clear()
    yield
    formats._plugins.cache_clear()


def test_a_format_plugin(plugin, read):
    post, error = read("a.chat.txt", "31.12.2020>да\nобрыв".encode("cp1251"), encoding="cp1251")
    assert (post.id, post.source, post.text, post.date) == ("1", "a.chat.txt", "да", "2020-12-31T00:00:00Z")
    assert "chat_format:read failed" in error.error
    assert texts(read("a.txt", "1>да")) == ["1>да"]


def test_an_empty_file_and_an_earlier_result_are_pointed_out(dumps, read, caplog):
    assert read("a.csv", "") == []
    assert len(list(read_posts([dumps.parent / "results/schema_1.csv"]))) == 3
    assert "a.csv holds no posts" in caplog.text and "results of an earlier run" in caplog.text


@pytest.mark.parametrize(
    ("name", "template"), [("a.txt", "{}\n"), ("a.csv", '"{}"\n'), ("a.jsonl", '{{"text": "{}"}}\n')]
)
def test_the_run_goes_on_past_a_line_over_the_limit(read, name, template):
    lines = map(template.format, ["text" if name == "a.csv" else "раз", "два", "a" * 17_000_000, "три"])
    *_, before, error, after = read(name, "".join(lines))
    assert texts([before, after]) == ["два", "три"]
    assert "3: a line is over the limit of 16,000,000" in error.error


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_results_are_read_as_the_posts_that_they_were(dumps, suffix):
    def known(record):
        return record["id"], record["source"], record["date"], record["text"], bool(record.get("repost"))

    path = dumps.parent / "results" / f"schema_1{suffix}"
    for post, record in zip(read_posts([path]), read_results(path), strict=True):
        assert known(asdict(post)) == known(record)
        assert record.get("error", "") in (post.error or "")
        assert post.extra.keys() >= record["extra"].keys()


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_results_in_a_folder_are_left_out_unless_it_has_nothing_else(dumps, tmp_path, caplog, suffix):
    results = Path(shutil.copy(dumps.parent / "results" / f"schema_1{suffix}", tmp_path))
    assert dump_files([tmp_path]) == [results]
    dump = Path(shutil.copy(dumps / f"posts{suffix}", tmp_path))
    assert dump_files([tmp_path]) == [dump]
    assert f"earlier results are not read ({results.name})" in caplog.text


def test_utf8_among_inputs_of_another_encoding_is_not_read_as_nonsense(read):
    assert texts(read("posts.csv", "\ufefftext\nМаски\n", encoding="cp1251")) == ["Маски"]
    with pytest.raises(RuaffectError, match="is UTF-8, not cp1251"):
        read("posts.csv", "text\nМаски\n", encoding="cp1251")
