"""The second paper's verbal markers of emotion, counted in cleaned texts."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ruaffect.text.cleaning import STAND_INS
from ruaffect.text.keywords import Keywords, tokens
from ruaffect.text.lemmas import fold, inflections, likeliest_reading, parts_of_speech, words
from ruaffect.text.obscenity import is_obscene

_EXCLAMATION = re.compile(r"[!‼⁉][!‼⁉?.… ]*+")
_AFTER_TAK = re.compile(r"(?<![\w-])так +(?=([\w-]+))")
#: «Так» strengthens an adverb of quality, which ends in one of these.
_QUALITY_ENDINGS = ("о", "е", "ски", "цки", "жаль")
#: These end alike, but «так» before them means "so" or "thus".
_NO_QUALITY = {
    *("уже", "еще", "вообще", "тоже", "также", "далее", "где", "везде", "нигде", "только", "именно", "можно"),
    *("нужно", "надо", "должно", "отчего", "ничего", "сколько", "вместе", "иначе", "обычно", "точно", "примерно"),
    *("что", "конечно", "возможно", "несколько", "нынче", "накануне", "вовсе", "вроде", "обязательно"),
    *("наверное", "наверно", "больше", "горе"),
}
#: No verb ends so. Sparing these words the dictionary nearly doubles the speed.
_NO_VERB = re.compile(r"(?:[ыцчнвджшщфэa-z]|(?<!л)[ао]|(?<!т)е|(?<!с)я|[оы]м|[ыи]й|[ыая]ми|[ыя]х|ии|ость|ности)$")


@dataclass(frozen=True, slots=True)
class MarkerCounts:
    words: int
    markers: dict[str, int]

    def per_million(self, marker: str) -> float:
        return 1e6 * self.markers[marker] / self.words


def count_markers(texts: Iterable[str], word_lists: Mapping[str, Keywords] | None = None) -> MarkerCounts:
    """Count the paper's markers, in its order. A word list replaces the marker of its name, or adds one."""
    vocabulary: Counter[str] = Counter()
    after_tak: Counter[str] = Counter()
    exclamations = 0
    word_lists = word_lists or {}
    listed = dict.fromkeys(word_lists, 0)
    for text in texts:
        text = STAND_INS.sub(" ", fold(text))
        vocabulary.update(words(text))
        exclamations += len(_EXCLAMATION.findall(text))
        if "так" in text:
            after_tak.update(_AFTER_TAK.findall(text))
        if word_lists:
            pieces = tokens(text)
            for name, keywords in word_lists.items():
                listed[name] += keywords.count(pieces)
    markers = {"exclamations": exclamations, "tak_adverb": _total(after_tak, _is_adverb_of_quality)}
    markers |= {name: _total(vocabulary, test) for name, test in _word_tests().items()}
    return MarkerCounts(vocabulary.total(), markers | listed)


def _word_tests() -> dict[str, Callable[[str], bool]]:
    return {
        "somatisms": _one_of(*(form for word in ("голова", "глаз", "рука", "нога") for form in inflections(word))),
        "reported_speech": _one_of("мол", "дескать", "якобы"),
        "absolutist": _one_of(
            *("никто", "никого", "никому", "никем", "нигде", "никогда", "не", "нет"),
            *("всегда", "все", "всех", "всем", "всеми", "везде"),
        ),
        "obscenisms": is_obscene,
        "verbs": _is_verb,
        "deictics": _one_of("здесь", "тогда", "вчера", "тут", "там"),
    }


def _one_of(*forms: str) -> Callable[[str], bool]:
    known = set(forms)
    return lambda word: word.removesuffix("-то") in known


def _is_adverb_of_quality(word: str) -> bool:
    fits = word.endswith(_QUALITY_ENDINGS) and not word.endswith("-то") and word not in _NO_QUALITY
    return fits and not parts_of_speech(word).isdisjoint({"ADVB", "PRED"})  # «стыдно» is a predicative


def _is_verb(word: str) -> bool:
    word = word.removesuffix("-ка").removesuffix("-то")
    return not _NO_VERB.search(word, len(word) - 5) and likeliest_reading(word)[1] in ("VERB", "INFN")


def _total(counts: Counter[str], test: Callable[[str], bool]) -> int:
    """Each distinct word is judged once, which is what makes a large corpus quick."""
    return sum(count for word, count in counts.items() if test(word))
