import gzip
import json
import tracemalloc

import pytest

from ruaffect.errors import RuaffectError
from ruaffect.posts import json_stream, streams
from ruaffect.posts.dumps import read_posts


def texts(posts):
    return [None if post.error else post.text for post in posts]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_a_bad_line_is_an_error_in_its_place(read, name):
    posts = read(name, '{"text": "раз"}\n\n{"text":\n{"text": "два"}\nмусор\n42\n{"title": "x"}\n{"text": "три"}')
    assert texts(posts) == ["раз", None, "два", None, None, None, "три"]
    assert posts[1].error == f"{name}, line 3, character 9: the JSON is cut off"
    assert "line 7" in posts[5].error


def test_odd_values_do_not_stop_the_run(read):
    posts = read(
        "a.json", f'[{{"text": null}}, {{"text": NaN}}, {{"text": 12.0}}, {{"id": {10**30}, "text": "\\udcff"}}]'
    )
    assert texts(posts) == ["", "", "12", "\udcff"]
    assert [post.id for post in posts] == ["1", "2", "3", str(10**30)]


def test_an_object_where_a_text_should_be_is_an_error(read):
    assert texts(read("a.jsonl", '{"id": 1, "text": "да"}\n{"id": 2, "text": {"ru": "нет"}}')) == ["да", None]


@pytest.mark.parametrize(
    "value",
    [
        ["раз", "два"],
        {"text": ["раз", "два"]},
        {"texts": ["раз", "два"]},
        {"id": {"0": 1, "1": 2}, "text": {"0": "раз", "1": "два"}},
        {"id": [1, 2], "date": [None, None], "text": ["раз", "два"]},
        {"columns": ["id", "text"], "index": [0, 1], "data": [[1, "раз"], [2, "два"]]},
        {"schema": {"fields": [{"name": "text"}]}, "data": [{"Текст": "раз"}, {"Текст": "два"}]},
        {"0": {"content": "раз"}, "1": {"content": "два"}},
        {"text": "запрос", "items": [{"text": "раз"}, {"text": "два"}]},
        [{"text": "раз", "replies": [{"text": "два"}]}],
    ],
)
@pytest.mark.parametrize("window", [20, 1000])
def test_json_from_scripts_and_pandas(read, monkeypatch, value, window):
    monkeypatch.setattr(json_stream, "_WINDOW", window)
    posts = read("a.json", json.dumps(value))
    assert [(post.id, post.text, post.extra) for post in posts] == [("1", "раз", {}), ("2", "два", {})]


def test_a_text_under_another_name(read):
    text = '{"id": 1, "msg": "да", "entities": {"hashtags": [{"text": "тег"}]}}'
    with pytest.raises(RuaffectError, match=r"--text-column\. Columns found: 'id', 'msg', 'entities'"):
        read("a.jsonl", text)
    assert texts(read("a.jsonl", text, text_column="msg")) == ["да"]


@pytest.mark.parametrize("name", ["vk_wall.json", "vk_comments.json", "vk_old.json", "telegram.json"])
def test_a_cut_file_gives_the_posts_before_the_cut_and_an_error(dumps, read, name):
    text = (dumps / name).read_text("utf-8").rstrip()
    whole, most = texts(read(name, text)), 0
    for size in range(1, len(text), 5):
        try:
            *posts, last = read(name, text[:size])
        except RuaffectError as error:
            assert not most and "cut off" in str(error)
        else:
            assert "cut off" in last.error and texts(posts) == whole[: len(posts)] and len(posts) >= most
            most = len(posts)
    assert most >= len(whole) - 1


@pytest.mark.parametrize("window", [1, 7, 300])
@pytest.mark.parametrize("name", ["vk_wall.json", "vk_comments.json", "vk_old.json", "telegram.json"])
def test_the_size_of_the_pieces_changes_nothing(dumps, monkeypatch, name, window):
    expected = [(post.text, post.date, post.repost) for post in read_posts([dumps / name])]
    monkeypatch.setattr(json_stream, "_WINDOW", window)
    assert [(post.text, post.date, post.repost) for post in read_posts([dumps / name])] == expected


def test_damage_is_placed_beyond_the_first_piece(read, monkeypatch):
    monkeypatch.setattr(json_stream, "_WINDOW", 64)
    posts = read("a.json", "[\n" + ' {"text": "да"},\n' * 100 + ' {"text": да},\n' + ' {"text": "да"},\n' * 9 + "]")
    assert len(posts) == 101
    assert posts[-1].error.startswith("a.json, line 102, character 11: the JSON is not valid")


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "_WINDOW", 4096)
    monkeypatch.setattr(streams, "_HEAD_CHARS", 4096)

    def peak(count):
        items = [{"id": number + 1, "owner_id": -1, "text": "a" * 200} for number in range(count)]
        (tmp_path / "a.json").write_text(json.dumps({"response": {"items": items}}))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_posts([tmp_path / "a.json"])) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert 1.25 * peak(300) > peak(3000)


@pytest.mark.parametrize("depth", [100, 2000, 100_000])
def test_deep_nesting_is_refused(read, depth):
    line = f'{{"text": "да", "x": {"[" * depth}{"]" * depth}}}'
    with pytest.raises(RuaffectError, match="deeper than the limit of 100"):
        read("a.json", line)
    assert texts(read("a.jsonl", f'{line}\n{{"text": "нет"}}')) == [None, "нет"]


def test_nesting_at_the_limit_is_read(read):
    assert texts(read("a.json", f'{{"text": "да", "x": {"[" * 99}{"]" * 99}}}')) == ["да"]


def test_a_post_over_the_limit_is_an_error_and_the_run_goes_on(read):
    posts = read("a.json", json.dumps([{"id": size, "text": "я" * size} for size in (1_000_000, 1_000_001, 1)]))
    assert [(post.id, len(post.text)) for post in posts] == [("1000000", 1_000_000), ("1000001", 0), ("1", 1)]
    assert "limit of 1,000,000" in posts[1].error


@pytest.mark.parametrize(
    ("name", "start", "filler"),
    [("a.txt", "", "a"), ("a.csv", "text\n", "a"), ("a.jsonl", "", "a"), ("a.json", '["', "a"), ("a.json", "[", " ")],
)
def test_an_endless_line_is_refused(read, name, start, filler):
    gigabyte = gzip.compress(start.encode()) + gzip.compress(filler.encode() * 1_000_000) * 1000
    with pytest.raises(RuaffectError, match="over the limit of 16,000,000"):
        read(f"{name}.gz", gigabyte)


def test_no_key_reaches_extra_at_any_depth(read):
    error = {"error_code": 5, "request_params": [{"key": "access_token", "value": "secret"}]}
    fields = {"id": "a", "text": "Да", "media": [{"size": 1, "access_key": "secret"}], "last": {"error": error}}
    (post,) = read("posts.json", json.dumps([fields]))
    assert post.extra == {"media": [{"size": 1}], "last": {"error": {"error_code": 5}}}


def test_the_cells_of_nameless_rows_are_not_taken_for_posts(read):
    with pytest.raises(RuaffectError, match="a list of cells with no names"):
        read("posts.json", '[["ivan", "Да"], ["olga", "Нет"]]')
