"""Find and name a scholar's own fields in files, and tell which of them describe the author."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from corpora.formats.headings import AUTHOR, words_of
from corpora.formats.raw_poems import RawPoem
from corpora.verse import fields

# Keys of a poem in JSONL that always mean something to Abbacus.
POEM_KEYS = frozenset(
    {"id", "title", "author", "year", "language", "poem_groups", "assonance_groups", "problems", "stanzas"}
)
# These are ours only with a value that we might have written. With any other they are the scholar's.
YEAR_OF, DATE_WORDS, AUTHOR_FIELDS = "year_of", "date_words", "author_fields"
OUR_KEYS = POEM_KEYS | fields.RESERVED | {YEAR_OF, DATE_WORDS, AUTHOR_FIELDS}
# A slip in a few poems must not cost all the others their field.
_TOLERATED_SHARE = 0.1
_NO_VALUE = {"", "n/a", "na", "n.a.", "null", "nan", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "-"}
_OF_A_PERSON = re.compile(
    rf"(?:{AUTHOR})s?|sexe?|gender|geschlecht|sexo|sesso|born|birth\w*|died|death\w*|geb(?:urts\w*|oren)?|gestorben"
    r"|(?:todes|sterbe)\w+|lebensdaten|naissance|décès|nacimiento|nascita|nationalit\w+|nacionalidad"
)


def free_names(names: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """Return the key or heading for each field: its name, with `field_` before it where that is taken."""
    chosen = {name: name for name in names}
    for name in chosen:
        if name in taken:
            free = f"field_{name}"
            while free in taken or free in chosen.values():
                free = f"field_{free}"
            chosen[name] = free
    return chosen


def renamed(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values under names that are not ours."""
    return {free: values[name] for name, free in free_names(values, OUR_KEYS).items()}


def is_given(value: Any) -> bool:
    """Tell a value from a blank, and from a mark such as `n/a`."""
    return value.strip().lower() not in _NO_VALUE if isinstance(value, str) else value not in (None, [], {})


def set_from_rows(poems: Sequence[RawPoem], rows: Sequence[Sequence[Mapping[str, Any]]]) -> list[str]:
    """Give each poem the values in its first row that no later row contradicts, and return warnings about the rest."""
    changing = [
        dict.fromkeys(name for row in later if row is not first for name in row if row[name] != first.get(name))
        for first, *later in rows
    ]
    faults = Counter(name for names in changing for name in names)
    given = Counter(name for own, names in zip(rows, changing, strict=True) for name in {*own[0], *names})
    dropped = [name for name, count in faults.items() if count > _TOLERATED_SHARE * given[name]]
    for poem, own, names in zip(poems, rows, changing, strict=True):
        poem.extra = renamed({name: own[0][name] for name in own[0] if name not in names and name not in dropped})
    slips = [f"{name} ({count:,})" for name, count in faults.items() if name not in dropped]
    found = {
        "Columns that change within a poem, and so are not kept as fields": dropped,
        "Fields left empty in the poems whose rows disagree on them": slips,
    }
    return [f"{what}: {', '.join(names[:10])}." for what, names in found.items() if names]


def mark_author_fields(poems: Sequence[RawPoem]) -> None:
    """Mark the fields that are named as a person's, such as `gender`, unless one author's poems disagree on them."""
    names = {name for poem in poems for name in poem.extra}
    names = {name for name in names if any(map(_OF_A_PERSON.fullmatch, words_of(name)))}
    values: dict[tuple[str, str], Any] = {}
    for poem in poems:
        for name in names & poem.extra.keys():
            if poem.author and values.setdefault((poem.author, name), poem.extra[name]) != poem.extra[name]:
                names.remove(name)
    for poem in poems:
        poem.author_fields = frozenset(names & poem.extra.keys() if poem.author else ())
