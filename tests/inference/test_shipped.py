import csv
import json
import platform
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pytest

from ruaffect import Analyzer
from ruaffect.corpora import embedded
from ruaffect.inference.exported import SHIPPED

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer.load()


def label(record, column):
    if column == "emotion":
        return record["emotion"]["label"]
    return record["aspects"][column]["sentiment"] or "irrelevant"


def test_the_folder_is_under_40_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) <= 40_000_000


def test_the_plain_cases_score_as_the_card_says(analyzer):
    passed = defaultdict(list)
    with (ROOT / "data/behaviour.csv").open(encoding="utf-8", newline="") as file:
        for case in csv.DictReader(file):
            kind, record = case.pop("kind"), analyzer(case.pop("text"))
            passed[kind].append(all(label(record, column) == wanted for column, wanted in case.items() if wanted))
    card = {
        figure["measure"]: figure["value"] for figure in json.loads((SHIPPED / "model.json").read_bytes())["figures"]
    }
    for kind, results in passed.items():
        # Another kind of CPU may tip one close case.
        assert fmean(results) == pytest.approx(card[f"share right: {kind.replace('_', ' ')}"], abs=0.04)


def test_a_stance_at_the_end_of_a_long_post_is_found(analyzer):
    filler = "".join(f"В {day}-й день мы снова гуляли по парку и кормили уток. " for day in range(300))
    verdict = analyzer(filler + "Маски не помогают, я их носить не буду.")["aspects"]["masks"]
    assert len(filler) > 16_000
    assert verdict["sentiment"] == "negative"
    assert verdict["evidence"].endswith("носить не буду.")


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"), reason="needs QEMU to stand for an older CPU"
)
def test_a_cpu_without_vnni_or_avx512_gives_the_same_records(analyzer):
    with embedded.SAMPLE.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)][:20]
    posts = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    command = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-m", "ruaffect", "analyze", "-"]
    output = subprocess.run(command, input=posts.encode(), capture_output=True, check=True).stdout
    for there, here in zip(map(json.loads, output.splitlines()), analyzer.map(texts), strict=True):
        assert there["emotion"]["probs"] == pytest.approx(here["emotion"]["probs"], abs=2e-4)
        for aspect, verdict in here["aspects"].items():
            assert there["aspects"][aspect]["probs"] == pytest.approx(verdict["probs"], abs=2e-4)


def test_the_runtime_stores_no_device_id_and_no_usage_data(tmp_path):
    program = "from ruaffect import Analyzer; Analyzer.load()('Привет')"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


def test_a_model_of_format_1_opens_and_judges_as_ever():
    expected = json.loads((ROOT / "fixtures/models/format_1.json").read_bytes())
    record = Analyzer.load(ROOT / "fixtures/models/format_1")(expected["text"])
    assert record["aspects"]["masks"]["probs"] == pytest.approx(expected["aspects"]["masks"]["probs"], abs=0.005)
    assert record["emotion"]["probs"] == pytest.approx(expected["emotion"]["probs"], abs=0.005)
