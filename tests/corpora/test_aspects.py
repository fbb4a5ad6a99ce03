from pathlib import Path

import pytest

from ruaffect.corpora.aspects import Aspect, check_names, describe_aspects, load_aspects
from ruaffect.corpora.embedded import ASPECTS, SAMPLE, off_topic_rows
from ruaffect.corpora.labelled import LabelledRow, LabelledTable, read_labelled
from ruaffect.errors import RuaffectError


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Без МАСОК не пускают", {"masks"}),
        ("#маски_долой и ковид-вакцину тоже", {"masks", "vaccines"}),
        ("Губернатор продлил нерабочие дни", {"government", "quarantine"}),
        ("Нерабочий утюг весь день", set()),
        ("Илон Маск на маскараде", set()),
    ],
)
def test_the_papers_aspects_are_found_in_any_inflection(text, found):
    assert {name for name, aspect in load_aspects().items() if aspect.mentioned_in(text)} == found


def test_an_aspects_file_as_people_type_it(write):
    path = write("aspects.csv", "Аспект;Фраза;Ключевые слова", 'Roads ;дороги;"Шоссе; ямы,\nасфальт*"', "Цены;;")
    aspects = load_aspects(path)
    assert list(aspects.values()) == [Aspect("roads", "дороги", ("шоссе", "ямы", "асфальт*")), Aspect("цены", "цены")]
    assert aspects["roads"].mentioned_in("провалился в яму")
    assert aspects["цены"].mentioned_in("о ценах")


def test_a_phrase_comes_from_the_file_then_the_paper_then_the_name(write):
    path = write("aspects.csv", "name,phrase", "masks,респираторы")
    aspects = describe_aspects(["masks", "vaccines", "bus_stops"], path)
    assert [aspect.phrase for aspect in aspects.values()] == ["респираторы", "вакцины", "bus stops"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["phrase,keywords", "маски,маска"], "no name column"),
        (["name,keywords", ",маска"], "row 2: the aspect has no name"),
        (["name,keywords", "masks,маска", "Masks,респиратор"], "row 3: masks is listed twice"),
        (["name,keywords", "text,слово"], "row 2: .*text"),
        (["name,keywords", "Extra,слово"], "row 2: .*extra"),
        (["name,keywords", "masks,маска,респиратор"], "row 2: .*quote"),
        (["name,phrase,key words list", "masks,маски,респиратор"], "key words list"),
    ],
)
def test_a_faulty_aspects_file_names_the_cause(write, lines, message):
    with pytest.raises(RuaffectError, match=message):
        load_aspects(write("aspects.csv", *lines))


def on_topic(*aspects):
    return LabelledTable(Path("labels.csv"), aspects, [LabelledRow("по теме", {aspects[0]: "other"})])


def test_a_keyword_selected_table_gets_off_topic_rows_with_their_look_alikes():
    rows = off_topic_rows(on_topic("masks", "vaccines"), ASPECTS)
    assert len(rows) > 1400
    assert all(row.aspects == {"masks": "irrelevant", "vaccines": "irrelevant"} for row in rows)
    assert any(load_aspects()["masks"].mentioned_in(row.text) for row in rows)


def test_no_off_topic_row_has_a_keyword_of_the_users_own_aspect(write):
    path = write("aspects.csv", "name,phrase,keywords", 'pets,питомцы,"кот, собака"')
    pets = load_aspects(path)["pets"]
    assert any(pets.mentioned_in(row.text) for row in off_topic_rows(on_topic("masks")))
    assert not any(pets.mentioned_in(row.text) for row in off_topic_rows(on_topic("pets"), path))


def test_a_table_with_off_topic_rows_of_its_own_gets_none():
    assert off_topic_rows(read_labelled(SAMPLE)) == []


@pytest.mark.parametrize(("name", "columns"), [("raods", ["masks", "roads"]), ("maks", ["masks"])])
def test_a_misspelt_name_is_refused(write, name, columns):
    with pytest.raises(RuaffectError, match=f"lists {name}, but the aspects of labels.csv are {', '.join(columns)}"):
        off_topic_rows(on_topic(*columns), write("aspects.csv", "name,phrase", f"{name},дороги"))


@pytest.mark.parametrize(("names", "warnings"), [(["masks"], 1), (["roads", "pets"], 1), (["roads", "masks"], 0)])
def test_a_row_that_is_not_used_is_named_unless_it_is_a_spare_one_of_the_papers(write, caplog, names, warnings):
    check_names(write("aspects.csv", "name", *names), on_topic("roads"))
    assert [f"lists {names[-1]}," in message for message in caplog.messages] == [True] * warnings


@pytest.mark.parametrize("name", ["extra", "extra.a", "emotion.present", "masks.negative", "a.relevance", "id.label"])
def test_an_aspect_that_results_could_not_hold_is_refused(write, name):
    with pytest.raises(RuaffectError, match=f"results use the name {name} already"):
        read_labelled(write("labels.csv", f"text,{name}", "да,other"))
