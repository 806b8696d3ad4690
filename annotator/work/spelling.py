"""Modernises spelling, as an aid to reading. The result is never stored, and doubtful words stay as they are."""

import re
import unicodedata
from functools import lru_cache

_LETTERS = str.maketrans({"ſ": "s", "ꝛ": "r", "⸗": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬅ": "st", "ﬆ": "st"})
_UMLAUT = re.compile("([aouAOU])\u0364")
_VIRGULE = re.compile(r"\s*/")
_WORD = re.compile(r"[^\W\d_]+")

_RULES = {
    "de": [
        (r"^v(?=[bhmnf])", "u"),
        (r"^j(?=[hmnrs])", "i"),
        (r"(?<=[ae])y(?!(?:er|ern)$)", "i"),
        (r"^(fe|fre|le|zwe|dre)y", r"\1i"),
        (r"aw(?=$|[^aeiou]|e[nrst]?$)", "au"),
        (r"(?<!i)ew(?=$|[bdfgklmnst]|e[nrst]?$)", "eu"),
        (r"(?<=[lnr])ck", "k"),
        (r"(?<=[lnr])tz(?=$|e[^i]|e$|t|l)", "z"),
        (r"(?:(?<=au)|(?<=ei)|(?<=[lmnpr]))ff(?=$|e[nrst]?$|t)", "f"),
        (r"mb$", "m"),
        (r"^th(?!ea|em|eo|es|ron|ü?ring|om)", "t"),
        (r"th(?=$|e[nrst]?$|ig)", "t"),
    ],
    "en": [(r"^v(?=[nps])", "u"), (r"^vv", "w"), (r"(?<=[aeio])u(?=e|ing)", "v")],
    "fr": [(r"^v(?=n)", "u"), (r"(?<=[aou])y$", "i"), (r"oient$", "aient"), (r"^(av|ét|est)oi([st])$", r"\1ai\2")],
    "cs": [(r"w", "v")],
    "es": [(r"ç(?=[ei])", "c"), (r"ç", "z"), (r"ss", "s"), (r"^v(?=n)", "u"), (r"^qu(?=[ao])", "cu"), (r"ph", "f")],
    "it": [
        (r"^v(?=n)", "u"),
        (r"^h(?=uom|or[ae]?$|onor|umil|uman|ave)", ""),
        (r"ph", "f"),
        (r"(?<=[aeo])j(?=[aeo])", "i"),
    ],
    "pt": [
        (r"mph", "nf"),
        (r"ph", "f"),
        (r"th", "t"),
        (r"([flmnpt])\1(?!osco)", r"\1"),
        (r"(?<=[^aeiou])y", "i"),
        (r"^h(?=um(?:as?)?$)", ""),
    ],
    "ru": [(r"ѣ", "е"), (r"[іѵ]", "и"), (r"ѳ", "ф"), (r"(?<=.)ъ$", "")],
}
# "voient", "soient" and "croient" have kept their o, and "queue" its u.
_KEPT = re.compile(r"^(?:v|rev|s|cr|env|renv|empl|n|br)oient$|^queu")


def modernise(text: str, language: str) -> str:
    text = unicodedata.normalize("NFC", _UMLAUT.sub("\\1\u0308", text.translate(_LETTERS)))
    code = language.partition("-")[0]
    if code == "de":
        text = _VIRGULE.sub(",", text)
    return _WORD.sub(lambda word: _word(word[0], code), text) if code in _RULES else text


@lru_cache(maxsize=1 << 15)
def _word(word: str, language: str) -> str:
    modern = old = word.lower()
    if not _KEPT.search(old):
        for pattern, replacement in _RULES[language]:
            modern = re.sub(pattern, replacement, modern)
    if modern == old:
        return word
    return modern.capitalize() if word[0].isupper() else modern
