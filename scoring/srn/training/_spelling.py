"""Vary the spelling of training words as other centuries wrote them."""

import re
from collections.abc import Sequence
from functools import cache
from random import Random

_VARIANTS: dict[str, list[tuple[str, str]]] = {
    "de": [
        ("au", "aw"), ("eu", "ew"), ("äu", "eu"), ("ei", "ey"), ("ey", "ei"), ("ai", "ay"), ("t(?![htz])", "th"),
        ("th", "t"), ("(?<=[lnr])k", "ck"), ("(?<=[lnr])z", "tz"), ("^u", "v"), ("^i", "j"), ("ä", "e"),
        ("(?<=[aeiou])h(?=[lmnr])", ""), ("(?<!f)f(?!f)", "ff"), ("[dt]$", "dt"), ("m$", "mb"), ("ier", "ir"),
        ("ss$", "s"), ("(?<=[aiou])([lmn])\\1(?=t|$)", "\\1"), ("ä", "ae"), ("ö", "oe"),
        ("ü", "ue"), ("'", ""),
    ],
    "en": [
        ("(?<=[a-z])v(?=[aeiou])", "u"), ("^u", "v"), ("^j", "i"), ("(?<=[^aeiou])y$", "ie"), ("(?<=..)i(?=[^e])", "y"),
        ("(?<=[^tde])ed$", "'d"), ("'d$", "ed"), ("(?<=[aeiou]{2}[dklmnprt])$", "e"), ("(?<=[lnrs][dklmnpst])$", "e"),
        ("(?<=[aeiou])l$", "ll"), ("(?<=[^aeiou])e$", "ee"), ("ic$", "ick"), ("(?<=...)or$", "our"), ("'", ""),
        ("(?<=(ss|sh|ch))ed$", "t"), ("(?<=...)ing$", "in"), ("(?<=ow)$", "e"), ("(?<=[ao]y)$", "e"),
    ],
    "fr": [
        ("i$", "y"), ("y", "i"), ("(?<=[aou])i", "y"), ("(?<=[^e])s$", "z"), ("és$", "ez"), ("(?<=[^e])z$", "s"),
        ("è", "e"), ("ê", "es"), ("â", "a"), ("ô", "os"), ("û", "u"), ("î", "i"), ("(?<=[ai])it$", "ict"),
        ("(?<=[ae]n)s$", "ts"), ("aut", "ault"), ("(?<=[a-z])v(?=[aeiou])", "u"), ("(?<=[aeiou])s(?=t[er])", ""),
        ("ct", "t"), ("ai(?=(s|t|ent)$)", "oi"), ("(?<=[ae]n)ts$", "s"), ("e(?=[rlmnvsc]es?$)", "è"),
    ],
}  # fmt: skip

# eSpeak NG reads today's spelling.
_MODERN = {
    "de": [("aw", "au"), ("ew(?![aeiouäöü])", "eu"), ("ey", "ei"), ("ay", "ai"), ("th", "t"), ("dt", "t"), ("'", "")],
}


@cache
def _variants(ending: str, language: str) -> tuple[str, ...]:
    changed = (re.sub(old, new, ending) for old, new in _VARIANTS.get(language, ()))
    return tuple(variant for variant in changed if variant != ending)


def respell(ending: str, language: str, random: Random) -> str:
    """Now and then, the ending as another century wrote it, or its last word alone."""
    if " " in ending and random.random() < 0.2:
        return ending.rpartition(" ")[2]
    if random.random() < 0.15:
        return random.choice(_variants(ending, language) or (ending,))
    return ending


def graft(endings: Sequence[str], random: Random) -> list[str]:
    """Give half of the endings another's beginning, so that a few hundred words cannot be learnt by heart."""
    return [
        random.choice(endings)[: random.randint(0, 4)] + ending[-random.randint(4, 6) :]
        if len(ending) > 4 and random.random() < 0.5
        else ending
        for ending in endings
    ]


def modernise(word: str, language: str) -> str:
    for old, new in _MODERN.get(language, ()):
        word = re.sub(old, new, word)
    return word
