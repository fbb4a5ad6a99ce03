import json
import shutil

import onnx
import pytest

from ruaffect import Analyzer
from ruaffect.errors import RuaffectError
from ruaffect.export import agreement
from ruaffect.export.job import export

TEXTS = ["Маски не помогают, я их не ношу!", "Сделала прививку и очень рада.", "Завтра будет дождь. " * 200, "🙂"]


@pytest.fixture(scope="module")
def exported(one_pass_archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "моя модель"
    export(one_pass_archive, folder)
    return folder


def numbers(value):
    if isinstance(value, dict):
        return [number for part in value.values() for number in numbers(part)]
    return [value] if isinstance(value, float) else []


def assert_alike(folder, archive):
    for fast, exact in zip(Analyzer.load(folder).map(TEXTS), Analyzer.load(archive).map(TEXTS), strict=True):
        assert numbers(exact)
        assert numbers(fast) == pytest.approx(numbers(exact), abs=0.03)


def test_one_pass_gives_its_archives_records(exported, one_pass_archive):
    assert_alike(exported, one_pass_archive)
    assert Analyzer.load(exported)("Привет")["model"] == "моя модель"


@pytest.mark.parametrize("config", ["sc_qa", "rd_nli", "emotion"])
def test_other_transformers_give_their_archives_records(config, train, tmp_path):
    export(train(config), tmp_path / "model")
    assert_alike(tmp_path / "model", train(config))


def test_the_folder_names_no_path_of_this_machine(exported):
    assert not any(b"site-packages" in file.read_bytes() for file in exported.iterdir())


def test_no_graph_has_a_softmax_whose_sum_depends_on_the_cpu(exported):
    for graph in ("early.onnx", "late.onnx"):
        assert "Softmax" not in {node.op_type for node in onnx.load(exported / graph).graph.node}


def test_a_model_that_int8_changes_too_much_is_refused(one_pass_archive, tmp_path, monkeypatch):
    monkeypatch.setattr(agreement, "MAX_MEAN_GAP", -1)
    with pytest.raises(RuaffectError, match="int8 changes this model too much"):
        export(one_pass_archive, tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_force_leaves_no_graph_of_the_old_model_and_keeps_other_files(exported, joy_archive, tmp_path):
    folder = shutil.copytree(exported, tmp_path / "model")
    (folder / "notes.txt").touch()
    export(joy_archive, folder, force=True)
    assert {file.name for file in folder.iterdir()} == {
        "model.json",
        "tokenizer.json",
        "arrays.npz",
        "early.onnx",
        "notes.txt",
    }
    assert_alike(folder, joy_archive)


def test_a_check_on_long_posts_alone_is_refused(joy_archive, tmp_path):
    (tmp_path / "long.txt").write_text(TEXTS[2], encoding="utf-8")
    with pytest.raises(RuaffectError, match="too long for this model"):
        export(joy_archive, tmp_path / "model", check=[tmp_path / "long.txt"])


def test_an_exported_folder_can_be_the_relevance_model(exported, train):
    archive = train("sc_classical", overrides={"model.trials": 1})
    gated, gate = Analyzer.load(archive, relevance_model=exported)(TEXTS[0]), Analyzer.load(exported)(TEXTS[0])
    assert gated["aspects"]["masks"]["relevance"] == gate["aspects"]["masks"]["relevance"]


def test_a_model_that_the_quick_int8_changes_too_much_gets_the_closer_one(train, tmp_path, monkeypatch):
    verdicts = iter([False, True])
    monkeypatch.setattr(agreement.Agreement, "is_enough", property(lambda _: next(verdicts)))
    export(train("sc_qa"), tmp_path / "model")
    assert b"MatMulNBits" in (tmp_path / "model/classifier.onnx").read_bytes()
    assert_alike(tmp_path / "model", train("sc_qa"))


def test_no_folder_is_overwritten_unasked(exported, one_pass_archive):
    with pytest.raises(RuaffectError, match="--force"):
        export(one_pass_archive, exported)
    with pytest.raises(RuaffectError, match="not an exported model"):
        export(one_pass_archive, exported.parent, force=True)


@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
@pytest.mark.parametrize("name", ["early.onnx", "late.onnx", "arrays.npz", "tokenizer.json"])
def test_a_damaged_file_is_refused(exported, tmp_path, name, damage):
    file = shutil.copytree(exported, tmp_path / "model") / name
    content, middle = file.read_bytes(), file.stat().st_size // 2
    file.unlink()
    if damage != "delete":
        file.write_bytes(content[:middle] + (bytes([content[middle] ^ 1]) + content[middle + 1 :]) * (damage == "flip"))
    with pytest.raises(RuaffectError, match=f"damaged.*{name}"):
        Analyzer.load(file.parent)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "upgrade ruaffect"), ({"kind": "x"}, "damaged"), ({"settings": {}}, "damaged")],
)
def test_a_manifest_that_cannot_be_followed_is_refused(exported, tmp_path, change, message):
    manifest = shutil.copytree(exported, tmp_path / "model") / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    with pytest.raises(RuaffectError, match=message):
        Analyzer.load(manifest.parent)
