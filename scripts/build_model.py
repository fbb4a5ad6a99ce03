"""Rebuild the shipped model: lay out its data, prune the encoder, train, export, measure, and write its card.

An unfinished training goes on from its checkpoint, and a finished one is reused. Delete runs/ to start afresh.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

from jinja2 import Template
from shipped_model.figures import figures
from shipped_model.pruning import write_pruned
from shipped_model.tables import write_tables

from ruaffect.corpora.labelled import read_labelled
from ruaffect.export.job import export, write_manifest
from ruaffect.framework.components import register
from ruaffect.inference.exported import MANIFEST, SHIPPED

ROOT = Path(__file__).parents[1]
TABLES, PRUNED, RUN = ROOT / "runs/shipped_data", ROOT / "runs/shipped_encoder", ROOT / "runs/one_pass_small"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
#: Half of its neurons. With a third, the loss on dev rose by 7%.
WIDTH = 768
PRUNING_TEXTS = 3000
#: Records carry it, so it changes whenever the released weights do.
NAME = "shipped-2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data", help="see docs/model.md")
    data = parser.parse_args().data
    if not TABLES.exists():
        # Written aside, so that an interruption cannot leave half of it to train on.
        write_tables(data, partial := TABLES.with_suffix(".partial"))
        partial.rename(TABLES)
    tables = {folder.name: read_labelled(folder / "train.csv").rows for folder in sorted(TABLES.iterdir())}
    if not PRUNED.exists():
        texts = random.Random(0).sample([row.text for rows in tables.values() for row in rows], PRUNING_TEXTS)
        write_pruned(ENCODER, texts, partial := PRUNED.with_suffix(".partial"), width=WIDTH)
        partial.rename(PRUNED)
    if not (archive := RUN / "model.tar.gz").exists():
        train = [Path(sys.executable).with_name("allennlp"), "train", ROOT / "training_config/one_pass_small.jsonnet"]
        flags = ["--data", TABLES, "--encoder", PRUNED, "-s", RUN, *["--recover"] * RUN.exists()]
        subprocess.run([*train, *flags], check=True)

    register()
    agreement = export(archive, SHIPPED, name=NAME, check=[TABLES / "model_labelled/dev.csv"], force=True)
    measured = [figure._replace(value=round(figure.value, 3))._asdict() for figure in figures(SHIPPED, data)]
    manifest = json.loads((SHIPPED / MANIFEST).read_bytes()) | {"figures": measured}
    write_manifest(SHIPPED, manifest)

    template = Template((ROOT / "scripts/shipped_model/card.md").read_text(encoding="utf-8"), trim_blocks=True)
    card = template.render(**manifest, rows={name: len(rows) for name, rows in tables.items()}, int8=agreement)
    (SHIPPED / "MODEL_CARD.md").write_text(card + "\n", encoding="utf-8")
    print(card)


if __name__ == "__main__":
    main()
