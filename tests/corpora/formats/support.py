"""A few verses, and short ways to read them."""

import io

import openpyxl

from corpora import formats
from corpora.formats import spreadsheets
from corpora.verse import notation

EBB = [
    "The harbour empties with the tide,",
    "A gull walks out alone,",
    "And every boat lies on its side",
    "Among the weed and stone.",
]
FLOOD = [
    "The water shoulders up the quay,",
    "The ropes begin to strain,",
    "And all the boats look out to sea",
    "And lift their heads again.",
]
MILL = [
    "Die Mühle steht am grünen Bach,",
    "Ihr Rad ist müd und schwer,",
    "Der Müller schläft schon unterm Dach",
    "Und hört es längst nicht mehr.",
]
BOAT = ["Le bateau rêve près du quai,", "La mer était déjà très loin,", "Où donc est passé l’été gai,", "Ô ma sœur ?"]


def document(data, name="poems", **options):
    file = formats.SourceFile(name, data.encode() if isinstance(data, str) else data)
    result = formats.read(file, formats.ReadOptions(**options))
    result.poems = list(result.poems)
    return result


def poems(data, name="poems", **options):
    return document(data, name, **options).poems


def lines(found):
    return [[stanza.lines for stanza in poem.stanzas] for poem in found]


def schemes(found):
    return [stanza.scheme and notation.write(stanza.scheme) for poem in found for stanza in poem.stanzas]


def codes(holder):
    return [problem.code for problem in holder.problems]


def text(*blocks):
    return "\n\n".join(block if isinstance(block, str) else "\n".join(block) for block in blocks) + "\n"


def lg(verses, attributes=""):
    return f"<lg {attributes}>{''.join(f'<l>{verse}</l>' for verse in verses)}</lg>"


def tei(body, header=""):
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>'


def original_lines(stanza):
    """The lines as the file had them."""
    lines = list(stanza.lines)
    for done in reversed(stanza.repairs):
        lines[done.line : done.line + len(done.after)] = done.before
    return lines


def read_rows(file):
    return [row for _, row in next(spreadsheets.read_sheets(file)).rows if any(row)]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
