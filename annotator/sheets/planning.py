"""Holds what a table says against the gold and the co-author's earlier answers, and so finds what saving would do."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext_noop

from annotator import agreement
from annotator.metadata.sheets.staging import Table
from annotator.models import Annotation, Basis, User
from annotator.models.sheets import AnswerSheet
from annotator.releases import pairs
from annotator.review.gold_parts import differing_pairs
from annotator.review.scheme_fitting import fits
from annotator.sheets import pair_rows, scheme_rows, tables, writing
from annotator.sheets.findings import Findings, Given, Options
from corpora.formats.answer_tables import Kind, plain
from corpora.models import Corpus, Scope
from corpora.verse import Scheme, notation

_MOST_ROWS_NAMED = 8
_REPLACES = gettext_noop("This replaces their earlier answer %(letters)s.")
_SAW_GOLD = gettext_noop("Not blind, since this person had the gold in an earlier sheet.")


class Outcome(StrEnum):
    DIFFERS = "differs"
    COMMENTED = "commented"  # a comment, with the gold's scheme or none
    TAKEN_BACK = "taken_back"  # the gold again, where an earlier sheet had a correction
    NO_GOLD = "no_gold"
    AGREES = "agrees"
    # The rest is not stored.
    REPEATED = "repeated"
    OUTDATED = "outdated"  # as it was sent, but the gold has changed since
    UNTOUCHED = "untouched"


STORED = (Outcome.DIFFERS, Outcome.COMMENTED, Outcome.TAKEN_BACK, Outcome.NO_GOLD, Outcome.AGREES)


@dataclass(frozen=True)
class Entry:
    """What becomes of one unit. `given.scheme` is None where the table has no scheme of the co-author's own."""

    given: Given
    outcome: Outcome
    earlier: Annotation | None


@dataclass(frozen=True)
class Plan:
    options: Options
    findings: Findings
    entries: list[Entry]
    headings: list[str]
    other_columns: list[str]

    @property
    def to_store(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.outcome in STORED]

    @property
    def stamp(self) -> str:
        """Return a hash of all that saving would do, to tell whether that is still what a preview showed."""
        steps = [(e.given.key, e.outcome.value, e.given.scheme, e.given.comment, e.given.blind) for e in self.to_store]
        replaced = [entry.earlier.pk for entry in self.to_store if entry.earlier]
        return hashlib.sha256(repr((steps, replaced)).encode()).hexdigest()[:16]


def make(corpus: Corpus, kind: Kind, found: Sequence[Table], options: Options, person: User | None) -> Plan:
    """Work out what the tables would add as the person's answers. It changes nothing."""
    headings, fields = tables.headings_of(found), list(corpus.fields.values_list("name", flat=True))
    if kind == Kind.SHEET:
        ours, answers, read = list(writing.COLUMNS), "scheme", scheme_rows.read
        options = _with_columns(options, headings, answers)
    else:
        ours, answers, read = [*pairs.COLUMNS, "count", "split", *fields], "label", pair_rows.read
        ours += [f"field_{name}" for name in fields]
        options = _with_columns(options, headings, answers, not_comments=fields)
    findings = read(corpus, list(tables.rows_of(found)), options) if options.answer_column else Findings()
    others = tables.other_columns(found, [*ours, options.answer_column, options.comment_column])
    return Plan(options, findings, _entries(corpus, findings, options, person), headings, others)


def _with_columns(options: Options, headings: Sequence[str], answers: str, not_comments: Sequence[str] = ()) -> Options:
    """Fill in the headings of the answers and the comments, where the curator has chosen none that the table has."""
    by_plain = {plain(heading): heading for heading in headings}
    usual = tables.comment_heading(heading for heading in headings if heading not in not_comments)
    answer = by_plain.get(plain(options.answer_column)) or by_plain.get(answers, "")
    comment = by_plain.get(plain(options.comment_column)) or usual
    return replace(options, answer_column=answer, comment_column="" if comment == answer else comment)


def _entries(corpus: Corpus, findings: Findings, options: Options, person: User | None) -> list[Entry]:
    earlier: dict[int, Annotation] = {}
    seen = set(findings.seen)
    if person and person.pk:
        own = Annotation.objects.filter(unit__poem__corpus=corpus, annotator=person, campaign=None)
        earlier = {each.unit_id: each for each in own.exclude(state=Annotation.State.SET_ASIDE)}
        seen.update(pk for pk, each in earlier.items() if each.prompted)
        for ids in person.answer_sheets.filter(corpus=corpus, state=AnswerSheet.State.SAVED).values_list("seen"):
            seen.update(ids[0])
    entries = []
    for given in sorted(findings.given, key=_place_in_corpus):
        covered = given.poem.text.units if given.unit.scope == Scope.POEM else [given.unit]
        if given.blind and any(unit.pk in seen for unit in covered):
            given.blind = False
            given.remarks.append((_SAW_GOLD, {}))
        before = earlier.get(given.unit.pk)
        entries.append(entry := Entry(given, _outcome(given, before, options), before))
        if entry.outcome in STORED and given.scheme and before and before.scheme not in (None, given.scheme):
            given.remarks.append((_REPLACES, {"letters": notation.write(before.scheme)}))
    return entries


