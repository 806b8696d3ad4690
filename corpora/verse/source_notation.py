"""Parse schemes in the notations that source files use, and guess which one a file uses."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from corpora.verse import notation as own
from corpora.verse.scheme import Scheme, SchemeError
from corpora.verse.sounds import rhymes

NOTATIONS = {
    "tei": "x is unrhymed; a capital is a letter of its own",
    "letters": "x is an ordinary letter; a capital is a letter of its own",
    "caseless": "x is unrhymed; a capital is the same as its small letter",
    "assonance": "x is unrhymed; a capital marks assonance",
    "abbacus": "Abbacus: x is an ordinary letter; a capital marks assonance",
}
_NOT_SCHEMES = re.compile(
    r"none|null|nan|nil|n[./]\s?a\.?|na|no|yes|true|false|unknown|irregular|unrhymed|blank( verse)?|free( verse)?"
    r"|var(ious|iable|ied)|mixed|other|todo|tbd|couplets?|keine?r?|unbekannt|unregelmä(ß|ss)ig|reimlos|ungereimt"
    r"|\w*reim|aucune?|inconnu|libre",
    re.IGNORECASE,
)
_SEPARATORS = re.compile(r"[\s,;|/()\[\]]+")
_TOKEN = re.compile(r"[^\W\d_][0-9]*|[0-9]|[-_–—.]")
_SONNET_LINES = 14
_UNRHYMED = frozenset("-_–—.")


def tokens(text: str) -> list[str]:
    """One label a line, with `-` for a line marked as unrhymed."""
    own.refuse_too_long(text)
    if _NOT_SCHEMES.fullmatch(text.strip()):
        raise SchemeError(f"“{text}” is not a scheme.")
    # A prime marks a feminine ending, which makes no other rhyme.
    body = re.sub(r"['’′]", "", re.sub(rf"{own.LETTER}(?:\s*~\s*{own.LETTER})+", "", text)).strip().rstrip("* ")
    if re.fullmatch(r"[^\W_](?:-[^\W_]){2,}", body) and not re.search(r"^(.)(-\1)+$", body):
        body = body.replace("-", " ")
    parts = _SEPARATORS.sub(" ", body).split()
    if len(parts) > 1 and all(re.fullmatch(r"[0-9]+|[^\W\d_][0-9]*|-", part) for part in parts):
        return parts
    if stray := _TOKEN.sub("", "".join(parts)):
        raise SchemeError(f"“{stray[0]}” has no meaning in the scheme “{text[:40]}”.")
    found = [token for part in parts for token in _TOKEN.findall(part)]
    if not found:
        raise SchemeError("The scheme has no letters.")
    return ["-" if token in _UNRHYMED else token for token in found]


def parse(text: str, notation: str) -> Scheme:
    """Read a scheme in one of the NOTATIONS."""
    labels = tokens(text)
    if notation == "abbacus" and not labels[0].isdigit():
        return own.parse(text)
    if notation in ("tei", "caseless", "assonance"):
        labels = _without_x(labels)
    if notation == "assonance" and not _runs_on(labels) and all(label[0].isalpha() or label == "-" for label in labels):
        joins = re.findall(rf"{own.LETTER}(?:\s*~\s*{own.LETTER})+", text)
        return own.from_letters(labels, [re.split(r"\s*~\s*", join) for join in joins])
    if notation == "caseless":
        labels = [label.lower() for label in labels]
    return Scheme([i if label == "-" else label for i, label in enumerate(labels)])


def _without_x(labels: list[str]) -> list[str]:
    """`x` is a letter like any other in a scheme that has come as far as `w`."""
    unrhymed = {x for x, w in ("xw", "XW") if w not in labels}
    return ["-" if label in unrhymed else label for label in labels]


def _runs_on(labels: Sequence[str]) -> bool:
    return "z" in labels and len(set(labels)) > 20


def labels(text: str) -> list[str]:
    """The tokens, or none for what is not a scheme."""
    try:
        return tokens(text)
    except SchemeError:
        return []


def guess_notation(labelled: Iterable[tuple[str, Sequence[str]]]) -> str:
    """Decide from a file's schemes, each with its end words, what capitals mean in it."""
    small, alike, unlike = False, 0, 0
    for text, ends in labelled:
        marks = labels(text)
        if marks and "~" in text:
            return "assonance"
        small = small or any(label.islower() for label in marks)
        if text.islower() or _runs_on(marks) or len(marks) != len(ends):
            continue
        for (a, first), (b, second) in combinations(list(zip(_without_x(marks), ends, strict=True))[:30], 2):
            if a.lower() == b.lower() and (a.isupper() or b.isupper()):
                if a == b and rhymes(first, second):
                    alike += 1
                else:
                    unlike += 1
    # Capitals on lines that plainly rhyme mark something else, such as feminine endings.
    return "assonance" if small and unlike > alike else "tei"


def run_through(schemes: Sequence[str]) -> bool:
    """Whether the letters run on from stanza to stanza, so that they also tell of rhymes across stanzas."""
    stanzas = [[label for label in _without_x(labels(text)) if label != "-"] for text in schemes]
    if len(stanzas) < 2 or not stanzas[0]:
        return False
    first = stanzas[0][0].lower()
    alphabet = list(dict.fromkeys(label for labels in stanzas for label in labels))
    later = [labels for labels in stanzas[1:] if labels]
    onward = sum(marks[0].lower() != first and set(marks) != set(alphabet[: len(set(marks))]) for marks in later)
    return onward > 0 and 2 * onward >= len(later)


def keep_their_rhymes(schemes: Sequence[str], ends: Sequence[Sequence[str]]) -> bool:
    """Whether letters that come again in later stanzas still stand for the same rhymes, as in `abba abba bab aba`.

    The spelling of the end words must agree. Except in a sonnet, some stanza's letters must not start afresh.
    """
    stanzas = [_without_x(labels(text)) for text in schemes]
    if len(stanzas) < 2 or list(map(len, stanzas)) != list(map(len, ends)):
        return False
    orders = [list(dict.fromkeys(label for label in marks if label != "-")) for marks in stanzas]
    alphabet = list(dict.fromkeys(label for order in orders for label in order))
    afresh = all(order == alphabet[: len(order)] for order in orders)
    if afresh and sum(map(len, stanzas)) != _SONNET_LINES:
        return False
    earlier: dict[str, list[str]] = {}
    agree = []
    for marks, words in zip(stanzas, ends, strict=True):
        pairs = [(label, word) for label, word in zip(marks, words, strict=True) if label != "-"]
        kept = [any(rhymes(word, other) for other in earlier[label]) for label, word in pairs if label in earlier]
        if len(kept) > 1 and not any(kept):
            return False
        agree += kept
        for label, word in pairs:
            earlier[label] = [*earlier.get(label, [])[-5:], word]
    return sum(agree) > (0.75 if afresh else 0.5) * len(agree)
