from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruaffect.corpora.embedded import SAMPLE
from ruaffect.corpora.labelled import LabelledRow, read_labelled
from ruaffect.corpora.splits import load_splits, split_rows
from ruaffect.errors import RuaffectError


def classes(rows):
    return Counter(label for row in rows for label in (*row.aspects.items(), row.emotion))


def test_one_file_is_split_70_30_in_every_class():
    splits, whole = load_splits(SAMPLE), read_labelled(SAMPLE).rows
    assert len(splits.train.rows) + len(splits.dev.rows) + len(splits.test.rows) == len(whole)
    assert len(splits.dev.rows) == pytest.approx(0.07 * len(whole), abs=5)
    held = classes(splits.test.rows)
    assert all(held[label] / count == pytest.approx(0.3, abs=0.05) for label, count in classes(whole).items())


def test_the_split_depends_only_on_the_seed():
    assert load_splits(SAMPLE) == load_splits(SAMPLE) != load_splits(SAMPLE, seed=1)


def test_a_saved_split_loads_as_the_same_parts(tmp_path):
    splits = load_splits(SAMPLE)
    splits.save(tmp_path)
    again = load_splits(tmp_path)
    assert (again.train.rows, again.dev.rows, again.test.rows) == (splits.train.rows, splits.dev.rows, splits.test.rows)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.sampled_from(["Ёж {}!", "@user, еж {}"]), st.none() | st.integers(1, 12)),
        max_size=40,
    )
)
def test_no_text_or_post_falls_on_both_sides(drawn):
    rows = [
        LabelledRow(form.format(text), {"masks": "other"}, id=str(text), post_id=post and str(post))
        for text, form, post in drawn
    ]
    kept, held = split_rows(rows, 0.3)
    assert len(kept) + len(held) == len(rows)
    assert kept or not rows
    assert not {row.id for row in kept} & {row.id for row in held}
    assert not {row.post_id for row in kept} & {row.post_id for row in held} - {None}


def test_a_class_with_one_row_is_trained_on():
    rare = LabelledRow("редкий", {"masks": "positive"})
    rows = [rare, *(LabelledRow(f"текст {number}", {"masks": "other"}) for number in range(20))]
    assert all(rare in split_rows(rows, 0.3, seed=seed)[0] for seed in range(20))


def test_a_folder_without_dev_lends_a_slice_of_train(write, tmp_path):
    write("Train.CSV", "text,masks", *(f"текст {number},other" for number in range(20)))
    write("test.tsv", "text\tmasks", "проверка\tother")
    splits = load_splits(tmp_path)
    assert [len(part.rows) for part in (splits.train, splits.dev, splits.test)] == [18, 2, 1]


@pytest.mark.parametrize(
    ("files", "message"),
    [(["test.csv"], "no train"), (["train.csv", "train.tsv"], "several train files"), (["train.csv"], "too few")],
)
def test_a_folder_that_cannot_be_split_says_why(write, tmp_path, files, message):
    for name in files:
        write(name, "text,masks", "один,other")
    with pytest.raises(RuaffectError, match=message):
        load_splits(tmp_path)


@pytest.mark.parametrize("part", ["dev", "test"])
def test_a_part_of_other_aspects_is_refused_before_training(tmp_path, part):
    (tmp_path / "train.csv").write_text("text,masks\nРаз,other\nДва,negative\n", encoding="utf-8")
    (tmp_path / f"{part}.csv").write_text("text,маски\nТри,other\n", encoding="utf-8")
    with pytest.raises(RuaffectError, match=f"{part}.csv has labels for маски, but train.csv for masks"):
        load_splits(tmp_path)
