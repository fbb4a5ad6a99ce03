import json
import random
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from ruaffect.collect.service import address
from ruaffect.collect.vk_api import wall_of
from ruaffect.errors import RuaffectError
from ruaffect.posts.dumps import read_posts

TOKEN = "vk1.a.Made-up_token"
DAY = 86_400
NEW_YEAR = 1_577_836_800  # 2020-01-01


def error(code):
    echo = [{"key": "access_token", "value": TOKEN}]
    return {"error": {"error_code": code, "error_msg": f"Fault with {TOKEN}", "request_params": echo}}


def post(number):
    photo = {"type": "photo", "photo": {"access_key": "secret"}}
    fields = {"id": number, "owner_id": -1, "from_id": -1, "date": NEW_YEAR + number * DAY, "text": f"Пост {number}"}
    return fields | {"attachments": [photo], "likes": {"count": number, "can_like": 1}}


class Vk:
    """One open wall, -1 or `town`, newest first. `comments` holds each post's comments as (id, reply ids)."""

    def __init__(self, posts):
        self.posts = [post(number) for number in range(posts, 0, -1)]
        self.comments, self.closed, self.deleted, self.swapped = {}, set(), set(), False

    def __call__(self, request):
        params = request.params
        assert (request.verb, params["v"], int(params["count"]) <= 100) == ("POST", "5.199", True)
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return error(5)
        if params.get("owner_id", params.get("domain")) not in ("-1", "town"):
            return error(15)
        window = slice(int(params["offset"]), int(params["offset"]) + int(params["count"]))
        if request.path == "/method/wall.get":
            items = [each | {"comments": {"count": self.total(each["id"])}} for each in self.posts[window]]
            return {"response": {"count": len(self.posts), "items": items}}
        assert (request.path, params["preview_length"], params["sort"]) == ("/method/wall.getComments", "0", "asc")
        if (parent := int(params["post_id"])) in self.closed:
            return error(212)
        threads, shown = dict(self.comments[parent]), int(params["thread_items_count"])
        if "comment_id" in params:
            level = [self.comment(reply, params) for reply in threads[int(params["comment_id"])]]
        else:
            level = [
                self.comment(top, params)
                | {"thread": {"count": len(replies), "items": [self.comment(each, params) for each in replies[:shown]]}}
                for top, replies in threads.items()
            ]
        counts = [self.total(parent), len(level)][:: -1 if self.swapped else 1]
        return {"response": {"count": counts[0], "current_level_count": counts[1], "items": level[window]}}

    def comment(self, number, params):
        if number in self.deleted:
            return {"id": number, "date": NEW_YEAR, "parents_stack": [], "deleted": True}
        place = {"id": number, "from_id": 7, "owner_id": -1, "post_id": int(params["post_id"])}
        likes = {"likes": {"count": 3}} if params.get("need_likes") == "1" else {}
        return place | {"date": NEW_YEAR, "text": f"№{number}"} | likes

    def total(self, parent):
        return sum(1 + len(replies) for _, replies in self.comments.get(parent, ()))

    def ids(self):
        threads = [[top, *replies] for comments in self.comments.values() for top, replies in comments]
        return sorted([each["id"] for each in self.posts] + [number for thread in threads for number in thread])


@pytest.fixture
def vk(server, monkeypatch):
    monkeypatch.setenv("VK_TOKEN", f"{TOKEN}\n")
    server.answer = Vk(250)
    server.ids = lambda: sorted(line["id"] for line in server.lines())
    return server.answer


@pytest.fixture
def talk(vk):
    vk.comments = {
        240: [(1000 + n, []) for n in range(130)] + [(1200, list(range(2000, 2250))), (1201, [3000, 3001])],
        3: [(1500, list(range(4000, 4011)))],
    }
    vk.deleted = {1200}
    return vk


@pytest.mark.parametrize("given", ["-1", "club1", " Public1 ", "https://vk.com/club1?from=search", "m.vk.ru/wall-1/"])
def test_a_community_by_number(given):
    assert wall_of(given) == {"owner_id": -1}


