"""Take over what a file says about the poems that the corpus has from it already."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from django.db.models import Q
from more_itertools import chunked

from annotator.editing import edits
from annotator.editing.storing import PoemChanged
from annotator.importing.again.comparing import Change, Comparison, Match
from annotator.importing.items import Again
from annotator.importing.report import FileReport
from annotator.metadata import details
from annotator.metadata.updating import update_details
from annotator.models import User
from corpora import texts, verse
from corpora.models import Corpus, Poem, Source


class Update:
    """The changes that one file makes to stored poems. They are gathered first, and saved once all is read."""

    def __init__(self, comparison: Comparison, again: Again, report: FileReport) -> None:
        self.comparison, self.report = comparison, report
        self.is_wanted, self._overwrite = again in (Again.UPDATE, Again.OVERWRITE), again == Again.OVERWRITE
        # By the id of the stored poem.
        self.details: dict[int, verse.Poem] = {}
        self._texts: list[tuple[Poem, list[verse.Stanza]]] = []
        self._matches: list[tuple[list[verse.Poem], list[int]]] = []

    def take(self, match: Match) -> bool:
        """Note what the match changes. Return whether its text will change."""
        changes = self.comparison.changes(match, overwrite=self._overwrite)
        self.report.matched += len(match.stored)
        if not self.is_wanted:
            self.report.not_updated += len(changes)
            return False
        self.report.updated += len(changes)
        self.details |= {change.stored.poem.pk: _new_details(change) for change in changes if change.details}
        new_texts = [(change.stored.poem, change.stanzas) for change in changes if change.stanzas]
        self._texts += new_texts
        if new_texts:
            self._matches.append((match.read, [text.poem.pk for text in match.stored]))
        return bool(new_texts)

    def save_texts(self, by: User | None, progress: Callable[[], None]) -> Iterator[Match]:
        """Edit the poems, and yield their matches with the new text.

        Each poem has a transaction of its own, since one for a whole book would keep students waiting.
        """
        for poem, stanzas in self._texts:
            progress()
            try:
                edits.replace_text(poem, verse.Poem(stanzas), version=poem.version, by=by)
            except PoemChanged:
                self.report.updated -= 1
                self.report.edited_meanwhile += 1
                self.details.pop(poem.pk, None)
        for read, ids in self._matches:
            stored = {text.poem.pk: text for text in texts.load(Poem.objects.filter(pk__in=ids))}
            yield Match(read, [stored[pk] for pk in ids if pk in stored])

    def move_poems(self, new: Source) -> None:
        """Let a new edition take the place of the old file, so that the next one is compared with it."""
        if not self.is_wanted:
            return
        # A table made from a TEI file must not cut the poems off from the file that their gold is written into.
        old = {each.pk: each for each in self.comparison.editions if each.format == new.format}
        old = {pk: source for pk, source in old.items() if source.sha256 != new.sha256}
        ids = [poem.pk for group in self.comparison.groups for poem in group.stored if poem.source_id in old]
        for batch in chunked(ids, 400):
            Poem.with_hidden.filter(Q(pk__in=batch) | Q(joined_to__in=batch)).update(source=new)
        if ids:
            _inherit_terms(new, list(old.values()))


def save_details(corpus: Corpus, updates: Sequence[Update], by: User | None) -> None:
    """Save the new details from all files of an import as one change, which can be undone."""
    updates = [update for update in updates if update.details]
    poems = {pk: poem for update in updates for pk, poem in update.details.items()}
    subject = ", ".join(update.report.name for update in updates[:3]) + (", …" if updates[3:] else "")
    if change := update_details(corpus, poems, subject=subject, by=by):
        for update in updates:
            update.report.details_change = change.pk


def _inherit_terms(new: Source, old: Sequence[Source]) -> None:
    new.licence = new.licence or next((source.licence for source in old if source.licence), "")
    new.label_origin = new.label_origin or next((source.label_origin for source in old if source.label_origin), "")
    new.save(update_fields=["licence", "label_origin"])


def _new_details(change: Change) -> verse.Poem:
    """Return the file's poem with nothing but the details that are to be taken."""
    read, keys = change.read, change.details.keys()
    has_year = bool(keys & {details.YEAR, details.YEAR_OF})
    return replace(
        read,
        stanzas=[],
        scheme=None,
        title=read.title if details.TITLE in keys else None,
        author=read.author if details.AUTHOR in keys else None,
        language=read.language if details.LANGUAGE in keys else None,
        year=read.year if has_year else None,
        extra={name: value for name, value in read.fields.items() if details.field_key(name) in keys},
    )
