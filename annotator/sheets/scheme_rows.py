"""Finds the stanza or poem of each row in a returned sheet, and reads what was typed there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext_noop

from annotator.sheets import letters, poems, row_ids
from annotator.sheets.findings import Findings, Given, Options, Unusable, comment_in, lost_only_accents
from annotator.sheets.poems import GoldPoem
from annotator.sheets.row_ids import RowId
from annotator.sheets.tables import Row
from annotator.sheets.writing import LONGEST_CELL, verse_of
from corpora.formats.answer_tables import plain
from corpora.formats.decoding import tidy
from corpora.models import Corpus, Poem, Scope, Unit
from corpora.verse import Scheme, end_word, fingerprint, fold

_NO_ID = gettext_noop("The row has no id, or its id was changed.")
_CHANGED = gettext_noop("The stanza's lines or end words have been changed since the sheet was made.")
_GONE = gettext_noop("The stanza has been removed, or joined to another, since the sheet was made.")
_UNKNOWN = gettext_noop("This corpus has no such stanza. The row may come from another corpus or site.")
_OTHER_VERSE = gettext_noop(
    "The verse is not the one that the row's id names. It was edited, or only some of the columns were sorted."
)
_TWICE = gettext_noop("Several rows have different schemes for this stanza: %(rows)s.")
_EMPTIED = gettext_noop("The scheme was deleted, and no other typed.")
_VERSE_DIFFERS = gettext_noop("The row's verse differs within its lines. The corpus keeps its own text.")
_LETTERS_RECUR = gettext_noop("Every stanza begins with the same letter. That was read as a rhyme across stanzas.")
_BY_TEXT = gettext_noop("Found by its poem and end words, since its id is not from this corpus.")


class _Place(NamedTuple):
    poem: GoldPoem
    unit: Unit
    by_text: bool = False


def read(corpus: Corpus, rows: Sequence[Row], options: Options) -> Findings:
    """Return what the rows say. Each row ends up with a unit, among the empty ones, or left out with a reason."""
    found, finder = Findings(), _Finder(corpus, rows)
    answer, comment = plain(options.answer_column), plain(options.comment_column)
    by_unit: dict[tuple[int, int | None], list[tuple[Row, Given]]] = defaultdict(list)

    def leave_out(row: Row, error: Unusable) -> None:
        first_line = tidy(row.cells.get("verse", "").strip().partition("\n")[0])
        about = " · ".join(filter(None, [row("title"), first_line]))
        found.leave_out(row, error.remark, about=about, typed=row(answer), comment=row(comment))

    for row in rows:
        row_id = row_ids.parse(row("id"))
        # In a column that the co-author added, an empty cell is no deletion.
        is_emptied = bool(row_id and row_id.came_filled_in and answer == "scheme")
        if not row(answer) and not row(comment) and not is_emptied:
            found.empty_rows += [row.name] if row_id else []
            if row_id and row_id.came_filled_in and (place := finder.by_id(row_id)):
                _note_seen(found, place)
            continue
        try:
            if row_id is None:
                raise Unusable(_NO_ID)
            place = finder.place(row, row_id)
            if row_id.came_filled_in:
                _note_seen(found, place)
            given = _given(row, row_id, place, options)
        except Unusable as error:
            leave_out(row, error)
        else:
            by_unit[given.key].append((row, given))
            found.found_by_text += place.by_text
    for same in by_unit.values():
        try:
            found.given.append(_merged([given for _row, given in same]))
        except Unusable as error:
            for row, _given_there in same:
                leave_out(row, error)
    remarks = {sentence for given in found.given for sentence, _values in given.remarks}
    found.guesses |= {"capitals"} if remarks & {letters.CAPITALS_AS_RHYME, letters.CAPITALS_AS_ASSONANCE} else set()
    found.guesses |= {"x_is_a_letter"} if letters.X_AS_UNRHYMED in remarks else set()
    return found


def _note_seen(found: Findings, place: _Place) -> None:
    units = place.poem.text.units if place.unit.scope == Scope.POEM else [place.unit]
    found.seen.update(unit.pk for unit in units)


def _given(row: Row, row_id: RowId, place: _Place, options: Options) -> Given:
    poem, unit, by_text = place
    cell, gold = row(plain(options.answer_column)), poem.scheme(unit)
    given = Given(poem=poem, unit=unit, rows=[row.name], scheme=None, typed=cell, blind=row_id.is_blank)
    given.comment = comment_in(row, plain(options.comment_column))
    given.sent = gold if row_id.was_sent(gold) else None
    given.remarks += [(_BY_TEXT, {})] if by_text else []
    given.remarks += [] if _has_same_verse(row, unit) else [(_VERSE_DIFFERS, {})]
    if row_id.was_sent(as_written := letters.literal(cell)):
        given.scheme = as_written
    elif cell:
        sent_assonance = bool(given.sent and given.sent.assonance_groups)
        given.scheme, guesses = letters.read(cell, len(unit.lines), options, sent_assonance=sent_assonance)
        given.remarks += [(guess, {}) for guess in guesses]
    elif not given.comment:
        raise Unusable(_EMPTIED)
    if row_id.was_sent(given.scheme):
        given.sent, given.untouched = given.scheme, True
    elif row_id.is_whole and given.scheme and _may_start_afresh(poem, given.scheme):
        given.remarks.append((_LETTERS_RECUR, {}))
    return given


def _may_start_afresh(poem: GoldPoem, scheme: Scheme) -> bool:
    """Tell whether all stanzas begin with one letter, as they do when someone letters each on its own."""
    firsts = [scheme.groups[span.start] for _stanza, span in poem.text.spans() if span]
    return len(firsts) > 1 and len(set(firsts)) == 1


def _has_same_verse(row: Row, unit: Unit) -> bool:
    """Tell whether the row still has the unit's verse, if it has any. Raise Unusable if even its end words differ."""
    cell, ours = row.cells.get("verse", ""), verse_of(unit)
    if not cell.strip() or len(ours) > LONGEST_CELL or cell == ours:
        return True
    if fingerprint([tidy(cell)]) == fingerprint([tidy(ours)]) or lost_only_accents(tidy(cell), tidy(ours)):
        return True
    if _end_words(cell) != _end_words(ours):
        raise Unusable(_OTHER_VERSE)
    return False


