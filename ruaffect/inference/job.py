"""The whole job behind `ruaffect analyze` and `allennlp predict`: dumps in, a file or standard output out."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from pathlib import Path

from ruaffect.errors import RuaffectError
from ruaffect.inference.lineup import Lineup, line_up, load_panel, model_files
from ruaffect.inference.loading import SHIPPED_NAME, load_scorer
from ruaffect.inference.pipeline import Workers, judge_posts, local_workers
from ruaffect.inference.progress import Progress
from ruaffect.inference.scorer import Scorer
from ruaffect.inference.summary import Summary
from ruaffect.posts.dumps import dump_files, read_posts
from ruaffect.posts.files import refuse_to_overwrite
from ruaffect.posts.post import Post
from ruaffect.posts.record import Record
from ruaffect.posts.results import check_output, dump_line
from ruaffect.posts.streams import STDIN


def analyze(
    dumps: Sequence[str | Path],
    output: Path | None,
    *,
    models: Sequence[str | Path] = (SHIPPED_NAME,),
    relevance_model: str | Path | None = None,
    only: str | Collection[str] | None = None,
    text_column: str | None = None,
    encoding: str = "utf-8",
    resume: bool = False,
    cluster: str | None = None,
    threads: int | None = None,
    batch_size: int | None = None,
    quiet: bool = False,
    load: Callable[..., Scorer] = load_scorer,
    load_settings: str = "",
    read: Callable[..., Iterable[Post]] = read_posts,
) -> Summary:
    """Write a record for each post.

    `load` and `read` let AllenNLP put in its own predictor and reader. `load_settings` describes whatever `load`
    changes in the model, so that a run does not resume under other settings.
    """
    output = None if output == STDIN else output
    if resume and not output:
        raise RuaffectError("--resume needs an output file: name the same one as in the broken run")
    files = dump_files(dumps)
    lineup = line_up(models, only=only, relevance_model=relevance_model)
    refuse_to_overwrite(output, [*files, *model_files(lineup)])
    if output:
        check_output(output)
    progress = Progress(quiet=quiet)
    posts = started(read(files, text_column=text_column, encoding=encoding, on_progress=progress.note_share))

    @contextmanager
    def records_after(done: int) -> Iterator[Iterator[Record]]:
        with _workers(lineup, load, cluster, threads, batch_size) as workers:
            # A bar would tangle with records on the same screen.
            bar = bool(output) or not sys.stdout.isatty()
            with progress.watching(judge_posts(islice(posts, done, None), workers), bar=bar) as records:
                yield records

    if output:
        from ruaffect.inference.spool import Spool, digest

        fingerprint = {
            "input": digest(files),
            "model": digest(model_files(lineup)),
            "model's configuration": load_settings,
            "choice of parts": repr([member.choices for member in lineup]),
            "text column or encoding": repr([text_column, encoding]),
        }
        Spool(output, fingerprint).write(records_after, progress, resume=resume)
    else:
        with records_after(0) as records:
            write_to_stdout(records)
    progress.finish(output)
    return progress.summary


def started(posts: Iterable[Post]) -> Iterator[Post]:
    """Read the first post now, so that a wrong input is refused before a model is loaded."""
    rest = iter(posts)
    return chain(list(islice(rest, 1)), rest)


def write_to_stdout(records: Iterable[Record]) -> None:
    if sys.__stdout__ is None:
        raise RuaffectError("standard output is closed: name a file for the results")
    stdout = sys.stdout.buffer
    stdout.writelines(map(dump_line, records))
    stdout.flush()


def _workers(
    lineup: Lineup, load: Callable[..., Scorer], cluster: str | None, threads: int | None, batch_size: int | None
) -> AbstractContextManager[Workers]:
    if not cluster:
        return local_workers(load_panel(lineup, load), threads=threads, batch_size=batch_size)
    from ruaffect.inference.cluster import cluster_workers

    return cluster_workers(cluster, lineup, load_panel(lineup, load).name, batch_size=batch_size)
