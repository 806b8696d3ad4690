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
from annotator.review.scheme_fitting import closest_scheme, fits
from annotator.sheets import pair_rows, scheme_rows, tables, writing
from annotator.sheets.findings import Findings, Given, Options
from corpora.formats.answer_tables import Kind, plain
from corpora.models import Corpus, Scope
from corpora.verse import Scheme, notation

_MOST_ROWS_NAMED = 8
_LONGEST_TYPED = 200
_REPLACES = gettext_noop("This replaces their earlier answer %(letters)s.")
_ADDS_TO = gettext_noop("The changed labels were added to their earlier answer %(letters)s.")
_SAW_GOLD = gettext_noop("Not blind, since this person had the gold in an earlier sheet.")


class Outcome(StrEnum):
    DIFFERS = "differs"
    COMMENTED = "commented"  # a comment, with the gold's scheme or none
    TAKEN_BACK = "taken_back"  # the gold again, where an earlier sheet had a correction
    NO_GOLD = "no_gold"
    AGREES = "agrees"
    # The rest is not stored.
    REPEATED = "repeated"
    KEPT = "kept"  # as it was sent, so the correction in an earlier sheet stands
    OUTDATED = "outdated"  # as it was sent, but the gold has changed since
    UNTOUCHED = "untouched"


STORED = (Outcome.DIFFERS, Outcome.COMMENTED, Outcome.TAKEN_BACK, Outcome.NO_GOLD, Outcome.AGREES)


@dataclass(frozen=True)
class Entry:
    """What becomes of one unit. `given.scheme` is None where the table has no scheme of the co-author's own."""

    given: Given
    outcome: Outcome
    earlier: Annotation | None

    @property
    def replaced(self) -> Scheme | None:
        """Return the person's earlier scheme, if saving would put another in its place."""
        earlier: Scheme | None = self.earlier.scheme if self.earlier else None
        return earlier if self.outcome in STORED and self.given.scheme not in (None, earlier) else None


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
        replaced = [entry.replaced for entry in self.to_store]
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
        lacks = _lacks_correction(given, before)
        if lacks:
            findings.guesses.add("take_back")
        adds = bool(before and lacks and not options.take_back and _add_to_earlier(given, before))
        entries.append(entry := Entry(given, _outcome(given, before, options), before))
        if entry.replaced:
            given.remarks.append((_ADDS_TO if adds else _REPLACES, {"letters": notation.write(entry.replaced)}))
    return entries


def _place_in_corpus(given: Given) -> tuple[float, int]:
    poem = given.poem.text.poem
    return poem.place or poem.pk, given.key[1] or 0


def _outcome(given: Given, earlier: Annotation | None, options: Options) -> Outcome:
    """Return what becomes of the unit. Of a commented row that was left as it came, only the comment is kept."""
    parts = given.poem.parts(given.unit)
    is_outdated = given.untouched and given.scheme != given.poem.scheme(given.unit)
    if given.untouched and not (is_outdated and options.take_outdated):
        lacks = _lacks_correction(given, earlier)
        if lacks and options.take_back:
            return Outcome.TAKEN_BACK
        if not given.comment:
            return Outcome.KEPT if lacks else Outcome.OUTDATED if is_outdated else Outcome.UNTOUCHED
        given.scheme = None
    if earlier and _repeats(given, earlier):
        return Outcome.REPEATED
    if given.scheme and differing_pairs(given.scheme, parts):
        return Outcome.DIFFERS
    if given.comment:
        return Outcome.COMMENTED
    return Outcome.AGREES if any(len(part.span) == len(given.unit.lines) for part in parts) else Outcome.NO_GOLD


def _lacks_correction(given: Given, earlier: Annotation | None) -> bool:
    """Tell whether the table leaves something as it came that the person had corrected in an earlier sheet."""
    if not (earlier and earlier.sheet_id and earlier.scheme and earlier.state == Annotation.State.SUBMITTED):
        return False
    # A correction of another gold has been overtaken by a decision.
    if not given.sent or earlier.shown_scheme not in (None, given.sent):
        return False
    if given.untouched and given.sent != given.poem.scheme(given.unit):
        return False
    if given.labels is None:
        return given.untouched and earlier.scheme != given.sent
    # A sample of pairs may lack the one that was corrected.
    as_sent = {pair: label for pair, label in given.labels.items() if given.sent.label(*pair) == label}
    return not fits(earlier.scheme, as_sent)


def _add_to_earlier(given: Given, earlier: Annotation) -> bool:
    """Apply a table's changed labels to the person's earlier answer instead of the gold. Tell whether there are any."""
    if given.untouched or not (given.labels and given.scheme and given.sent and earlier.scheme):
        return False
    changed = {pair: label for pair, label in given.labels.items() if given.sent.label(*pair) != label}
    given.scheme = closest_scheme(earlier.scheme, changed, hint=given.scheme)
    given.comment = "\n".join(dict.fromkeys([*earlier.comment.splitlines(), *given.comment.splitlines()]))
    return True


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
        "replaced": sum(entry.replaced is not None for entry in plan.entries),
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
        "typed": given.typed[:_LONGEST_TYPED] if given.scheme and given.typed != _letters(given.scheme) else "",
        "earlier": _letters(entry.earlier.scheme) if entry.earlier else "",
        "blind": given.blind,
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
