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
    "cs": [
        ("v", "w"), ("ou", "au"), ("í$", "i"), ("ý", "y"), ("(?<=[csz])i", "y"), ("ů", "ú"), ("ů(?=[mv]$)", "u"),
        ("(?<=[aeiouy])z(?=[aeiouyíé])", "s"), ("(?<=[aeiouy])s(?=[aeiouyíé])", "ss"),
        ("(?<=[aeiouy])l(?=[aeiouy])", "ll"),
    ],
    "es": [
        ("z(?=[aou])", "ç"), ("c(?=[ei])", "ç"), ("c(?=[ei])", "z"), ("j", "x"), ("j(?=[ei])", "g"),
        ("(?<=[aeiou])v", "b"), ("(?<=[aeiou])v", "u"), ("(?<=[aeiou])s(?=[aeiou])", "ss"), ("(?<=[aeo])i", "y"),
        ("b(?=[aeiou])", "v"), ("^h", ""), ("cu(?=a)", "qu"), ("í(?=[ao][ns]?$)", "i"), ("ó(?=n$)", "o"),
        ("á(?=[ns]$)", "a"), ("é(?=is$|[ns]$)", "e"), ("m(?=[bp])", "n"),
    ],
    "it": [
        ("(?<=[aeou])i(?=[aeo])", "j"), ("(?<=[^aeiou])ii?$", "j"), ("tt(?=[aeio]$)", "ct"), ("zi(?=[aeo])", "ti"),
        ("zi(?=[aeo])", "zzi"), ("^(?=[ou])", "h"), ("(?<=[^qg])uo(?=[^aeiou][aeio]$)", "o"), ("nza$", "nzia"),
        ("è", "é"), ("é", "è"), ("ì", "í"), ("ù", "ú"), ("ò", "ó"), ("(?<=[^aeiou])i(?=[aeo]..)", "ï"), ("f", "ph"),
        ("(?<=[cg])(?=e$)", "i"), ("(?<=[cg])ie$", "e"), ("c(?=[ao]$)", "ch"), ("m(?=[bp])", "n"),
    ],
    "pt": [
        ("(?<=[aeiou])l(?=[aeo]s?$)", "ll"), ("(?<=[aeiou])n(?=[ao]s?$)", "nn"), ("(?<=[aeiou])m(?=as?$)", "mm"),
        ("(?<=[aeiou])t(?=[aeo]s?$)", "ct"), ("(?<=[aeiou])t(?=[aeo]s?$)", "pt"), ("f", "ph"), ("t(?=[aeo])", "th"),
        ("(?<=[^aeiou])i(?=[^aeiou])", "y"), ("[eé]u(?=s?$)", "eo"), ("éu(?=s?$)", "éo"), ("iu$", "io"),
        ("ai(?=s?$)", "ae"), ("ói(?=s?$)", "oe"), ("ei(?=[ao]s?$)", "e"), ("ei(?=as?$)", "éi"), ("ã$", "an"),
        ("(?<=[aeiou])s(?=[aeiou])", "z"), ("(?<=[aeiou])z(?=[aeiou])", "s"), ("ês$", "ez"), ("ás$", "az"),
        ("ó(?=.+.)", "o"), ("á(?=.+.)", "a"), ("[éê](?=.+.|m$)", "e"), ("í", "i"), ("ú", "u"), ("â", "a"), ("ô", "ó"),
        ("ê(?=[nm].)", "é"), ("o(?=[^aeiou]+[aeo]s?$|r$)", "ô"), ("e(?=[^aeiou]+[aeo]s?$)", "ê"), ("oi(?=[rt])", "ou"),
        ("(?<=[aeou])(?=[ií][^aeiou])", "h"),
    ],
}  # fmt: skip

# Here a clitic alone says too little of the rhyme.
_ALWAYS_JOINED = ("cs", "es", "it", "pt", "ru")

# eSpeak NG reads today's spelling.
_MODERN = {
    "de": [("aw", "au"), ("ew(?![aeiouäöü])", "eu"), ("ey", "ei"), ("ay", "ai"), ("th", "t"), ("dt", "t"), ("'", "")],
}


@cache
def _variants(ending: str, language: str) -> tuple[str, ...]:
    changed = (re.sub(old, new, ending) for old, new in _VARIANTS.get(language, ()))
    return tuple(variant for variant in changed if variant != ending)


def respelt_letters(language: str) -> str:
    """Return the letters that `respell` can bring in."""
    return "".join(filter(str.isalpha, "".join(new for _, new in _VARIANTS.get(language, ()))))


def respell(ending: str, language: str, random: Random) -> str:
    """Now and then, the ending as another century wrote it, or its last word alone."""
    # Most Russian print leaves out the dots.
    if language == "ru" and "ё" in ending and random.random() < 0.5:
        ending = ending.replace("ё", "е")
    if " " in ending and language not in _ALWAYS_JOINED and random.random() < 0.2:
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
