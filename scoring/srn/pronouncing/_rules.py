"""Derive a word's sounds from its spelling, in the languages where that works once the stress is known.

In a stressed word, U+0301 follows the stressed vowel. The rules turn letters into IPA, one after the other.
"""

import unicodedata
from collections.abc import Iterable

import regex

from scoring.kinds import notation
from scoring.kinds.sounds import STRESS, inventory
from scoring.kinds.words import ACUTE

_CZECH_VOICED, _CZECH_VOICELESS = "bdɟɡvzʒɦ", "ptckfsʃx"
_RUSSIAN_VOWEL = "[аеёиоуыэюя]"


def _each(pattern: str, letters: Iterable[str], sounds: Iterable[str]) -> list[tuple[str, str]]:
    """Return a rule for each letter, which stands for the # in the pattern."""
    return [(pattern.replace("#", letter), sound) for letter, sound in zip(letters, sounds, strict=True)]


# Within the rules, ˈ follows its vowel. A capital is a sound that later rules must leave alone.
_SPELLINGS = {
    "cs": [
        ("'", ""), ("(?<=^(?:ne)?[nz]a)u", ".u"), ("w", "v"), ("qu?", "kv"), ("x", "ks"), ("ph", "f"), ("th", "t"),
        ("ch", "x"), ("h", "ɦ"), ("g", "ɡ"),
        ("[td]?[cç]|ts$", "ts"), ("t?č", "tʃ"), ("d(?=[ěií])|ď", "ɟ"), ("t(?=[ěií])|ť", "c"), ("n(?=[ěií])|ň", "ɲ"),
        ("mě", "mɲe"), ("(?<=[bpvf])ě", "je"), ("(?<=[iíy])(?=[aeiouáéí])", "j"), ("š", "ʃ"), ("ž", "ʒ"),
        ("[eěäö]", "ɛ"), ("[iyü]", "ɪ"), ("[íý]", "iː"), ("á", "aː"), ("é", "ɛː"), ("ó", "oː"), ("[úů]", "uː"),
        (r"([^aɛɪou])\1", r"\1"), ("(?<=[^aɛɪouːj])([rl])(?![aɛɪiou]|[rl][aɛɪiou]$)", "\\1\u0329"),
        *_each(f"#(?=[{_CZECH_VOICED}]*(?:$|[{_CZECH_VOICELESS}]))", _CZECH_VOICED, _CZECH_VOICELESS),
        *_each("(?<!t)#(?=[bdɟɡzʒ])", "ptcksʃ", "bdɟɡzʒ"), ("ř", "r̝"),
    ],
    "es": [
        ("ch(?=r)", "k"), ("ch", "C"), ("ll", "ʎ"), ("ph", "f"), ("^hi(?=[aeo])", "y"), ("h", ""), ("qu(?=[ei])", "k"),
        ("s?ç|c(?=[ei])|z", "θ"), ("[cq]", "k"), ("x(?=[aeiou]ˈ?(?:[nsr]|ba|d[ao]s?)?$)", "j"), ("x", "ks"),
        ("g(?=[ei])|j", "x"), ("gu(?=[ei])|g", "ɡ"), ("v", "b"), ("ñ", "ɲ"), ("y(?=[aeiou])", "ʝ"), ("y", "i"),
        ("ss", "s"), ("rr|(?<=^|[lns])r", "R"), ("r", "ɾ"), ("R", "r"), ("n(?=[bp])", "m"),
        ("[iï](?=[aeou])|(?<=[aeou]ˈ?)i(?!ˈ)", "j"), ("[uü](?=[aeio])|(?<=[aeio]ˈ?)u(?!ˈ)", "w"), ("C", "tʃ"),
    ],
    "it": [
        ("ph", "f"), ("[cp]t", "tt"), ("[jy]", "i"), ("x", "ss"), ("cqu", "kkw"), ("qu", "kw"), ("ii$", "i"),
        ("sci(?=[aeou])|sc(?=[ei])", "ʃ"), ("gli(?=[aeou])|gl(?=i)", "ʎ"), ("n?gni(?=[aeou])|n?gn", "ɲ"),
        ("cci(?=[aeou])|cc(?=[ei])", "tC"), ("ci(?=[aeou])|c(?=[ei])", "C"), ("ggi(?=[aeou])|gg(?=[ei])", "dG"),
        ("gi(?=[aeou])|g(?=[ei])", "G"), ("h", ""), ("[cq]", "k"), ("g", "ɡ"), ("zz|(?<=[aeiou]ˈ?)z(?=[aeiou])", "tts"),
        ("z", "ts"), ("n(?=[bp])", "m"), ("i(?=[aeou])|(?<=[aeou]ˈ?)i(?=[^ˈ])", "j"),
        ("u(?=[aeio])|(?<=[aeo]ˈ?)u(?=[^ˈ])", "w"), ("C", "tʃ"), ("G", "dʒ"),
    ],
    "pt": [
        ("ch(?=r)", "k"), ("ch|x", "ʃ"), ("lh", "ʎ"), ("nh", "ɲ"), ("ph", "f"), ("h", ""), ("y", "i"),
        ("(?<=[aeiouãõ]ˈ?)s(?=[aeiou])", "z"), ("qu(?=[ei])", "k"), ("g(?=[ei])|j", "ʒ"), ("gu(?=[ei])|g", "ɡ"),
        ("[cp](?=[tç])", ""), ("s?c(?=[ei])|s?ç|ss|z$", "s"), ("[cq]", "k"), ("rr|(?<=^|[lns])r", "ʁ"), ("r", "ɾ"),
        (r"([^aeiou])\1", r"\1"), ("ã(ˈ?)o|a(ˈ?)m$", r"ã\1\2w"), ("(?<=[ãõ]ˈ?)[ei]", "j"),
        ("e(ˈ?)(?:m$|n(?=s$))", r"ẽ\1j"),
        ("(?<=ˈ.+)o(?=a)|(?<=eˈ)o(?=s?$)", "w"), ("(?<=aˈ)e(?=s?$)|(?<=eˈ)(?=as?$)", "j"),
        *_each("#(ˈ?)[mn](?![aeiouãõẽ])", "aeiou", [rf"{nasal}\1" for nasal in "ãẽĩõũ"]),
        ("(?<=[aeou]ˈ?)i(?!ˈ)|(?<=ˈ.+)i(?=[aeo])", "j"),
        ("(?<=[aeio]ˈ?)u(?!ˈ)|(?<=[kɡ]|ˈ.+)[uü](?=[aeioãẽ])", "w"),
    ],
    "ru": [
        ("'", "ъ"), ("(?<=[ое]ˈ?)(?<!(?:мно|стро|убо|доро|поло|отло)ˈ?)г(?=оˈ?(?:ся)?$)", "в"),
        ("(?<=ˈ.*..а)го$", "во"),
        ("ть?ся$", "ца"), ("[тд]с(?=к|т)|[тд]ц", "ц"), ("(?<=[сз])[тд](?=[нл])|(?<=ра?у?в|чуˈ?)в(?=ств)", ""),
        ("лнц", "нц"),
        ("[сзж]ч", "щ"), ("тч", "ч"), ("г(?=к)|(?<=^боˈ)г$", "х"), ("^ч(?=тоˈ?(?:бы?)?$)|(?<=конеˈ|скуˈ)ч(?=н)", "ш"),
        (r"([^аеёиоуыэюя])\1", r"\1"), ("(?<=[жшц])и", "ы"), ("(?<=[жшц])е", "э"), ("(?<=[жшц])ё", "о"),
        ("(?<=^|[аеёиоуыэюяьъˈ])(?=[еёюя])|(?<=ь)(?=[ио])", "й"),
        *_each("#(?=[дбгвзж]?ь?(?:$|[пткфсшцчхщ]))", "дбгвзж", "тпкфсш"),
        *_each("#(?=ь?[дбгзж])", "тпкс", "дбгз"),
        ("(?<=[бвгдзклмнпрстфх])(?=[еёиюяь])", "ʲ"), ("(?<=[сз])(?=[тд]ʲ)|(?<=н)(?=[тд]ʲ|[чщ])", "ʲ"), ("[ьъ]", ""),
        # Vowels without stress are reduced.
        ("[ая]$", "ə"), ("(?<=ˈ.*)я(?=[мх]|т$)", "ə"), ("(?:[еия]|(?<=[чщ])а)(?!ˈ)", "ɪ"), ("э(?!ˈ)", "ы"),
        (f"[ао](?=[^аеёиоуыэюяɪəˈ]*{_RUSSIAN_VOWEL}ˈ)|^[ао](?!ˈ)", "ɐ"), ("[ао](?!ˈ)", "ə"),
        (f"(?<=(?:{_RUSSIAN_VOWEL}|[ɪəɐ])ˈ?)й(?=ɪ)", ""),
        *_each("#", "бвгджзйклмнпрстфхшаяеэиыоёую", "bvɡdʐzjklmnprstfxʂaaeeiɨoouu"),
        ("ц", "ts"), ("ч", "tɕ"), ("щ", "ɕː"),
    ],
}  # fmt: skip
_RULES = {code: [(regex.compile(old), new) for old, new in rules] for code, rules in _SPELLINGS.items()}
_UNACCENTED = str.maketrans("áàâäéèêëíìîóòôöúùû", "aaaaeeeeiiioooouuu", "'")
_FRENCH_ENDINGS = [
    (regex.compile(old), new)
    for old, new in [
        ("(?<=[aeiouyɑɔəɛøœ].*) ə$", ""), ("[eə](?=(?: [^aeiouyɑɔəɛøœ ])+$)", "ɛ"), ("ɔ(?=(?: z)?$)", "o"),
        ("œ(?=(?: z)?$)", "ø"), ("ø(?= ʁ$)", "œ"),
    ]
]  # fmt: skip
# The network labels each letter by itself, so it can mix two readings of an ending: a spelling, the mix, and its mend.
_FRENCH_SLIPS = [
    (regex.compile(spelt), regex.compile(heard), sound)
    for spelt, heard, sound in [
        ("e[rz]$", "ɛ$", "e"), ("ers$", "ɛ$", "ɛ ʁ"),
        ("ans?$", "a$", "ɑ̃"), ("ons?$", "[oɔ]$", "ɔ̃"), ("ins?$", "i$", "ɛ̃"),
    ]
]  # fmt: skip
_STRESSED = regex.compile("(.)ˈ")


