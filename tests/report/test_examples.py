import pytest

from ruaffect.report.examples import Examples
from ruaffect.report.findings import gather
from ruaffect.text.cleaning import clean
from tests.report.records import record


def shown(records, part="masks", label="negative"):
    examples = Examples()
    gather(records, examples=examples)
    return examples.of(part, label)


def test_the_surest_posts_and_random_others_with_no_text_twice():
    records = [record(number, f"пост {number}", masks="negative", sure=number / 1000) for number in range(900)]
    spam = [record(number, "спам", masks="negative", sure=1.0) for number in range(900, 909)]
    confident, drawn = shown([*records, *spam])
    assert [example.evidence for example in confident] == ["спам", "пост 899", "пост 898"]
    assert len(drawn) == 3
    assert min(example.confidence for example in drawn) < 0.7


def test_the_deciding_sentence_of_a_long_post_is_shown_in_its_context():
    text = f"{'Начало издалека. ' * 500}Маски &quot;не&quot; помогают. {'И так далее. ' * 500}"
    (example,), _ = shown([record(1, text, masks="negative", evidence='Маски "не" помогают.')])
    assert example.evidence == 'Маски "не" помогают.'
    assert example.before.startswith("… ") and example.before.endswith("издалека. ") and len(example.before) < 200
    assert example.after.startswith(" И так") and example.after.endswith(" …") and len(example.after) < 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[id123|Иван Петров], маски зло", "[…], маски зло"),
        ("Спроси [durov|Павла] или [club5|Типичный Омск]", "Спроси […] или […]"),
        ("Спроси [https://vk.com/id5|Олю]", "Спроси […]"),
        ("@ivan_petrov и *id77 (Оля) правы", "[…] и […] правы"),
        ("Страница id12345, запись wall-1_77 и vk.com/ivanov", "Страница […], запись […] и http"),
        ("Пишите ivan.p@mail.ru или +7 (912) 345-67-89", "Пишите […] или […]"),
        ("Марина Ивановна, вы не правы", "[…], вы не правы"),
        ("Права Анна Смирнова. Спасибо Оле и Петрову Ивану", "Права […]. Спасибо […] и […]"),
        ("Вера в Спутник пропала, а Путин молчит", "Вера в Спутник пропала, а […] молчит"),
        ("Сидорова права, а ПЕТРОВ и Петровна нет. ВОЗ и МОСКВА", "[…] права, а […] и […] нет. ВОЗ и МОСКВА"),
        ("Врач Иванова-Петренко из Омска-на-Иртыше", "Врач […] из Омска-на-Иртыше"),
        ("Olga, спросите John Smith или Sidorova", "[…], спросите […] или […]"),
        ("Мне Pfizer, а не Sputnik V и AstraZeneca", "Мне Pfizer, а не Sputnik V и AstraZeneca"),
        ("Вот он, см.vk.com/ivanov", "Вот он, см.[…]"),
        ("Как пишет Зульфия Ким, а с ней kot_88 и 5551234", "Как пишет […], а с ней […] и […]"),
        ("Маски, перчатки и штраф 5000 с 2020 года ввёл мэр", "Маски, перчатки и штраф 5000 с 2020 года ввёл мэр"),
    ],
)
def test_people_are_hidden(text, expected):
    others = [record(2, extra={"author": "Зульфия Ким"}), record(3, extra={"Имя пользователя": "@kot_88"})]
    records = [record(1, text, masks="negative", emotion="anger", evidence=clean(text)), *others]
    assert shown(records)[0][0][:3] == ("", expected, "")
    assert shown(records, "emotion", "anger")[0][0][:3] == (expected, "", "")


def test_an_author_with_no_judged_post_is_hidden_too():
    picture = record(2, "", status="empty", extra={"author": "kot_88"})
    (example,), _ = shown([record(1, "Прав kot_88", masks="negative"), picture])
    assert example.evidence == "Прав […]"