def _end_words(verse: str) -> list[str]:
    return [fold(end_word(tidy(line))) for line in verse.splitlines() if line.strip()]


def _merged(same: Sequence[Given]) -> Given:
    """Make one of the rows for one unit. A row that was left as it came yields to a copy that was changed."""
    answers = [given for given in same if given.scheme and not given.untouched]
    rows = [row for given in same for row in given.rows]
    if len({given.scheme for given in answers}) > 1:
        raise Unusable(_TWICE, rows=", ".join(rows[:10]))
    chosen = next(iter(answers or [given for given in same if given.scheme] or same))
    chosen.rows, chosen.blind = rows, all(given.blind for given in same)
    chosen.comment = "\n".join(dict.fromkeys(given.comment for given in same if given.comment))
    return chosen


class _Finder:
    """Finds a row's unit by its id or, for a sheet from elsewhere, by its poem, stanza number and end words."""

    def __init__(self, corpus: Corpus, rows: Sequence[Row]) -> None:
        self.corpus = corpus
        units = Unit.with_hidden.filter(poem__corpus=corpus, scope=Scope.STANZA)
        self.poem_of = dict(units.values_list("pk", "poem"))
        ids = [(row, row_id) for row in rows if (row_id := row_ids.parse(row("id")))]
        named = {self._poem_id(row_id) for _row, row_id in ids}
        self.poems = {poem.text.poem.pk: poem for poem in self._load(named)}
        self.stanzas = {unit.pk: unit for poem in self.poems.values() for unit in poem.text.stanzas}
        self.by_text = self._index([row for row, row_id in ids if not self.by_id(row_id)])

    def _poem_id(self, row_id: RowId) -> int | None:
        return row_id.number if row_id.is_whole else self.poem_of.get(row_id.number)

    def _load(self, wanted: Iterable[int | None]) -> Iterable[GoldPoem]:
        return poems.load(sorted(set(self.corpus.poems.values_list("pk", flat=True)).intersection(wanted)))

    def _index(self, rows: Sequence[Row]) -> dict[tuple[str, str], list[_Place]]:
        """Return the units of the poems that the rows name by id or title, by their number and end words."""
        keys, titles = ({row(heading) for row in rows} - {""} for heading in ("poem", "title"))
        listed = self.corpus.poems.values_list("pk", "key", "title") if rows else ()
        index = defaultdict(list)
        for poem in self._load(pk for pk, key, title in listed if key in keys or title in titles):
            for unit in [*poem.text.stanzas, poem.whole]:
                index[str(poem.number(unit) or "all"), row_ids.words_hash(unit)].append(_Place(poem, unit, True))
        return index

    def _named(self, row_id: RowId) -> _Place | None:
        if not (poem := self.poems.get(self._poem_id(row_id) or 0)):
            return None
        unit = poem.whole if row_id.is_whole else self.stanzas.get(row_id.number)
        return _Place(poem, unit) if unit else None

    def by_id(self, row_id: RowId) -> _Place | None:
        place = self._named(row_id)
        return place if place and row_ids.words_hash(place.unit) == row_id.words else None

    def place(self, row: Row, row_id: RowId) -> _Place:
        """Return the row's unit, or raise Unusable."""
        if place := self.by_id(row_id):
            return place
        alike = self.by_text.get(("all" if row_id.is_whole else row("stanza"), row_id.words), [])
        by_key = [place for place in alike if place.poem.text.poem.key == row("poem")]
        by_title = [place for place in alike if row("title") and place.poem.text.poem.title == row("title")]
        if len(found := by_key or by_title) == 1:
            return found[0]
        raise Unusable(self._why_lost(row, row_id))

    @cached_property
    def _names(self) -> dict[int, tuple[str, str]]:
        listed = Poem.with_hidden.filter(corpus=self.corpus).values_list("pk", "key", "title")
        return {pk: (key, title) for pk, key, title in listed}

    def _why_lost(self, row: Row, row_id: RowId) -> str:
        # Another site gives the same numbers to other poems.
        named = self._names.get(self._poem_id(row_id) or 0)
        if not named or (row("poem") not in ("", named[0]) and row("title") != (named[1] or None)):
            return _UNKNOWN
        return _CHANGED if self._named(row_id) else _GONE
