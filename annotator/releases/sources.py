"""The curator's own TEI files, with the gold written in."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.releases import reading, streams
from corpora import formats, store
from corpora.formats import sheets
from corpora.models import Corpus, Source
from corpora.verse import InputError, Poem

_LEFT_OUT = "sources/left-out.csv"


def with_gold(corpus: Corpus) -> QuerySet[Source]:
    return Source.objects.filter(format="tei", pk__in=reading.poems_with_gold(corpus).values("source")).order_by("pk")


def current(corpus: Corpus, bases: Collection[str] = ()) -> Iterator[streams.File]:
    """Reads each file's poems only when its turn comes."""
    found = list(with_gold(corpus))
    if not found:
        raise InputError(_("No poem with gold came from a TEI file."))

    def poems(source: Source) -> list[Poem]:
        texts = reading.gold_texts(reading.poems_with_gold(corpus).filter(source=source))
        return list(reading.only((poem for _text, poem in texts), bases))

    return files((source, poems(source)) for source in found)


def files(sources: Iterable[tuple[Source, Sequence[Poem]]]) -> Iterator[streams.File]:
    """A file that cannot be written, or a scheme that has no place in it, is listed in a last file."""
    taken: set[str] = set()
    left_out: list[tuple[object, ...]] = [("file", "poem", "stanza", "reason")]
    for source, poems in sources:
        try:
            file = formats.SourceFile(source.name, _stored(source))
            options = formats.ReadOptions(**source.options.get("read", {}))
            result = formats.write_back_with_report(file, {poem.id: poem for poem in poems}, options=options)
        except InputError as error:
            left_out.append((source.name, None, None, str(error)))
            continue
        for gap in result.left_out:
            left_out.append((source.name, gap.poem, "all" if gap.stanza is None else gap.stanza + 1, gap.reason))
        yield f"sources/{_free_name(source.name, taken)}", [result.data]
    if len(left_out) > 1:
        yield _LEFT_OUT, streams.encoded(sheets.csv_lines(left_out), for_excel=True)


def _stored(source: Source) -> bytes:
    try:
        return store.get(source.sha256)
    except InputError:
        # The store's own message has a path of this computer, which must not be published.
        raise InputError("The site's copy of this file is missing.") from None


def _free_name(name: str, taken: set[str]) -> str:
    """The file's own name, as far as every file system allows it, and numbered if another file has it."""
    base = re.sub(r"(?i)(\.xml)?(\.gz)?$", "", re.split(r"[/\\]", name)[-1])
    stem = re.sub(r"[^\w.,+-]", "_", base).strip(".-").encode()[:200].decode(errors="ignore") or "source"
    free, number = stem, 1
    while free.casefold() in taken:
        free = f"{stem}-{(number := number + 1)}"
    taken.add(free.casefold())
    return f"{free}.xml"