def transcribe(word: str, language: str) -> tuple[str, ...]:
    """Return a stressed word's sounds, or none if it has a letter that the language lacks. Czech needs no mark."""
    text = word.replace(ACUTE, STRESS)
    if language in ("es", "it", "pt"):
        text = text.translate(_UNACCENTED)
    for pattern, sound in _RULES[language]:
        text = pattern.sub(sound, text)
    text = unicodedata.normalize("NFC", _STRESSED.sub(r"ˈ\1", text).replace("ï", "i").replace("ü", "u"))
    signs = notation.split_signs(text, language)
    known = {STRESS, *(sound.ipa for sound in inventory(language))}
    return notation.with_fixed_stress(notation.marks_on_vowels(signs), language) if known.issuperset(signs) else ()


def english_ways(sounds: tuple[str, ...], word: str) -> list[tuple[str, ...]]:
    """Return the sounds, and a second way where speakers differ. CMUdict mixes the vowels of LOT and THOUGHT."""
    text = " ".join(sounds)
    if regex.search("[ao]ught|aw|al[lk]", word):
        return [tuple(regex.sub("(?<=ˈ)ɑ(?! r)", "ɔː", text).split())]
    # Cost, off and gone have either.
    return [sounds, tuple(regex.sub("(?<=ˈ)ɑ(?= (?:[sfθŋɡ]|n$))", "ɔː", text).split())]


def french_ending(sounds: Iterable[str], word: str) -> list[str]:
    """Return French sounds without a final mute e, and with the last vowel open or closed as its place demands."""
    text = " ".join(sounds)
    for spelt, heard, sound in _FRENCH_SLIPS:
        text = heard.sub(sound, text) if spelt.search(word) else text
    for pattern, sound in _FRENCH_ENDINGS:
        text = pattern.sub(sound, text)
    return text.split()
