"""Finds the two lines of each row in a returned pairs.csv, and reads its label."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext_noop

from annotator.releases.pairs import SHUFFLED
from annotator.sheets import pair_schemes, poems
from annotator.sheets.findings import Findings, Options, Unusable, comment_in, lost_only_accents
from annotator.sheets.pair_schemes import Labelled
from annotator.sheets.poems import GoldPoem
from annotator.sheets.tables import Row
from corpora.formats.answer_tables import plain
from corpora.formats.decoding import tidy
from corpora.models import Corpus
from corpora.verse import Label, fold
from corpora.verse.comparing import Pair

_SPELLINGS = {
    Label.RHYME: "rhyme rhymes r reim yes ja true wahr",
    Label.ASSONANCE: "assonance a assonanz",
    Label.NONE: "none n no norhyme nonrhyme notrhyme kein keine keiner keinreim nein false falsch",
}
_LABELS = {word: label for label, words in _SPELLINGS.items() for word in words.split()}

_NO_LABEL = gettext_noop("This is no label. It must be rhyme, assonance or none.")
_MADE_UP = gettext_noop("These two words were drawn at random, and stand in no stanza together.")
_NO_PLACE = gettext_noop("The row does not say in which stanzas and lines the two words stand.")
_NO_POEM = gettext_noop("This corpus has no such poem. It was removed, or the row comes from another corpus or site.")
_OTHER_WORDS = gettext_noop("The poem has other end words there. It was edited, or only some columns were sorted.")
_AMBIGUOUS = gettext_noop("Several poems have this id, this title and these words.")
_TWICE = gettext_noop("Several rows have different labels for this pair: %(rows)s.")


class _Name(NamedTuple):
    """How a row names its poem."""

    key: str
    title: str
    author: str


def read(corpus: Corpus, rows: Sequence[Row], options: Options) -> Findings:
    """Return what the rows say of each unit that they have pairs of."""
    found = Findings()
    answer, comment = plain(options.answer_column), plain(options.comment_column)
    leave_out = partial(_leave_out, found, answer, comment)
    finder = _Finder(corpus, {_name(row) for row in rows})
    by_poem: dict[int, dict[Pair, list[Labelled]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        label = _LABELS.get(plain(row(answer)))
        try:
            if not row(answer) and not row(comment):
                found.empty_rows += [row.name] if row("word2") else []
            elif _is_made_up(row) and label is Label.NONE and not row(comment):
                found.made_up_pairs += 1
            elif label is None:
                raise Unusable(_NO_LABEL)
            else:
                poem, pair = finder.place(row)
                by_poem[poem.text.poem.pk][pair].append(Labelled(row, label, comment_in(row, comment)))
        except Unusable as error:
            leave_out(row, error)
    history = pair_schemes.earlier_gold([finder.poems[pk] for pk in by_poem])
    for pk, pairs in by_poem.items():
        labelled = {}
        for pair, same in pairs.items():
            if len({each.label for each in same}) == 1:
                labelled[pair] = max(same, key=lambda each: len(each.comment))
                continue
            for each in same:
                leave_out(each.row, Unusable(_TWICE, rows=", ".join(other.row.name for other in same[:10])))
        pair_schemes.PoemReader(finder.poems[pk], history, options, found, leave_out).read(labelled)
    return found


def _leave_out(found: Findings, answer: str, comment: str, row: Row, error: Unusable) -> None:
    about = " · ".join(filter(None, [row("title") or row("poem"), f"{row('word1')} – {row('word2')}"]))
    found.leave_out(row, error.remark, about=about, typed=row(answer), comment=row(comment))


def _name(row: Row) -> _Name:
    return _Name(row("poem"), row("title"), row("author"))


def _is_made_up(row: Row) -> bool:
    has_place = any(row(heading) for heading in ("poem", "stanza1", "line1", "stanza2", "line2"))
    return row("basis") == SHUFFLED or not (row("basis") or has_place)


def _number(cell: str) -> int:
    """Read a stanza's or a line's number. Programs write 2.0 in a column that has gaps."""
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))).is_integer() and number >= 1:
            return int(number)
    raise Unusable(_NO_PLACE)


def _loose(key: str) -> str:
    """Return a poem's id as it is even after a spreadsheet took it for a number."""
    return re.sub(r"[.,]0$", "", key.casefold().lstrip("0"))


class _Finder:
    """Finds a row's poem by its id or else its title, among those that have the row's words in the row's places."""

    def __init__(self, corpus: Corpus, names: set[_Name]) -> None:
        by_key, by_title = defaultdict(list), defaultdict(list)
        for pk, key, title, author in corpus.poems.values_list("pk", "key", "title", "author"):
            by_key[_loose(tidy(key))].append(pk)
            by_title[tidy(title), tidy(author)].append(pk)
        self.by_key = {name: by_key.get(_loose(name.key), []) for name in names}
        self.by_title = {name: by_title.get((name.title, name.author), []) if name.title else [] for name in names}
        wanted = {pk for index in (self.by_key, self.by_title) for ids in index.values() for pk in ids}
        self.poems = {poem.text.poem.pk: poem for poem in poems.load(sorted(wanted))}
        self.spans = {pk: [span for _stanza, span in poem.text.spans()] for pk, poem in self.poems.items()}

    def place(self, row: Row) -> tuple[GoldPoem, Pair]:
        """Return the row's poem and the indexes of its two lines there, or raise Unusable."""
        if _is_made_up(row):
            raise Unusable(_MADE_UP)
        name = _name(row)
        ends = [(_number(row(f"stanza{n}")), _number(row(f"line{n}")), row(f"word{n}")) for n in (1, 2)]
        if ends[0][:2] == ends[1][:2]:
            raise Unusable(_NO_PLACE)
        # Under an id that this corpus knows, a poem of the same title is another poem.
        if not (candidates := self.by_key[name] or self.by_title[name]):
            raise Unusable(_NO_POEM)
        fitting = []
        for pk in candidates:
            first, second = (self._line(pk, *end) for end in ends)
            if first is not None and second is not None:
                fitting.append((self.poems[pk], (min(first, second), max(first, second))))
        for attribute, value in name._asdict().items() if len(fitting) > 1 else ():
            fitting = [each for each in fitting if getattr(each[0].text.poem, attribute) == value] or fitting
        if len(fitting) != 1:
            raise Unusable(_AMBIGUOUS if fitting else _OTHER_WORDS)
        return fitting[0]

    def _line(self, pk: int, stanza: int, line: int, word: str) -> int | None:
        """Return the index in the whole poem of that line, if it ends in that word."""
        spans = self.spans[pk]
        if stanza > len(spans) or line > len(spans[stanza - 1]):
            return None
        ours = self.poems[pk].text.stanzas[stanza - 1].lines[line - 1]["end_word"]
        is_same = word == ours or fold(word) == fold(tidy(ours)) or lost_only_accents(word, tidy(ours))
        return spans[stanza - 1][line - 1] if is_same else None