def test_other_names_of_walls():
    assert wall_of("id5") == wall_of("5") == {"owner_id": 5}
    assert wall_of("@Over.hear") == wall_of("https://vk.com/over.hear#top") == {"domain": "over.hear"}
    for given in ("", "vk.com", "два слова", "https://vk.com/wall-1_2", "https://example.org/club1"):
        with pytest.raises(RuaffectError, match="short name"):
            wall_of(given)


def test_a_token_is_never_sent_in_the_clear():
    with pytest.raises(RuaffectError, match="unencrypted"):
        address("http://vk.invalid", "/method", for_secrets=True)  # it only parses


def test_a_wall_is_paged_at_the_allowed_rate_and_reads_as_a_dump(server, vk):
    vk.posts[0] |= {"text": "", "copy_history": [post(999)]}
    assert "250 posts, after 3 calls" in server.collect("vk", "town")
    assert server.gaps() == [0.4, 0.4]
    repost, second, *_ = posts = list(read_posts(["out.jsonl"]))
    assert [each.id for each in posts] == [f"-1_{number}" for number in range(250, 0, -1)]
    assert (repost.text, repost.repost, second.extra["likes"]) == ("Пост 999", True, 249)
    assert "secret" not in Path("out.jsonl").read_text("utf-8")
    assert "after 0 calls" in server.collect("vk", "town")


@pytest.mark.parametrize("swapped", [False, True])
def test_comments_and_threads_come_whole_with_no_call_to_spare(server, talk, swapped):
    talk.swapped = swapped
    server.collect("vk", "-1", "--comments")
    assert server.ids() == talk.ids()
    assert len(server.requests) == 3 + (2 + 3) + (1 + 1)
    posts = {each.id: each for each in read_posts(["out.jsonl"])}
    assert (posts["-1_1200"].text, posts["-1_1200"].extra["post_id"]) == ("", "-1_240")
    assert posts["-1_2249"].extra["reply_to"] == "-1_1200"
    assert [posts[f"-1_{number}"].extra.get("likes") for number in (1000, 2249, 3000)] == [3, 3, 3]


def test_an_old_pinned_post_neither_repeats_nor_ends_the_wall(server, vk):
    vk.posts.insert(0, post(5) | {"is_pinned": 1})
    server.collect("vk", "town", "--since", "30.04.2020")
    assert server.ids() == list(range(120, 251))
    assert len(server.requests) == 2
    Path("out.jsonl").unlink()
    server.collect("vk", "town", "club1")
    assert server.ids() == list(range(1, 251))


def test_a_limit_can_be_raised(server, vk):
    server.collect("vk", "town", "--limit", 100)
    assert (len(server.ids()), len(server.requests)) == (100, 1)
    server.collect("vk", "town", "--limit", 130)
    assert server.ids() == list(range(121, 251))


@pytest.mark.parametrize("seed", range(5))
def test_a_wall_that_changes_between_calls_loses_no_post(server, vk, seed):
    rng, vk.posts = random.Random(seed), [post(number) for number in range(500, 0, -1)]

    def changing(request):
        if len(server.requests) % 2 == 0:
            for _ in range(rng.randrange(30)):
                vk.posts.pop(rng.randrange(len(vk.posts)))
            vk.posts[:0] = [post(1000 * len(server.requests) + n) for n in range(rng.randrange(20))]
        return vk(request)

    server.answer = changing
    server.collect("vk", "town")
    assert len(set(server.ids())) == len(server.ids())
    assert {number for number in vk.ids() if number <= 500} <= set(server.ids())


def test_passing_faults_are_retried_with_longer_and_longer_waits(server, vk):
    server.faults = {1: error(6), 2: error(10), 3: (502, {}, "<html>"), 4: None, 5: (200, {}, "<html>"), 7: error(1)}
    assert TOKEN not in server.collect("vk", "town")
    assert server.gaps() == [1, 2, 4, 8, 16, 0.4, 1, 0.4]
    assert len(server.ids()) == 250


