"""Abbacus's own letters for schemes: `abba`, `-a-a`, `aaA`, `aabb a~b`, `a2`."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from string import ascii_lowercase

from corpora.verse.scheme import Scheme, SchemeError

LETTER = r"[A-Za-z](?:[2-9]|[1-9][0-9]+)?(?![0-9])"
_TOKEN = re.compile(rf"{LETTER}|-")
_JOIN = re.compile(rf"{LETTER}(?:\s*~\s*{LETTER})+")
_COLOURS = 7
# Enough for a poem of 100,000 lines.
MOST_CHARACTERS = 500_000


def letter(number: int) -> str:
    """0 is `a`, 25 is `z`, 26 is `a2`."""
    lap, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(lap + 1) if lap else "")


def refuse_too_long(text: str) -> None:
    """Call this before any other work on a scheme's text."""
    if len(text) > MOST_CHARACTERS:
        raise SchemeError("The scheme is too long: it may have 500,000 characters.")


def parse(text: str, lines: int | None = None) -> Scheme:
    """Read a scheme. With `lines`, refuse one of another length."""
    refuse_too_long(text)
    joins = [re.split(r"\s*~\s*", join) for join in _JOIN.findall(text)]
    body = _JOIN.sub("", text)
    if stray := _TOKEN.sub("", body).split():
        raise SchemeError(f"“{stray[0][0]}” has no meaning in a scheme: use letters, and - for an unrhymed line.")
    tokens = _TOKEN.findall(body)
    if not tokens:
        raise SchemeError("The scheme has no letters.")
    if lines is not None and len(tokens) != lines:
        raise SchemeError(f"The scheme has {len(tokens)} letters for {lines} lines.")
    return from_letters(tokens, joins)


def parse_search(text: str) -> Scheme:
    """A scheme that someone looks for. Wholly in capitals is how many write plain rhyme."""
    return parse(text.lower() if text.isupper() else text)


def from_letters(tokens: Sequence[str], joins: Iterable[Sequence[str]] = ()) -> Scheme:
    """Build a scheme from one token a line and the lists of letters that share their vowels."""
    vowels = {token.lower(): token.lower() for token in tokens}
    members = {name: [name] for name in vowels}
    for join in joins:
        if missing := [name for name in join if name.lower() not in vowels]:
            raise SchemeError(f"“{'~'.join(join)}” names the letter {missing[0]}, which no line has.")
        # The smaller groups move, so that many joins stay quick.
        *smaller, largest = sorted({vowels[name.lower()] for name in join}, key=lambda group: len(members[group]))
        for group in smaller:
            vowels.update(dict.fromkeys(members[group], largest))
            members[largest] += members.pop(group)
    groups: list[Hashable] = [token if token.islower() else i for i, token in enumerate(tokens)]
    wide: list[Hashable] = [i if token == "-" else vowels[token.lower()] for i, token in enumerate(tokens)]
    return Scheme(groups, wide)


def letters(scheme: Scheme, *, dashes: bool = False) -> tuple[list[str], list[list[str]]]:
    """Return one token a line, and the joins. With `dashes`, unrhymed lines are `-`."""
    size, wide_size = Counter(scheme.groups), Counter(scheme.wide_groups)
    rhymes: dict[int, list[int]] = {}
    for group, wide in dict(zip(scheme.groups, scheme.wide_groups, strict=True)).items():
        if size[group] > 1:
            rhymes.setdefault(wide, []).append(group)
    names: dict[int, str] = {}
    tokens = []
    for group, wide in zip(scheme.groups, scheme.wide_groups, strict=True):
        if dashes and wide_size[wide] == 1:
            tokens.append("-")
            continue
        only_vowels = size[group] == 1 and wide_size[wide] > 1
        # A capital borrows the letter of the first rhyme that has its vowels.
        owner = rhymes.get(wide, [-1 - wide])[0] if only_vowels else group
        name = names.setdefault(owner, letter(len(names)))
        tokens.append(name.upper() if only_vowels else name)
    return tokens, [[names[group] for group in groups] for groups in rhymes.values() if len(groups) > 1]


def colours(scheme: Scheme) -> list[int | None]:
    """Return the number of each line's colour, from 0 to 6, or None for a line that is linked to no other."""
    size = Counter(scheme.wide_groups)
    linked = {group: n for n, group in enumerate(group for group in size if size[group] > 1)}
    return [linked[group] % _COLOURS if group in linked else None for group in scheme.wide_groups]


def write(scheme: Scheme, *, dashes: bool = False) -> str:
    tokens, joins = letters(scheme, dashes=dashes)
    return " ".join(["".join(tokens), *("~".join(join) for join in joins)])
