"""Writes the gold into copies of the curator's own TEI files."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from more_itertools import peekable

from annotator.gold import reading
from annotator.models import Basis
from annotator.releases import source_poems
from annotator.web import streams
from corpora import formats, store
from corpora.formats import spreadsheets
from corpora.formats.tei.writeback import write_in_order
from corpora.models import Corpus, Source
from corpora.verse import InputError, Poem

_LEFT_OUT = "sources/left-out.csv"


def with_gold(corpus: Corpus, *, unread: bool = False) -> QuerySet[Source]:
    poems = reading.poems_with_gold(corpus, unread=unread)
    return Source.objects.filter(format="tei", pk__in=poems.values("source")).order_by("pk")


def current(corpus: Corpus, bases: Collection[str] = (), *, keep_source: bool = False) -> Iterator[streams.File]:
    """Return the TEI files with the current gold. Each file's poems are read only when its turn comes."""
    unread = Basis.UNREAD in bases

    def poems(source: Source) -> list[Poem]:
        texts = reading.gold_texts(reading.poems_with_gold(corpus, unread=unread).filter(source=source), unread=unread)
        return list(reading.only((poem for _text, poem in texts), bases))

    found = peekable((source, kept) for source in list(with_gold(corpus, unread=unread)) if (kept := poems(source)))
    if not found:
        raise InputError(_("No poem with gold came from a TEI file."))
    return files(found, keep_source=keep_source)


def files(sources: Iterable[tuple[Source, Sequence[Poem]]], *, keep_source: bool = False) -> Iterator[streams.File]:
    """Yield each file with its gold, and then a list of the files and schemes that could not be written.

    With `keep_source`, stanzas without gold keep the file's schemes, marked as not gold.
    """
    taken: set[str] = set()
    left_out: list[tuple[object, ...]] = [("file", "poem", "stanza", "reason")]
    for source, poems in sources:
        try:
            file = formats.SourceFile(source.name, _stored(source))
            options = formats.ReadOptions(**source.options.get("read", {}))
            in_order, unplaced = source_poems.deal_out(poems, list(formats.read(file, options, stored=True).poems))
            result = write_in_order(file, in_order, options=options, keep_source=keep_source)
        except InputError as error:
            left_out.append((source.name, None, None, str(error)))
            continue
        for gap in result.left_out + unplaced:
            left_out.append((source.name, gap.poem, "all" if gap.stanza is None else gap.stanza + 1, gap.reason))
        yield f"sources/{_unused_name(source.name, taken)}", [result.data]
    if len(left_out) > 1:
        yield _LEFT_OUT, streams.encoded(spreadsheets.csv_lines(left_out), for_excel=True)


def _stored(source: Source) -> bytes:
    try:
        return store.get(source.sha256)
    except InputError:
        # The store's own message has a path of this computer, which must not be published.
        raise InputError("The site's copy of this file is missing.") from None


def _unused_name(name: str, taken: set[str]) -> str:
    """Return the file's own name, as far as every file system allows it, and numbered if another file has it."""
    base = re.sub(r"(?i)(\.xml)?(\.gz)?$", "", re.split(r"[/\\]", name)[-1])
    stem = re.sub(r"[^\w.,+-]", "_", base).strip(".-").encode()[:200].decode(errors="ignore") or "source"
    free, number = stem, 1
    while free.casefold() in taken:
        number += 1
        free = f"{stem}-{number}"
    taken.add(free.casefold())
    return f"{free}.xml"
