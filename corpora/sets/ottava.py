"""Build the Italian and Portuguese sets. Their test poems are in ottava rima, so the form gives the labels."""

import json
from collections.abc import Iterable
from dataclasses import replace

from corpora import formats
from corpora.sets.unlabelled import stanzas_of
from corpora.verse import Poem, Scheme, Stanza

_ITALIAN_TEST_FILE = "la_spagna"
# Most are named after their poet.
_ITALIAN_TRAINING_FILES = (
    "andrea_bellacci", "anselmo_calderoni", "antonio_calzaiuolo", "antonio_di_guido", "antonio_di_meglio", "benuccio",
    "bernardino_baldi", "camillo_scroffa", "carlo_porta", "dante_alighieri",
    "detto_il_burchiello_domenico_di_giovanni", "detto_il_pigna_giovan_battista_nicolucci", "feo_belcari",
    "francesco_berni", "francesco_d_altobianco_alberti", "francesco_del_benino", "francesco_petrarca",
    "francesco_scambrilla", "giacomo_leopardi", "giacomo_lubrano", "giosue_carducci", "giovannale_pandolfini",
    "giovanni_boccaccio", "giovanni_di_iacopo_pigli", "giovanni_dondi_dall_orologio", "giovanni_pascoli",
    "giovanni_prati", "girolamo_fontanella", "giuseppe_giusti", "guido_gozzano", "guido_guinizzelli", "i",
    "iacopo_sannazaro", "jacopo_da_bibbiena", "jacopo_donati", "lorenzo_benci", "luigi_borra", "marc_antonio_epicuro",
    "michelangelo_buonarroti", "niccolo_soderini", "piero_degli_albizzi", "pietro_aretino", "scipione_errico",
    "serafino_aquilano", "terramagnino_da_pisa", "veronica_franco",
)  # fmt: skip
ITALIAN_FILES = rf"({'|'.join((_ITALIAN_TEST_FILE, *_ITALIAN_TRAINING_FILES))})\.json"
# Project Gutenberg's names for a book in UTF-8, Latin-1 and ASCII, which also sort in that order.
PORTUGUESE_FILES = r"3333(-[08])?\.txt"

_OTTAVA_RIMA = Scheme("abababcc")
_TESTED_IN_A_CANTO = 12
_TESTED_IN_THE_LUSIADS = 550
_PASSAGE = 10


def read_italian(file: formats.SourceFile) -> list[Poem]:
    return [
        Poem(stanzas_of(work["text"], "verse"), id=f"{file.name}#{number}", author=work.get("author"), language="it")
        for number, work in enumerate(json.loads(file.data))
    ]


def split_italian(poems: Iterable[Poem]) -> tuple[list[Poem], list[Poem]]:
    """Return the training poems without labels, and the first stanzas of each canto of La Spagna."""
    train, test = [], []
    for poem in poems:
        if not poem.id.startswith(_ITALIAN_TEST_FILE):
            train.append(poem)
        elif stanzas := _octaves([poem])[:_TESTED_IN_A_CANTO]:
            test.append(replace(poem, stanzas=stanzas))
    return train, test


def read_portuguese(file: formats.SourceFile) -> list[Poem]:
    """Return the first half of Os Lusíadas, in passages of ten stanzas."""
    book = formats.read(file, formats.ReadOptions(language="pt"))
    stanzas = _octaves(book.poems)[:_TESTED_IN_THE_LUSIADS]
    return [
        Poem(stanzas[start : start + _PASSAGE], id=f"lusiadas-{start}", language="pt")
        for start in range(0, len(stanzas), _PASSAGE)
    ]


def _octaves(poems: Iterable[Poem]) -> list[Stanza]:
    """Return the stanzas of eight lines, labelled as ottava rima."""
    stanzas = (stanza for poem in poems for stanza in poem.stanzas)
    return [Stanza(stanza.lines, scheme=_OTTAVA_RIMA) for stanza in stanzas if len(stanza.lines) == 8]
