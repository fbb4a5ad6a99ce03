"""Collecting walls: each post, then its comments, each with its thread."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from ruaffect.collect.journal import Journal
from ruaffect.collect.service import Json
from ruaffect.collect.vk_api import Refused, VkApi, wall_of
from ruaffect.errors import RuaffectError

logger = logging.getLogger(__name__)

#: Attachments are left out: they hold access keys, and VK's rules bar stores of media.
_KEPT = (
    *("id", "owner_id", "from_id", "date", "text", "post_type", "is_pinned", "marked_as_ads", "is_deleted"),
    *("parents_stack", "reply_to_comment", "deleted"),
)
_COUNTED = ("likes", "reposts", "views", "comments", "thread")
_COMMENTS = {"sort": "asc", "preview_length": 0, "thread_items_count": 10, "need_likes": 1}


class VkCollector:
    """Adds to `output` what it lacks. `limit` counts each wall's posts. `show` is given the state now and then."""

    def __init__(
        self,
        api: VkApi,
        output: Path,
        *,
        comments: bool = False,
        since: str | None = None,
        limit: int | None = None,
        show: Callable[[str], None],
    ) -> None:
        self.skipped_walls = self._closed_posts = self._posts = 0
        self._api, self._comments, self._limit, self._show = api, comments, limit, show
        self._since = datetime.fromisoformat(since).timestamp() if since else None
        #: How many items the file has under each wall, post and comment.
        self._held: Counter[tuple[int, ...]] = Counter()
        job = f"VK posts {'with' if comments else 'without'} --comments, {f'since {since}' if since else 'of any date'}"
        self._journal = Journal(output, job, _key, self._count)

    def __str__(self) -> str:
        closed = f"; VK refused the comments of {self._closed_posts:,} posts" if self._closed_posts else ""
        comments = f" and {len(self._journal) - self._posts:,} comments" if self._comments else ""
        return f"{self._posts:,} posts{comments}, after {self._api.requests:,} calls in this run{closed}"

    def collect(self, given: Sequence[str]) -> None:
        walls = {str(*wall.values()): wall for wall in map(wall_of, given)}
        with closing(self._api), self._journal.opened():
            for name, wall in walls.items():
                try:
                    self._wall(wall, self._journal.cursors.setdefault(name, {}))
                except Refused as refusal:
                    self.skipped_walls += 1
                    if len(walls) == 1:
                        raise RuaffectError(f"VK refused the wall {name} ({refusal}); check its name") from None
                    logger.warning("Skipped the wall %s: %s", name, refusal)
            if self.skipped_walls == len(walls):
                raise RuaffectError("VK refused every wall; check their names, and that VK_TOKEN may read them")

    def _wall(self, wall: Json, cursor: Json) -> None:
        for item in self._listing("wall.get", wall, cursor):
            owner = cursor["owner"] = item.get("owner_id") or cursor.get("owner") or wall.get("owner_id", 0)
            post = _slim(item) | {"owner_id": owner}
            if self._since and post.get("date", self._since) < self._since:
                if post.get("is_pinned"):  # it leads the wall, however old
                    continue
                cursor["done"] = True
                return
            is_new = not self._journal.has(post)
            if is_new and self._is_full(owner):
                return
            self._journal.add(post)
            if self._comments and "id" in post:
                try:
                    self._replies((owner, post["id"]), post.get("comments", {}).get("count"))
                except Refused:
                    self._closed_posts += 1
            if is_new and self._is_full(owner):
                return

    def _replies(self, place: tuple[int, ...], expected: int | None) -> None:
        """The comments under a post, or the thread under a comment, unless the file has as many as VK counts."""
        name, cursors = "_".join(map(str, place)), self._journal.cursors
        if name not in cursors and expected is not None and self._held[place] >= expected:
            return
        params = dict(zip(("owner_id", "post_id", "comment_id"), place, strict=False)) | _COMMENTS
        try:
            for comment in self._listing("wall.getComments", params, cursors.setdefault(name, {})):
                self._comment(comment, place)
        except Refused:
            del cursors[name]
            raise
        del cursors[name]

    def _comment(self, item: Json, place: tuple[int, ...]) -> None:
        owner, post, *parents = place
        # A deleted comment does not say where it stands, and may still have replies.
        self._journal.add(_slim(item) | {"owner_id": owner, "post_id": post, "parents_stack": parents})
        thread = item.get("thread") or {}
        if not parents and "id" in item:
            for reply in (shown := thread.get("items", [])):
                self._comment(reply, (*place, item["id"]))
            if thread.get("count", 0) > len(shown):
                try:
                    self._replies((*place, item["id"]), thread["count"])
                except Refused as refusal:
                    logger.warning("Skipped the thread of %s_%s: %s", owner, item["id"], refusal)

    def _listing(self, method: str, params: Json, cursor: Json) -> Iterator[Json]:
        def before_call() -> None:
            self._journal.save()
            self._show(str(self))

        return self._api.listing(method, params, cursor, before_call)

    def _is_full(self, owner: int) -> bool:
        return self._limit is not None and self._held[owner,] >= self._limit

    def _count(self, item: Json) -> None:
        if "post_id" not in item:
            self._posts += 1
            self._held[item["owner_id"],] += 1
        elif not item.get("deleted"):  # VK may not count it, and too high a count here would end a post early
            post = item["owner_id"], item["post_id"]
            self._held.update({post, (*post, *item["parents_stack"])})


def _key(item: Json) -> Hashable:
    return item["owner_id"], item.get("post_id"), item.get("id") or (item.get("date"), item["text"])


def _slim(item: Json) -> Json:
    kept = {name: item[name] for name in _KEPT if item.get(name) is not None}
    kept |= {name: {"count": item[name].get("count")} for name in _COUNTED if isinstance(item.get(name), dict)}
    if item.get("copy_history"):
        kept["copy_history"] = list(map(_slim, item["copy_history"]))
    return kept | {"text": item.get("text") or ""}