@pytest.mark.parametrize(
    ("answer", "calls", "said"),
    [
        (error(6), 6, "failed 6 times"),
        *[(error(code), 1, "VK_TOKEN") for code in (5, 28)],
        *[(error(code), 1, "wait") for code in (9, 14, 29)],
        *[(error(code), 1, "refused the wall town") for code in (15, 18, 19, 30, 100, 203)],
        (error(4242), 1, "error 4242"),
        ((302, {"Location": "/elsewhere"}, ""), 1, "HTTP 302"),
        ({"response": 1}, 1, "not a listing"),
    ],
)
def test_a_run_that_gets_nothing_says_why_and_leaves_nothing(server, vk, answer, calls, said):
    server.answer = answer
    printed = server.collect("vk", "town", status=1)
    assert said in printed
    assert TOKEN not in printed
    assert len(server.requests) == calls
    assert not list(Path().glob("*out*l")) + list(Path().glob("*.progress"))


def test_closed_walls_and_comments_are_skipped(server, talk):
    talk.closed = {240}
    said = server.collect("vk", "private", "town", "--comments", status=3)
    assert "Skipped the wall private" in said
    assert "refused the comments of 1 posts" in said
    assert len(server.ids()) == 250 + 12


def test_quota_stops_at_any_point_end_in_the_same_file(server, talk):
    server.collect("vk", "town", "--comments", output="whole.jsonl")
    for _ in range(3):
        server.faults = {len(server.requests) + 4: error(29)}
        assert "the same command goes on" in server.collect("vk", "town", "--comments", status=1)
    server.faults, calls = {}, len(server.requests)
    server.collect("vk", "town", "--comments")
    assert len(server.requests) - calls < 10
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
    assert not any(TOKEN in file.read_text("utf-8") for file in Path().iterdir())
    assert not any(TOKEN in request.url for request in server.requests)


def test_a_killed_run_goes_on_and_keeps_others_out_till_then(server, talk):
    reached, killed = threading.Event(), threading.Event()

    def stall(_):
        reached.set()
        killed.wait(60)

    server.faults = {4: stall}
    arguments = ["collect", "vk", "town", "--comments", "-o", "out.jsonl", "--api-url", server.url]
    with subprocess.Popen([sys.executable, "-m", "ruaffect", *arguments]) as process:
        try:
            assert reached.wait(60)
            assert "another run" in server.collect("vk", "town", "--comments", status=1)
        finally:
            process.kill()
            killed.set()
    with Path("out.jsonl").open("a", encoding="utf-8") as file:
        file.write('{"id": 2100, "te')
    server.collect("vk", "town", "--comments")
    assert server.ids() == talk.ids()


def test_lines_lost_from_the_file_are_fetched_again(server, vk):
    server.collect("vk", "town")
    Path("out.jsonl").write_bytes(b"\n".join(Path("out.jsonl").read_bytes().splitlines()[:20]))
    server.collect("vk", "town")
    assert server.ids() == vk.ids()


def test_only_the_same_job_adds_to_a_file(server, vk):
    Path("mine.jsonl").write_text(own := json.dumps(post(1)), encoding="utf-8")
    assert "name another file" in server.collect("vk", "town", status=1, output="mine.jsonl")
    assert Path("mine.jsonl").read_text("utf-8") == own
    assert ".jsonl" in server.collect("vk", "town", status=1, output="out.csv")
    server.collect("vk", "town", "--limit", 1)
    assert "without --comments" in server.collect("vk", "town", "--comments", status=1)
    Path(".out.jsonl.progress").write_text('{"format": 2}', encoding="utf-8")
    assert "upgrade" in server.collect("vk", "town", status=1)
    assert (server.ids(), len(server.requests)) == ([250], 1)


@pytest.mark.parametrize("token", ["", "two\nlines", "токен"])
def test_a_missing_or_malformed_token_is_refused_unquoted(server, vk, monkeypatch, token):
    monkeypatch.setenv("VK_TOKEN", token)
    said = server.collect("vk", "town", status=1)
    assert "VK_TOKEN" in said
    assert not server.requests
    assert not token or token not in said


def test_the_help_tells_of_the_terms_and_the_cap(run):
    said = " ".join(run("ruaffect", "collect", "vk", "--help").stdout.split())
    assert "rule 2.4" in said
    assert "10,000 calls a month" in said
