"""Cleaning, the same in training and prediction: markup and noise go, and whatever carries emotion stays.

Every step starts with a cheap test, since most posts need few of them, and no pattern backtracks far.
"""

import html
import re
import unicodedata
from html.entities import html5

MENTION = "@user"
URL = "http"
#: What cleaning puts in place of mentions and links, which are not the author's words.
STAND_INS = re.compile(rf"{MENTION}\b|\b{URL}\b")

#: One character of an emoji, for use inside a character class.
EMOJI = "\u203c\u2049\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff"

_MAX_NESTING = 12
_OPENERS = re.compile(r"[&\[<@*#/.\\\u0300-\u036f\u200d]")

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z]\w{1,30};)")
_BREAK = re.compile(r"</?(?:br|p|div) ?/?>|(?-i:(?:\\r)?\\n(?![a-z])|_x000D_)", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|s|em|strong|span|blockquote)(?: [a-z-]++=[^<>]*+)?>", re.IGNORECASE)

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\u2800\u3164\ud800-\udfff\ufeff\ufffc]"
    f"|\u200d(?:(?<![{EMOJI}]\u200d)|(?![{EMOJI}]))"  # between two emoji the joiner makes them one
    "|[\u0300-\u036f](?<=[\u0300-\u036f]{5})"  # marks piled up for show, which Unicode sorts in quadratic time
)
_STRESS = re.compile("(?<=[а-яёА-ЯЁ\u0306\u0308])[\u0300\u0301]+")
_UNUSUAL = re.compile("[^ -~а-яёА-ЯЁ\n«»—–…№]")

_VK_LINK = re.compile(r"\[(#alias|[a-zA-Z0-9][^\s\[\]|]*+)\|((?:[^\[\]]++|\[[^\[\]|]*+\])*+)\]")
_PERSON = re.compile(r"id\d+|\w+:bp-.*")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[а-яё]")
_TYPED_MENTION = re.compile(
    r"\[USER\]|<username>"
    r"|(?<![\w@*])[@*](?:id|club|public|event)\d++(?: ?\([^()\n]{1,80}+\)|\b)"
    r"|(?<![\w@*])[@*](?!user\b)[a-zA-Z][a-zA-Z0-9_.]++ \((?:[А-ЯЁA-Z][\w-]++ ?){1,3}\)"
    r"|(?<![\w@])@[a-zA-Z_][a-zA-Z0-9_]++(?!\w)"
)
_LOCAL_HASHTAG = re.compile(r"(#\w++)@[a-zA-Z0-9_]++(?:\.[a-zA-Z0-9_]++)*+")
_ADDRESS = re.compile(
    r"(?:https?://|(?<![\w.@-])(?:www\.|(?:[a-z0-9-]++\.)++[a-z]{2,6}+/))"
    r"(?:[\w/#%&=+~@$-]++|\([\w%-]++\)|[.?:]++(?=[a-z0-9_/%]|(?-i:[а-яё]))|[,;!](?=[a-z0-9]))++"
    r"|https?:/{0,2}…",  # cut short by Twitter
    re.IGNORECASE,
)

_LATIN, _CYRILLIC = "aceopxykuABCEHKMOPTXYëËáéóýÁÉÓÝѐѝЀЍ", "асеорхукиАВСЕНКМОРТХУёЁаеоуАЕОУеиЕИ"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_SCRIPTS_MEET = re.compile(f"[{_LATIN}](?:[а-яёА-ЯЁ]|(?<=[а-яёА-ЯЁ].))")
_WORD = re.compile(r"[^\W\d_]{2,}")
_LOOK_ALIKE_WORD = re.compile(rf"(?<!\S)[{_LATIN}]++(?=[,.!?]? [а-яёА-ЯЁ])")
_RUSSIAN_WORD = re.compile("[а-яёА-ЯЁ]+")

_STAND_IN = re.compile(rf"\((?:{MENTION}|{URL})\)|{STAND_INS.pattern}")
_CONTENT = re.compile("[^\\s.,;:…'\"«»“”„/\\\\|•·—–\ufe0f\ufffd-]")


def clean(text: str) -> str:
    """The text as a model should see it. Cleaning it again changes nothing."""
    # One step can uncover work for another: an entity may spell a bracket, and links nest.
    for _ in range(_MAX_NESTING):
        cleaned = _clean_once(text)
        if cleaned == text:
            return text
        text = cleaned
    # No person nests markup so deep, and peeling it a layer at a time would take quadratic time.
    return clean(_OPENERS.sub(" ", text))


def has_content(cleaned: str) -> bool:
    """Whether there is more to judge than mentions, addresses and the punctuation between them."""
    if MENTION in cleaned or URL in cleaned:
        cleaned = _STAND_IN.sub("", cleaned)
    return _CONTENT.search(cleaned) is not None


def _clean_once(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_unescape, text).replace("&amp;", "&")
    if "<" in text or "\\" in text or "_x" in text:
        text = _TAG.sub("", _BREAK.sub("\n", text))
    if _UNUSUAL.search(text):
        text = unicodedata.normalize("NFC", _STRESS.sub("", _INVISIBLE.sub("", text)))
    if "|" in text:
        text = _VK_LINK.sub(_link_text, text)
    if "/" in text or "www." in text or "WWW." in text or ":…" in text:
        text = _ADDRESS.sub(_address_stand_in, text)
    if "@" in text or "*" in text or "[USER]" in text or "<username>" in text:
        text = _TYPED_MENTION.sub(MENTION, _LOCAL_HASHTAG.sub(r"\1", text))
    if _SCRIPTS_MEET.search(text) and (respelt := _WORD.sub(_in_one_script, text)) != text:
        # Whoever disguises "мaски" disguises "нe" too, and "Bce" with no Russian letter left.
        text = _LOOK_ALIKE_WORD.sub(lambda word: word[0].translate(_TO_CYRILLIC), respelt)
    if "  " in text or not text.isprintable():
        text = "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))
    return text.strip()


def _unescape(entity: re.Match[str]) -> str:
    # html.unescape alone would also read "&notes;" as "¬es;".
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, f"&{name}")


def _link_text(link: re.Match[str]) -> str:
    """A name that addresses someone is a mention. Any other label is part of the sentence."""
    target, label = link.groups()
    if target == "#alias":
        return URL
    names_a_person = _PERSON.fullmatch(target) and label.count(" ") < 3 and not _LOWER_CASE_WORD.search(label)
    opens_a_reply = link.start() == 0 and link.string.startswith(",", link.end()) and "/" not in target
    return MENTION if names_a_person or opens_a_reply else label


def _address_stand_in(address: re.Match[str]) -> str:
    is_glued = address.start() > 0 and address.string[address.start() - 1].isalnum()
    return f" {URL}" if is_glued else URL


def _in_one_script(match: re.Match[str]) -> str:
    """Respell "мaскa", typed with Latin letters, but leave "COVIDом" and "cop" alone."""
    word = match[0]
    respelt = word.translate(_TO_CYRILLIC)
    return respelt if _RUSSIAN_WORD.search(word) and _RUSSIAN_WORD.fullmatch(respelt) else word
