import csv
import json

import numpy as np
import pytest
import torch

from ruaffect import Analyzer
from ruaffect.corpora import embedded
from ruaffect.dataset_readers.one_pass import UNKNOWN, OnePassReader
from ruaffect.errors import RuaffectError
from ruaffect.inference.cascade import scores_from
from ruaffect.inference.scorer import ModelInfo
from ruaffect.labels import EMOTIONS
from ruaffect.training import one_pass_fitting as fitting

ASPECTS = ["masks", "quarantine", "vaccines", "government"]
QUICK = {"trainer.num_epochs": 1, "data_loader.batch_sampler.min_batches": 1, "model.ngram_buckets": 4096}


def sample_rows():
    with embedded.SAMPLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(path, rows, columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.fixture(scope="module")
def data_sets(tmp_path_factory):
    """Three sets that label different parts: two aspects, emotions with neutral, and emotions by hashtag."""
    folder, rows = tmp_path_factory.mktemp("sets"), sample_rows()
    write(folder / "a/train.csv", rows[:60], ["text", "vaccines", "masks"])
    write(folder / "b/train.csv", rows[60:120], ["text", "emotion"])
    tagged = [row | {"text": row["text"] + " #стыд"} for row in rows[120:200] if row["emotion"] != "neutral"]
    write(folder / "c/train.csv", tagged, ["text", "emotion"])
    return folder


def test_one_archive_gives_the_whole_record(one_pass_archive):
    record = Analyzer.load(one_pass_archive)("Маски носить надо, в маске спокойнее.")
    assert list(record["aspects"]) == ASPECTS
    assert record["aspects"]["masks"]["relevant"]
    assert sum(record["aspects"]["masks"]["probs"].values()) == pytest.approx(1, abs=1e-3)
    assert not record["aspects"]["vaccines"]["relevant"]
    assert tuple(record["emotion"]["probs"]) == EMOTIONS
    assert 0 < record["neutrality"] < 1


def test_a_batch_gives_what_single_texts_give(one_pass_archive):
    analyzer, texts = Analyzer.load(one_pass_archive), [row["text"] for row in sample_rows()[:30]]
    for text, together in zip(texts, analyzer.map(texts), strict=True):
        alone = analyzer(text)
        assert together["emotion"]["probs"] == pytest.approx(alone["emotion"]["probs"], abs=1e-3)
        for aspect, verdict in alone["aspects"].items():
            assert together["aspects"][aspect]["relevance"] == pytest.approx(verdict["relevance"], abs=1e-3)


def test_evaluate_scores_every_labelled_part(one_pass_archive, allennlp, tmp_path):
    allennlp("evaluate", one_pass_archive, embedded.SAMPLE, "--output-file", tmp_path / "metrics.json")
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["masks.relevance_f1"] > 0.8
    assert metrics["neutrality_auc"] > 0.7
    assert {"stance_f1", "emotion_f1", "strongest_emotion_f1"} <= metrics.keys()


def test_a_table_of_own_aspects_gives_a_model_of_those_alone(train, tmp_path):
    rows = [{"text": row["text"], "цена": row["masks"]} for row in sample_rows()[:120]]
    archive = train("one_pass", data=write(tmp_path / "t.csv", rows, ["text", "цена"]), overrides=QUICK)
    record = Analyzer.load(archive)("Маски носить надо.")
    assert list(record["aspects"]) == ["цена"]
    assert "emotion" not in record
    assert "neutrality" not in record


def test_a_table_of_other_aspects_is_refused(one_pass_archive, allennlp, tmp_path):
    other = write(tmp_path / "t.csv", [{"text": "Налоги растут", "taxes": "negative"}], ["text", "taxes"])
    with pytest.raises(RuaffectError, match=r"nothing that the model judges \(masks, .*emotion, neutrality\)"):
        allennlp("evaluate", one_pass_archive, other)


def test_a_table_of_one_emotion_gives_no_other_and_no_aspects(joy_archive):
    record = Analyzer.load(joy_archive)("Ура, я очень рада!")
    assert "aspects" not in record
    assert [emotion for emotion, probability in record["emotion"]["probs"].items() if probability] == ["joy"]


def test_several_sets_fill_one_model(train, data_sets):
    record = Analyzer.load(train("one_pass", data=data_sets, overrides=QUICK))("Маски носить надо.")
    assert list(record["aspects"]) == ["vaccines", "masks"]
    assert {"emotion", "neutrality"} <= record.keys()


def test_posts_picked_by_hashtag_say_only_which_emotion_is_strongest(tiny_encoder, data_sets):
    instances = list(OnePassReader(str(tiny_encoder)).read({"data": str(data_sets), "part": "dev"}))
    assert not any("#стыд" in instance["text"].metadata for instance in instances)
    last = instances[-1]["targets"].as_tensor({})
    assert last["strongest"] != UNKNOWN
    assert (last["feelings"] == UNKNOWN).all()


def test_calibration_finds_which_model_to_trust():
    torch.manual_seed(0)
    truth = 3 * torch.randn(2000, 9)
    feelings = torch.bernoulli(truth.sigmoid())
    none = torch.zeros(2000, 0)
    targets = {"relevant": none, "stance": none.long(), "feelings": feelings, "strongest": torch.full((2000,), UNKNOWN)}
    encoder_weight, ngram_weight, bias = fitting.calibrate(2 * truth + 1, torch.randn(2000, 9), targets)
    assert encoder_weight.tolist() == pytest.approx([0.5] * 9, abs=0.05)
    assert ngram_weight.max() < 0.25
    assert bias.tolist() == pytest.approx([-0.5] * 9, abs=0.2)


def test_calibration_gives_each_stance_its_frequency():
    stance = torch.tensor([0, 1, 1, 2] * 500).unsqueeze(1)
    unknown = {"feelings": torch.full((2000, 9), float(UNKNOWN)), "strongest": torch.full((2000,), UNKNOWN)}
    silent = torch.zeros(2000, 13)
    *_, bias = fitting.calibrate(silent, silent, {"relevant": torch.ones(2000, 1), "stance": stance, **unknown})
    assert bias[1:4].softmax(0).tolist() == pytest.approx([0.25, 0.5, 0.25], abs=0.01)


def test_a_likely_emotion_lowers_neutrality():
    # Both have even odds by the neutrality logit. The first has even odds of joy too, and the second 16 to 1.
    logits = np.full((2, 9), -30, dtype=np.float32)
    logits[:, EMOTIONS.index("joy")], logits[:, -1] = [0, np.log(16)], 0
    scores = scores_from(logits, ModelInfo(name="test"))
    assert [each.neutrality for each in scores] == pytest.approx([0.5, 0.2])


def test_the_aspects_file_has_the_encoding_of_the_table(tiny_encoder, tmp_path):
    table, aspects = tmp_path / "t.csv", tmp_path / "aspects.csv"
    table.write_text("text,pets\n" + "".join(f"Кот {word},other\n" for word in EMOTIONS), encoding="cp1251")
    aspects.write_text("name,phrase,keywords\npets,питомцы,собака\n", encoding="cp1251")
    reader = OnePassReader(str(tiny_encoder), aspects_file=str(aspects), encoding="cp1251")
    assert len(list(reader.read({"data": str(table), "part": "train"}))) > 1000


def test_a_table_with_nothing_relevant_is_refused(tiny_encoder, tmp_path):
    rows = [{"text": row["text"], "masks": "irrelevant"} for row in sample_rows()[:40]]
    source = {"data": str(write(tmp_path / "t.csv", rows, ["text", "masks"])), "part": "train"}
    with pytest.raises(RuaffectError, match="no training row is relevant to masks"):
        list(OnePassReader(str(tiny_encoder)).read(source))
