"""The second paper's filter: the most neutral posts of a dump, each text once."""

import random
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path

import orjson

from ruaffect.corpora.cells import refuse_to_lose_labels
from ruaffect.errors import RuaffectError
from ruaffect.inference.job import started, write_to_stdout
from ruaffect.inference.lineup import line_up, load_panel, model_files
from ruaffect.inference.loading import SHIPPED_NAME
from ruaffect.inference.pipeline import judge_posts, local_workers
from ruaffect.inference.progress import Progress
from ruaffect.inference.summary import Summary
from ruaffect.labels import EMOTIONS, NEUTRAL
from ruaffect.posts.dumps import dump_files, read_posts
from ruaffect.posts.files import refuse_to_overwrite
from ruaffect.posts.post import Post
from ruaffect.posts.record import Record
from ruaffect.posts.results import check_output, dump_line, write_results
from ruaffect.posts.sheets import write_table
from ruaffect.posts.streams import STDIN
from ruaffect.text.cleaning import STAND_INS, clean
from ruaffect.text.lemmas import wording, words

#: Without a threshold, as many as the paper found among its 70,000 posts.
DEFAULT_TOP = 500


def mine(
    dumps: Sequence[str | Path],
    output: Path | None,
    *,
    model: str | Path = SHIPPED_NAME,
    top: int | None = None,
    threshold: float | None = None,
    min_words: int = 1,
    review: int = 0,
    seed: int = 0,
    text_column: str | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    quiet: bool = False,
) -> Summary:
    """Write the records of the most neutral posts first. Equal scores keep the order of the dump."""
    output = None if output == STDIN else output
    files = dump_files(dumps)
    lineup = line_up([model], only="neutrality")
    refuse_to_overwrite(output, [*files, *model_files(lineup)])
    if output:
        check_output(output)
    sheet = _review_sheet(output) if review else None
    progress = Progress(quiet=quiet)
    posts = started(read_posts(files, text_column=text_column, encoding=encoding, on_progress=progress.note_share))

    with tempfile.TemporaryDirectory() as folder, closing(_Ranking(Path(folder, "ranking"))) as ranking:
        with (
            local_workers(load_panel(lineup), threads=threads) as workers,
            progress.watching(judge_posts(ranking.candidates(posts, min_words), workers)) as records,
        ):
            ranking.add(record for record in records if record.get("neutrality", -1) >= (threshold or 0))
        kept = min(ranking.size, top or (DEFAULT_TOP if threshold is None else ranking.size))
        if output:
            with Path(folder, "records").open("wb") as file:
                file.writelines(map(dump_line, ranking.best(kept)))
            write_results(Path(folder, "records"), output)
        else:
            write_to_stdout(ranking.best(kept))
        progress.tell(f"Left out {ranking.repeats:,} repeated and {ranking.too_short:,} too short posts.")
        progress.tell(ranking.describe(kept))
        if sheet:
            _write_review(sheet, ranking.best(kept), random.Random(seed).sample(range(kept), min(review, kept)))
    progress.finish(output, sheet)
    return progress.summary


class _Ranking:
    """The texts seen and the records that may be kept. They lie on disk, so that memory stays flat."""

    def __init__(self, path: Path) -> None:
        self.size = self.repeats = self.too_short = 0
        self._database = sqlite3.connect(path)
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE seen (digest BLOB PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE records (neutrality REAL, line BLOB);
            CREATE INDEX ranks ON records (neutrality DESC);
        """)

    def close(self) -> None:
        self._database.close()

    def candidates(self, posts: Iterable[Post], min_words: int) -> Iterator[Post]:
        """The posts that are worth judging, and those that are errors."""
        for post in posts:
            if post.error:
                yield post
                continue
            text = clean(post.text)
            digest = blake2b(wording(text).encode(), digest_size=16).digest()
            if len(words(STAND_INS.sub(" ", text))) < min_words:
                self.too_short += 1
            elif self._run("INSERT OR IGNORE INTO seen VALUES (?)", digest).rowcount:
                yield post
            else:
                self.repeats += 1

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self._run("INSERT INTO records VALUES (?, ?)", record["neutrality"], dump_line(record))
            self.size += 1

    def best(self, count: int) -> Iterator[Record]:
        rows = self._run("SELECT line FROM records ORDER BY neutrality DESC, rowid LIMIT ?", count)
        return (orjson.loads(line) for (line,) in rows)

    def describe(self, count: int) -> str:
        """The lowest score shows at once when a dump has fewer neutral posts than were asked for."""
        if not count:
            return "Kept none."
        last = self._run("SELECT neutrality FROM records ORDER BY neutrality DESC LIMIT 1 OFFSET ?", count - 1)
        return f"Kept {count:,}, with a neutrality of {last.fetchone()[0]} or more."

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        try:
            return self._database.execute(statement, values)
        except sqlite3.OperationalError as error:
            raise RuaffectError(f"cannot rank the posts ({error}): make room in {tempfile.gettempdir()}") from error


def _review_sheet(output: Path | None) -> Path:
    if not output:
        raise RuaffectError("--review writes its sheet beside the output: name an output file with -o")
    sheet = output.with_name(f"{output.stem}.review.xlsx")
    refuse_to_lose_labels(sheet, "move or delete it")
    return sheet


def _write_review(sheet: Path, records: Iterable[Record], ranks: Sequence[int]) -> None:
    """In random order and without the scores, which would sway the reviewer."""
    wanted = set(ranks)
    drawn = {rank: record for rank, record in enumerate(records) if rank in wanted}
    rows = ([drawn[rank]["id"], drawn[rank]["source"], drawn[rank]["text"], None] for rank in ranks)
    write_table(sheet, ["id", "source", "text", "emotion"], rows, choices={"emotion": [NEUTRAL, *EMOTIONS]})
