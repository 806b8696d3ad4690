"""Tell what role a name suggests: a web page's class or type, or a word processor's style."""

import re
from functools import lru_cache

from corpora.formats.book.blocks import Role

# In order: a name with words of two kinds, such as `poem-author`, has the first.
_WORDS = {
    Role.FRAME: "nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|comments?|cookies?|share|related|ads?|noprint"
    "|noexport|catlinks|headertemplate|textdaten|boilerplate",
    Role.MATTER: "toc|contents|frontmatter|backmatter|(?:half)?titlepage|colophon|imprint|copyright|preface|foreword"
    "|afterword|index|bibliography|glossary|transnote|tnote|personae",
    Role.NOTE: "(?:foot|end|side|rear)notes?|note|references?|(?<=:)annotation|caption|bridgehead|argument"
    "|stage|stagedir|regie|anmerkung|fu(?:ß|ss)note",
    Role.EPIGRAPH: "[eé]pigra(?:ph|phe|fe)|motto|exergue",
    Role.SUBTITLE: "sub-?title|untertitel|sous-titre|dedication|widmung|dédicace",
    Role.PART: "speaker|sprecher|persona|speech-title|locuteur",
    Role.AUTHOR: "author|autor|auteur|byline|signature|poet|dichter",
    Role.TITLE: r"(?:poem|gedicht)?(?:title|titel)|titre|titolo|t[ií]tulo|heading|überschrift",
    Role.VERSE: r"(?:poem|poetry|verse?|stanza|strophe|lyrics?|gedicht|po[eè]m[ea]|lg|linegroup)(?!ion)\w*|song|hymn",
}
_NAMES = {role: re.compile(rf"(?:^|[\s_:-])(?:{words})(?:$|[\s\d_-])", re.IGNORECASE) for role, words in _WORDS.items()}


@lru_cache(maxsize=1 << 10)
def hint_of(name: str) -> Role | None:
    name = re.sub(r"(?<=[A-Za-z])(?=[A-Z][a-z])", " ", name)
    return next((role for role, words in _NAMES.items() if words.search(name)), None)