def _place_in_corpus(given: Given) -> tuple[float, int]:
    poem = given.poem.text.poem
    return poem.place or poem.pk, given.key[1] or 0


def _outcome(given: Given, earlier: Annotation | None, options: Options) -> Outcome:
    """Return what becomes of the unit. Of a commented row that was left as it came, only the comment is kept."""
    parts = given.poem.parts(given.unit)
    is_outdated = given.untouched and given.scheme != given.poem.scheme(given.unit)
    if given.untouched and not (is_outdated and options.take_outdated):
        if not is_outdated and not options.keep_earlier and _takes_back(given, earlier):
            return Outcome.TAKEN_BACK
        if not given.comment:
            return Outcome.OUTDATED if is_outdated else Outcome.UNTOUCHED
        given.scheme = None
    if earlier and _repeats(given, earlier):
        return Outcome.REPEATED
    if given.scheme and differing_pairs(given.scheme, parts):
        return Outcome.DIFFERS
    if given.comment:
        return Outcome.COMMENTED
    return Outcome.AGREES if any(len(part.span) == len(given.unit.lines) for part in parts) else Outcome.NO_GOLD


def _takes_back(given: Given, earlier: Annotation | None) -> bool:
    """Tell whether the person had corrected this very gold in an earlier sheet, and now leaves it."""
    if not (earlier and earlier.sheet_id and earlier.scheme and earlier.state == Annotation.State.SUBMITTED):
        return False
    # A sample of pairs may lack the one that was corrected.
    goes_against = given.labels is None or not fits(earlier.scheme, given.labels)
    return goes_against and earlier.shown_scheme == given.scheme != earlier.scheme


def _repeats(given: Given, earlier: Annotation) -> bool:
    has_scheme = given.scheme is None or (earlier.state, earlier.scheme) == (Annotation.State.SUBMITTED, given.scheme)
    return bool(earlier.sheet_id) and has_scheme and given.comment in ("", earlier.comment)


def report(plan: Plan) -> dict[str, Any]:
    """Return what a preview shows, as plain JSON."""
    findings, counts = plan.findings, Counter(entry.outcome.value for entry in plan.entries)
    listed = [entry for entry in plan.entries if entry.outcome is not Outcome.UNTOUCHED]
    return {
        "stamp": plan.stamp,
        "counts": {outcome.value: counts[outcome] for outcome in Outcome},
        "to_store": len(plan.to_store),
        "blind": sum(entry.given.blind and entry.given.scheme is not None for entry in plan.to_store),
        "not_blind": sum(not entry.given.blind and entry.given.scheme is not None for entry in plan.to_store),
        "entries": [_described(entry) for entry in listed],
        "left_out": findings.left_out,
        "empty": len(findings.empty_rows),
        "empty_rows": _named(findings.empty_rows),
        "found_by_text": findings.found_by_text,
        "made_up_pairs": findings.made_up_pairs,
        "guesses": sorted(findings.guesses),
        "headings": plan.headings,
        "other_columns": plan.other_columns,
        "agreement": _agreement(plan.to_store),
    }


def _named(rows: Sequence[str]) -> str:
    return ", ".join([*rows[:_MOST_ROWS_NAMED], *(["…"] if len(rows) > _MOST_ROWS_NAMED else [])])


def _letters(scheme: Scheme | None) -> str:
    return notation.write(scheme) if scheme else ""


def _described(entry: Entry) -> dict[str, Any]:
    given = entry.given
    parts, (poem, stanza) = given.poem.parts(given.unit), given.key
    differing = differing_pairs(given.scheme, parts) if given.scheme else []
    return {
        **{"outcome": entry.outcome.value, "rows": _named(given.rows), "poem": poem, "stanza": stanza},
        **{"title": str(given.poem.text.poem)[:200], "unit": given.unit.pk, "line_ids": given.unit.line_ids},
        **{"scheme": _letters(given.scheme), "gold": _letters(given.poem.scheme(given.unit))},
        "bases": list(dict.fromkeys(str(part.basis) for part in parts)),
        "marked": sorted({line for pair in differing for line in pair}),
        "comment": given.comment,
        "remarks": given.remarks,
    }


def _agreement(entries: Iterable[Entry]) -> dict[str, Any] | None:
    """Compare first, blind answers with gold that a person has read. A second try may have made that gold."""
    answers = []
    for given in (entry.given for entry in entries if entry.given.blind and not entry.earlier):
        gold = given.poem.golds.get(given.unit.pk)
        if given.scheme and gold and gold.basis != Basis.UNREAD:
            poem, stanza = given.key
            answers.append(agreement.Answer("gold", poem, stanza or 0, gold.scheme))
            answers.append(agreement.Answer("co-author", poem, stanza or 0, given.scheme))
    if not answers or not (pooled := agreement.compare(answers, pair_intervals=False).pooled).stanzas:
        return None
    return {"units": pooled.stanzas, "alike": pooled.stanzas - pooled.disputed, "kappa": asdict(pooled["scheme_kappa"])}
