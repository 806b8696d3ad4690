"""Tell from a table's heading, or a key in JSON, what it stands over."""

import re
from functools import lru_cache

from corpora.formats.decoding import tidy
from corpora.formats.years import kind_of_year
from corpora.verse import fold

POEM = "poem|gedicht|po[eè]me|poema|poes[ií][ae]|song|lied|sonnet|soneto|báseň|basen|wiersz|стихотворение|work"
STANZA = "stanza|stro(?:ph|f)[ea]|estrof[ae]|couplet|sloka|zwrotka|строфа"
LINE = "line|verse?|verso|zeile|verszeile|ligne|l[ií]nea|linha|riga|regel|verš|wers|строка"
_NUMBER = "(?:id|no|nr|num|number|nummer|n[uú]m[eé]ro|index|idx|n|order|position)"
_TEXT = "text[eo]?|testo|tekst|текст|content|contenido|contenu|inhalt"
AUTHOR = "author|autor(?:in|a|e)?|auteur|poet[ae]?|poète|dichter(?:in)?|verfasser|artist|writer|creator|автор|szerző"
_YEAR = "year|jahr|année|annee|año|ano|anno|jaar|rok|год|date|datum|fecha"
_HEADINGS = {
    "text": rf"(?:{POEM}|{STANZA}|{LINE})?n?(?:{_TEXT})|lyrics|lines|verses|versos|versi|zeilen|wortlaut|body"
    rf"|(?:{LINE}|text)(?:in)?(?:source|original|raw)|(?:source|original|raw|full)(?:line|text)",
    "poem": rf"(?:{POEM}|text)s?{_NUMBER}|{_NUMBER}(?:{POEM})|file(?:name)?|datei",
    "title": rf"(?:{POEM})?(?:title|titel|titre|t[ií]tulo|titolo|überschrift|n[aá]zev|tytuł|название|заглавие|cím)"
    rf"|(?:{POEM})name",
    "author": rf"(?:{AUTHOR})s?(?:(?:full)?name|nom|nombre|nome)?",
    "year": rf"(?:pub|publication|erscheinungs)?(?:{_YEAR})|published",
    "language": r"lang(?:uage|ue)?(?:code)?|sprache|idioma|lingua|taal|jazyk|язык",
    "stanza": rf"(?:{STANZA})[ns]?{_NUMBER}|{_NUMBER}(?:de)?(?:{STANZA})",
    "line": rf"(?:{LINE})[ns]?{_NUMBER}|{_NUMBER}(?:de)?(?:{LINE})",
    "scheme": r"(?:end)?(?:rhymes?|reime?|rimes?|rimas?|rijm|r[yý]m|рифма|рифмовка)?"
    r"(?:s?cheme|sch[eé]ma|pattern|letter|buchstabe|label|group)?"
    r"|(?:rhyme|reim)(?:ids?|class|sound|labels|letters)|schémaderimes?|esquema(?:derimas?)?|annotation|gold",
    "end_word": r"(?:end|last|rhyme|reim|final)(?:word|wort)",
    # What these hold shows only in their cells.
    "poem?": POEM,
    "stanza?": STANZA,
    "line?": LINE,
    "id?": _NUMBER,
}
RHYME = re.compile(r"(?i)rhym|reim|\brim[ea]|rijm|r[yý]m|рифм|sch[eé]m[ea]|esquema|annot")
_WRAPPERS = ("rendered", "value", "text", "#text", "main", "full")
_BOOK = r"b|books?|buch|band|collections?|volumes?|source|series|corpus|album|recueil|libro|journal|cycle|anthology"
_ASIDE = r"motto|epigraph|dedication|notes?|comments?|transl\w*|editor|sub|alt\w*|stanzas?|parts?|sections?"
# Words in a longer heading that make it another thing's title, author, date or text.
_NOT_THE_POEMS = {
    "title": rf"{_BOOK}|{_ASIDE}|{AUTHOR}|page|job",
    "author": _ASIDE,
    "year": rf"birth|born|death|died|geb\w*|tod\w*|sterbe\w*|naissance|mort|nacimiento|muerte|{AUTHOR}|added"
    r"|updated?|modified|access\w*|scraped?|crawl\w*|download\w*|upload\w*|retriev\w*|export\w*|digit\w*|annot\w*",
    "text": r"motto|epigraph|dedication|notes?|comments?|transl\w*|words?|tokens?|syllables?|title|licen[cs]e",
    "language": _ASIDE,
}


@lru_cache(maxsize=1 << 12)
def plain(heading: str) -> str:
    """Return the heading in small letters, without signs and without remarks in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", fold(tidy(heading[:80])).replace("#", "no").replace("°", "o"))


def words_of(heading: str) -> list[str]:
    """Return the words of a heading such as `birthYear` or `author.sex`, in small letters."""
    return [word.lower() for word in re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))]


@lru_cache(maxsize=1 << 12)
def exact_role(heading: str) -> str | None:
    """Return the role that the whole heading names. One that ends in `?` depends on the cells."""
    key = plain(heading)
    return next((role for role, pattern in _HEADINGS.items() if key and re.fullmatch(pattern, key)), None)


@lru_cache(maxsize=1 << 12)
def likely_role(heading: str) -> tuple[str, int]:
    """Return the role, or "", of a heading that may say more, as `biblio.p_title` does, and how doubtful that is."""
    if role := exact_role(heading):
        return role, int("work" in heading.lower())
    steps = heading[-200:].split(".")[-2:]
    if len(steps) > 1 and steps[-1] in _WRAPPERS and exact_role(steps[0]) in ("title", "author", "year"):
        steps.pop()
    if steps[-1].lower() == "by":
        return "author", 2
    words = words_of(" ".join(steps))
    endings = (exact_role("".join(words[start:])) or "" for start in range(len(words)))
    role = next((role for role in endings if role in ("poem", "stanza", "line", *_NOT_THE_POEMS)), None)
    role = role or (exact_role(steps[-1]) if len(steps) > 1 else None) or ""
    dated = any(re.fullmatch(rf"(?:entstehungs|druck)?(?:{_YEAR})", word) for word in words)
    if not role and (dated or kind_of_year(steps[-1])) and "edition" not in words[-1:]:
        role = "year"
    # A record's date of creation is a full date; only a poem's is a year.
    if role == "year" and "created" in words and "year" not in words:
        return "", 0
    if any(re.fullmatch(_NOT_THE_POEMS.get(role, ""), word) for word in words):
        return "", 0
    return role, 2 + any(re.fullmatch(_BOOK, word) for word in words)
