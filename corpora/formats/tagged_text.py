"""Turn what `tag --to text` wrote into ordinary text with a column of rhyme letters."""

import re

# Under each scheme.
_CAPTION = re.compile(r"(?m)^  \[[^\n\[\]]+, (?:\d{1,2}% sure|a guess)\]$")
# With `--kinds`, after a line's rhyme letter.
_KINDS = re.compile(
    r"(?m)(  (?:[A-Za-z]\d{0,3}|-))  (?:masculine|feminine|dactylic)"
    r"(?: +(?:identical|rich|perfect|imperfect)(?: \(.{1,300}\))?)?$"
)
# Alone above a poem. A line of verse has two spaces before its letter.
_TITLE_AND_AUTHOR = re.compile(r"(?:\A|(?<=\n\n\n))(?!Title: |Author: |.*  )(.{1,1000}) · (.{1,300})(?=\n\n)")


def as_plain(text: str) -> str:
    """Take away the kinds of rhyme, and give a heading's title and author a line each. Other text stays as it is."""
    text = _KINDS.sub(r"\1", text)
    return _TITLE_AND_AUTHOR.sub(r"Title: \1\nAuthor: \2", text) if _CAPTION.search(text) else text
