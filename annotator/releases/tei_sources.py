"""The curator's own TEI files, with the gold written in."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.gold import reading
from annotator.web import streams
from corpora import formats, store
from corpora.formats import sheets
from corpora.models import Corpus, Source
from corpora.verse import InputError, Poem, fold

_LEFT_OUT = "sources/left-out.csv"


def with_gold(corpus: Corpus) -> QuerySet[Source]:
    return Source.objects.filter(format="tei", pk__in=reading.poems_with_gold(corpus).values("source")).order_by("pk")


def current(corpus: Corpus, bases: Collection[str] = ()) -> Iterator[streams.File]:
    """Reads each file's poems only when its turn comes."""

    def poems(source: Source) -> list[Poem]:
        texts = reading.gold_texts(reading.poems_with_gold(corpus).filter(source=source))
        return list(reading.only((poem for _text, poem in texts), bases))

    found = ((source, kept) for source in list(with_gold(corpus)) if (kept := poems(source)))
    if (first := next(found, None)) is None:
        raise InputError(_("No poem with gold came from a TEI file."))
    return files(chain([first], found))


def files(sources: Iterable[tuple[Source, Sequence[Poem]]]) -> Iterator[streams.File]:
    """A file that cannot be written, or a scheme that has no place in it, is listed in a last file."""
    taken: set[str] = set()
    left_out: list[tuple[object, ...]] = [("file", "poem", "stanza", "reason")]
    for source, poems in sources:
        try:
            file = formats.SourceFile(source.name, _stored(source))
            options = formats.ReadOptions(**source.options.get("read", {}))
            by_id = _InTurn(formats.read(file, options).poems, poems)
            result = formats.write_back_with_report(file, by_id, options=options)
        except InputError as error:
            left_out.append((source.name, None, None, str(error)))
            continue
        for gap in result.left_out:
            left_out.append((source.name, gap.poem, "all" if gap.stanza is None else gap.stanza + 1, gap.reason))
        yield f"sources/{_free_name(source.name, taken)}", [result.data]
    if len(left_out) > 1:
        yield _LEFT_OUT, streams.encoded(sheets.csv_lines(left_out), for_excel=True)


class _InTurn(Mapping[str, Poem]):
    """Gold poems by id. Where several of the file's poems share one, each look-up gives the next one's gold."""

    def __init__(self, printed: Iterable[Poem], gold: Iterable[Poem]) -> None:
        theirs, ours = _by_id(printed), _by_id(gold)
        self._turns = {name: deque(_placed(theirs[name], poems)) for name, poems in ours.items()}

    def __getitem__(self, name: str) -> Poem:
        turns = self._turns[name]
        turns.rotate(-1)
        return turns[-1]

    def __contains__(self, name: object) -> bool:
        return name in self._turns

    def __iter__(self) -> Iterator[str]:
        return iter(self._turns)

    def __len__(self) -> int:
        return len(self._turns)


def _by_id(poems: Iterable[Poem]) -> dict[str, list[Poem]]:
    found = defaultdict(list)
    for poem in poems:
        found[poem.id].append(poem)
    return found


def _placed(printed: Sequence[Poem], gold: Sequence[Poem]) -> Sequence[Poem]:
    """For each printed poem of one id, the gold poem that is most like it, or else an empty one."""
    if len(printed) < 2:
        return gold
    placed, free = [Poem([]) for _printed in printed], dict(enumerate(map(_traits, printed)))
    for poem in gold[: len(printed)]:
        own = _traits(poem)
        place = min((len(own ^ traits), place) for place, traits in free.items())[1]
        placed[place] = poem
        del free[place]
    return placed


def _traits(poem: Poem) -> set[str | None]:
    return {poem.title or None, *poem.lines, *(fold(word) for stanza in poem.stanzas for word in stanza.end_words)}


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
