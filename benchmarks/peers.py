"""`ruaffect analyze` beside its peers, in one run, from each command's start to its written file.

    python benchmarks/peers.py DUMP.jsonl... [--paper-posts 120]

The peers have random weights, which take as long as trained ones. They use the shipped model's tokenizer, whose
Russian pieces are XLM-R's. Each runs at the batch size that is quickest on a trial of the dump's posts. Two further
peers are tiny2 made quicker: with the posts sorted by length, and in int8 on ONNX Runtime. The paper's pipeline is so
slow that it runs on a random share of the posts:
its time for all of them is its start-up plus its time a post.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ruaffect.inference.exported import SHIPPED, TOKENIZER

SHAPES = {
    "tiny2": {"hidden_size": 312, "num_hidden_layers": 3, "intermediate_size": 600, "vocab_size": 83_828},
    "paper": {"vocab_size": 119_547},
}
#: Relevance for each of four aspects, then on average one stance.
PAPER_PROMPTS = ("маски", "карантин", "вакцины", "правительство", "отношение к маскам")
BATCH_SIZES = (1, 4, 16, 64)
#: Each peer's posts in the trial of batch sizes.
TRIAL_POSTS = {"tiny2": 512, "tiny2_sorted": 1024, "tiny2_int8": 0, "paper": 16}


def build_peers(folder: Path) -> None:
    import torch
    from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

    from ruaffect.export.graphs import Graph

    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(SHIPPED / TOKENIZER), pad_token="<pad>", model_max_length=512
    )
    for name, shape in SHAPES.items():
        model = BertForSequenceClassification(BertConfig(num_labels=6, return_dict=name == "paper", **shape)).eval()
        if name == "tiny2":
            example = {"input_ids": torch.arange(8).unsqueeze(0)}
            model.set_attn_implementation("eager")
            (folder / "tiny2.onnx").write_bytes(Graph(model, "forward", example).int8())
            model.config.return_dict = True
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def load_peer(name: str, folder: Path) -> Callable[[list[str], int], list[Any]]:
    if name == "tiny2_int8":
        return _load_int8(folder)
    from transformers import pipeline

    classify = pipeline("text-classification", str(folder / name.removesuffix("_sorted")), device="cpu", top_k=None)

    def run(texts: list[str], batch_size: int) -> list[Any]:
        texts = sorted(texts, key=len) if name.endswith("_sorted") else texts
        pairs = [{"text": text, "text_pair": prompt} for text in texts for prompt in PAPER_PROMPTS]
        return classify(pairs if name == "paper" else texts, batch_size=batch_size, truncation=True)

    return run


def _load_int8(folder: Path) -> Callable[[list[str], int], list[Any]]:
    """Run as our own graphs are: a text a call, and a thread a core."""
    from concurrent.futures import ThreadPoolExecutor

    from tokenizers import Tokenizer

    from ruaffect.inference.exported import open_graph

    tokenizer, session = Tokenizer.from_file(str(SHIPPED / TOKENIZER)), open_graph((folder / "tiny2.onnx").read_bytes())

    def classify(ids: list[int]) -> Any:
        return session.run(None, {"input_ids": [ids[:512]]})[0].tolist()

    def run(texts: list[str], batch_size: int) -> list[Any]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(classify, (encoding.ids for encoding in tokenizer.encode_batch_fast(texts))))

    return run


def as_peer(name: str, folder: str, dump: str, batch_size: str) -> None:
    """A peer's whole command, which prints the seconds of its model's work. `best` tries the batch sizes instead."""
    run, texts = load_peer(name, Path(folder)), _texts(Path(dump))
    if batch_size == "best":
        trial = random.Random(1).sample(texts, min(len(texts), TRIAL_POSTS[name]))
        run(trial[:8], 8)
        print(min(BATCH_SIZES, key=lambda size: _seconds(lambda: run(trial, size))))
        return
    start = time.perf_counter()
    results = run(texts, int(batch_size))
    print(time.perf_counter() - start)
    Path(folder, "peer.jsonl").write_text("".join(json.dumps(result) + "\n" for result in results), encoding="utf-8")


def peer_seconds(name: str, folder: Path, dump: Path, most_posts: int | None) -> tuple[float, int]:
    """The seconds that a peer takes for the dump, and its batch size."""
    command = [sys.executable, __file__, "--as-peer", name, str(folder)]
    batch_size = int(subprocess.check_output([*command, dump, "best"])) if TRIAL_POSTS[name] else 1
    texts = _texts(dump)
    share = random.Random(0).sample(texts, min(len(texts), most_posts or len(texts)))
    (folder / "share.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in share), encoding="utf-8")
    start = time.perf_counter()
    working = float(subprocess.check_output([*command, folder / "share.jsonl", str(batch_size)]))
    return time.perf_counter() - start + working * (len(texts) / len(share) - 1), batch_size


def _texts(dump: Path) -> list[str]:
    with dump.open(encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dumps", type=Path, nargs="+", help="JSON Lines with a `text` key")
    parser.add_argument("--paper-posts", type=int, default=120)
    args = parser.parse_args()
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    print("| posts | pipeline | batch | posts/s | ruaffect is |\n| --- | --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([sys.executable, __file__, "--build", scratch], check=True)
        for dump in args.dumps:
            posts = len(_texts(dump))
            command = [sys.executable, "-m", "ruaffect", "analyze", dump, "-o", folder / "ours.jsonl", "--quiet"]
            ours = _seconds(lambda: subprocess.run(command, check=True))  # noqa: B023
            print(f"| {dump.name}, {posts:,} | ruaffect | 1 | {posts / ours:,.0f} | |", flush=True)
            for name in TRIAL_POSTS:
                most_posts = args.paper_posts if name == "paper" else None
                seconds, batch_size = peer_seconds(name, folder, dump, most_posts)
                print(f"| | {name} | {batch_size} | {posts / seconds:,.1f} | {seconds / ours:,.2f}x |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--as-peer"]:
        as_peer(*sys.argv[2:])
    elif sys.argv[1:2] == ["--build"]:
        build_peers(Path(sys.argv[2]))
    else:
        main()
