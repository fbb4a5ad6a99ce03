"""A post's text without the people in it."""

import re
from functools import lru_cache

from ruaffect.posts.cells import cell_text
from ruaffect.posts.record import Record
from ruaffect.text.cleaning import MENTION, clean
from ruaffect.text.lemmas import reads_as

HIDDEN = "[…]"

_AUTHOR_COLUMN = re.compile(r"author|from|user|name|nick|login|автор|имя|фио|пользовател|отправител", re.IGNORECASE)
_LINK_LABEL = re.compile(r"\[(?:https?://(?:m\.)?vk\.(?:com|ru)/)?[\w.:-]++\|([^\[\]|]++)\]")
_CONTACT = re.compile(
    rf"{MENTION}\b|(?<![\w.+-])[\w.+-]*+@\w++(?:[.-]\w++)*+"  # a mention or an e-mail address
    r"|\b(?:vk\.com|vk\.ru|ok\.ru|t\.me)/\S++"  # cleaning leaves an address that is glued to a full stop
    r"|\b(?:id|club|public|user|channel)\d{3,}\b|(?:\bwall|(?<!\w))-?\d++_\d++"  # VK's and Telegram's ids
    r"|(?<!\d)(?:\+\d|[78])[ (-]{0,2}\d{3}[ )-]{0,2}\d{3}[ -]?\d\d[ -]?\d\d(?!\d)|\d{7,}+",  # phones, bare ids
    re.IGNORECASE,
)
_PROPER = r"(?:[А-ЯЁ][а-яё]++|[А-ЯЁ]{4,}+)(?:-[А-ЯЁа-яё]++)*+"  # fewer capitals are an abbreviation
_CAPITALISED = re.compile(rf"\b{_PROPER}(?: {_PROPER})*+")
_LATIN_NAME = re.compile(
    r"\b[A-Z][a-z]++(?:[ -][A-Z][a-z]++)++\b"  # as a full name is written, and some brands
    r"|\b[A-Z][a-z]{2,30}(?:[oe]va?|ina?|sk(?:y|i[iy]?|aya)|enko|vich|vna|[hy]uk)\b"  # a Russian surname's ending
    r"|^[A-Z][a-z]++(?=,)"  # whoever is being answered
)
_WORD = re.compile(r"\w++(?:[.-]\w++)*+")
_LONGEST_NAME, _FEWEST_LETTERS = 4, 3


class Anonymiser:
    """Learns the authors of a corpus, since posts name each other's authors in plain text too."""

    def __init__(self) -> None:
        self._authors: set[int] = set()

    def learn(self, record: Record) -> None:
        for column, cell in record.get("extra", {}).items():
            if _names_author(column):
                self._authors.add(hash(cell_text(cell).strip().lstrip("@-")))

    def __call__(self, text: str, *, post: str) -> str:
        """A piece of `post`, cleaned, with names, ids, mentions and contacts hidden."""
        text = clean(text)
        # Cleaning keeps a link's label where it may be part of the sentence, such as a community's name.
        for label in {clean(label) for label in _LINK_LABEL.findall(post)} - {""}:
            text = re.sub(rf"(?<!\w){re.escape(label)}(?!\w)", HIDDEN, text)
        text = self._without_authors(_CONTACT.sub(HIDDEN, text))
        return _CAPITALISED.sub(_without_name, _LATIN_NAME.sub(HIDDEN, text))

    def _without_authors(self, text: str) -> str:
        words = list(_WORD.finditer(text))
        pieces, shown_from = [], 0
        for index, first in enumerate(words):
            for last in reversed(words[index : index + _LONGEST_NAME]):
                name = text[first.start() : last.end()]
                if first.start() >= shown_from and len(name) >= _FEWEST_LETTERS and hash(name) in self._authors:
                    pieces.append(text[shown_from : first.start()])
                    shown_from = last.end()
        return HIDDEN.join([*pieces, text[shown_from:]])


def _without_name(run: re.Match[str]) -> str:
    """Telegram's mentions are plain names. One runs from a first name, a surname or a patronymic to the run's end."""
    words = run[0].split(" ")
    for index, word in enumerate(words):
        if any(reads_as(part, kind) for part in word.split("-") if len(part) > 1 for kind in ("Name", "Surn", "Patr")):
            return " ".join([*words[:index], HIDDEN])
    return run[0]


@lru_cache(maxsize=1000)
def _names_author(column: str) -> bool:
    return _AUTHOR_COLUMN.search(column) is not None
