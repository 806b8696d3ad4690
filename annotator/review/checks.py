"""Defines the checks. Each has a code that never changes, an explanation, and a function that finds its flags."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _

from annotator.models import Annotation, Basis
from annotator.review import consensus, word_pairs
from annotator.review.gold_parts import GoldPart, differing_pairs
from annotator.review.records import UnitRecord, Vote, scheme_of
from annotator.review.scheme_faults import FaultyScheme, examine
from corpora.verse import Label, Scheme
from corpora.verse.comparing import Couplets, Pair, is_slip, shared
from scoring.srn.faults import Fault, UnitScores

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# Weights are in nats, like the model's, whose clearest slips reach about 18.
_CERTAIN = 6.0  # somebody is wrong, though the model may not know who
_LIKELY = 2.0
_MINOR = 0.5
_SLIGHT = 0.1
_MOST_FLAGS = 12  # of one code in one unit


@dataclass(frozen=True)
class Flag:
    """A reason to doubt a pair, a line or a whole unit. `lines` are indexes in it; `people` are annotators' ids."""

    lines: tuple[int, ...]
    weight: float
    people: tuple[int, ...] = ()
    code: str = ""
    p_rhyme: float | None = None
    p_assonance: float | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Flag":
        return cls(**{**data, "lines": tuple(data["lines"]), "people": tuple(data["people"])})


@dataclass
class Evidence:
    """What the checks look at. `hearing` is None where the model does not know the language."""

    record: UnitRecord
    hearing: UnitScores | None = None
    usage: word_pairs.Usage = field(default_factory=dict)
    # For a whole poem: the pairs that its stanzas' schemes label otherwise.
    contradicted: Sequence[Pair] = ()
    # Curators' verdicts anywhere in the poem, by the key of their two words.
    judged_words: Mapping[int, Label] = field(default_factory=dict)
    language_is_guessed: bool = False

    @cached_property
    def verdicts_elsewhere(self) -> dict[Pair, Label]:
        """Return the verdicts from elsewhere in the poem, for the pairs that have the same words and no verdict."""
        pairs = word_pairs.labelled_pairs(self.record) if self.judged_words else ()
        return {
            pair: self.judged_words[key]
            for pair, key, _rhymes in pairs
            if key in self.judged_words and pair not in self.record.verdicts
        }

    @cached_property
    def faulty_schemes(self) -> list[FaultyScheme]:
        if self.hearing is None:
            return []
        votes = self.record.votes
        with_assonance = {vote.scheme for vote in votes if vote.marks_assonance}
        schemes = dict.fromkeys(vote.scheme for vote in votes)
        found = (examine(self.record, self.hearing, scheme, assonance=scheme in with_assonance) for scheme in schemes)
        return [faulty for faulty in found if faulty]


@dataclass(frozen=True)
class Check:
    code: str
    name: "StrOrPromise"
    explanation: "StrOrPromise"
    find: Callable[[Evidence], Iterable[Flag]]
    about_sound: bool = False
    # Whether it can reopen a unit that has a curator's gold.
    reopens: bool = False
    # Whether it is about a co-author's spreadsheet or blind tenth. Such a flag takes no gold away.
    about_coauthor: bool = False


def run(evidence: Evidence) -> list[Flag]:
    """Return the unit's flags, the weightiest first."""
    is_decided = evidence.record.is_decided
    flags = []
    for check in CHECKS.values():
        if (check.reopens or not is_decided) and (raised := list(check.find(evidence))):
            flags += _merged_flags(check, raised, evidence.record)
    return sorted((_with_scores(flag, evidence.hearing) for flag in flags), key=lambda flag: -flag.weight)


def doubt(flags: Sequence[Flag]) -> float:
    """Return the unit's rank in the queue: its weightiest flag, plus a little for each other reason not about sound."""
    others = {flag.code: flag.weight for flag in reversed(flags[1:]) if not CHECKS[flag.code].about_sound}
    return flags[0].weight + sum(others.values()) / 4 if flags else 0.0


def holds_back_gold(flags: Iterable[Flag]) -> bool:
    """Return whether the flags keep agreeing answers from being gold."""
    return not all(CHECKS[flag.code].about_coauthor for flag in flags)


def coauthors_scheme(record: UnitRecord, flags: Iterable[Flag]) -> Scheme | None:
    """Return the newest of the co-authors' schemes that the flags are about."""
    people = {person for flag in flags if flag.code in ("sheet", "sheet_without_gold") for person in flag.people}
    answers = [answer for answer in record.from_coauthors if answer.annotator_id in people]
    return scheme_of(max(answers, key=lambda answer: answer.saved_at), record.unit) if answers else None


def line_reports(record: UnitRecord) -> Iterator[tuple[str, int, int]]:
    """Yield the students' reports of broken lines, as (key for dismissing it, line, annotator)."""
    place = {line_id: index for index, line_id in enumerate(record.unit.line_ids)}
    for annotation in record.annotations:
        for line_id in annotation.broken_lines:
            if line_id in place:
                yield f"{line_id} {annotation.annotator_id}", place[line_id], annotation.annotator_id


def _merged_flags(check: Check, raised: Iterable[Flag], record: UnitRecord) -> list[Flag]:
    """Merge one check's flags on the same lines, and return the weightiest."""
    found: dict[tuple[int, ...], Flag] = {}
    for flag in raised:
        if not check.about_coauthor and _is_settled_in_stanza(flag, record):
            continue
        old = found.get(flag.lines, flag)
        people = tuple(sorted({*old.people, *flag.people}))
        found[flag.lines] = Flag(flag.lines, round(max(old.weight, flag.weight), 3), people, check.code)
    return sorted(found.values(), key=lambda flag: -flag.weight)[:_MOST_FLAGS]


def _is_settled_in_stanza(flag: Flag, record: UnitRecord) -> bool:
    """Return whether a flag on a poem's fixed gold is about a pair in a stanza that a curator has corrected since."""
    spans = record.corrected_spans if record.fixed_gold and len(flag.lines) == 2 else []
    return any(all(line in span for line in flag.lines) for span in spans)


def _with_scores(flag: Flag, hearing: UnitScores | None) -> Flag:
    if hearing is None or len(flag.lines) != 2:
        return flag
    score = hearing.pair(*flag.lines)
    return replace(flag, p_rhyme=round(score.p_rhyme, 4), p_assonance=round(score.p_assonance, 4))


def _people(votes: Iterable[Vote]) -> tuple[int, ...]:
    return tuple(vote.annotator for vote in votes if vote.annotator is not None)


def _authors(evidence: Evidence, found: FaultyScheme) -> tuple[int, ...]:
    return _people(vote for vote in evidence.record.votes if vote.scheme == found.scheme)


def _model_faults(kinds: Sequence[Fault], evidence: Evidence) -> Iterator[Flag]:
    for found in evidence.faulty_schemes:
        clearest = max(nats for _fault, nats in found.faults.values())
        for pair, (fault, nats) in found.faults.items():
            if fault in kinds:
                yield Flag(pair, found.weight * (1 + nats) / (1 + clearest), _authors(evidence, found))


def _slips(evidence: Evidence) -> Iterator[Flag]:
    for found in evidence.faulty_schemes:
        if len(found.faults) > 1 and is_slip(found.scheme, found.corrected):
            pair = max(found.faults, key=lambda pair: found.faults[pair][1])
            # That one movement of the hand explains every fault is evidence in itself.
            yield Flag(pair, found.weight * 1.2, _authors(evidence, found))


def _disagreements(pairs_of: Callable[[UnitRecord], Iterable[tuple[Vote, Vote]]], evidence: Evidence) -> Iterator[Flag]:
    for one, other in pairs_of(evidence.record):
        if pairs := consensus.differing_pairs(one, other):
            couplets = Couplets(shared(one.scheme, other.scheme))
            for pair in pairs:
                yield Flag(pair, _MINOR if couplets.distant(*pair) else _CERTAIN, _people([one, other]))


def _contradicted(evidence: Evidence) -> Iterator[Flag]:
    return (Flag(pair, _CERTAIN, _people(evidence.record.answers)) for pair in evidence.contradicted)


def _against_verdicts(evidence: Evidence) -> Iterator[Flag]:
    return _votes_against(evidence.record, evidence.record.verdicts)


def _against_verdicts_elsewhere(evidence: Evidence) -> Iterator[Flag]:
    return _votes_against(evidence.record, evidence.verdicts_elsewhere)


def _votes_against(record: UnitRecord, verdicts: Mapping[Pair, Label]) -> Iterator[Flag]:
    for pair, label in verdicts.items():
        for vote in record.votes:
            unmarked = label is Label.ASSONANCE and not vote.marks_assonance
            if vote.scheme.label(*pair) is not (Label.NONE if unmarked else label):
                yield Flag(pair, _CERTAIN, _people([vote]))


def _both_ways(evidence: Evidence) -> Iterator[Flag]:
    """Flag a word pair's rarer label. In a tie, flag the one that the model does not share, or both without one."""
    record, hearing = evidence.record, evidence.hearing
    for pair, key, rhymes in word_pairs.labelled_pairs(record) if evidence.usage else ():
        rank = word_pairs.rank(evidence.usage.get(key, set()), rhymes)
        if rank is word_pairs.Rank.USUAL or pair in record.verdicts or pair in evidence.verdicts_elsewhere:
            continue
        if rank is word_pairs.Rank.RARER or not hearing or (hearing.best.label(*pair) is Label.RHYME) != rhymes:
            votes = (vote for vote in record.votes if (vote.scheme.label(*pair) is Label.RHYME) == rhymes)
            yield Flag(pair, _LIKELY, _people(votes))


def _broken_lines(evidence: Evidence) -> Iterator[Flag]:
    if evidence.record.votes:
        yield from (Flag((n,), _MINOR) for n, line in enumerate(evidence.record.unit.lines) if line.get("broken"))


def _reported_lines(evidence: Evidence) -> Iterator[Flag]:
    record = evidence.record
    return (
        Flag((line,), _LIKELY, (person,)) for key, line, person in line_reports(record) if key not in record.dismissed
    )


def _doubts(evidence: Evidence) -> Iterator[Flag]:
    for annotation in filterfalse(evidence.record.is_coauthors, evidence.record.annotations):
        if annotation.doubt and annotation.state in (Annotation.State.SUBMITTED, Annotation.State.SKIPPED):
            yield Flag((), _LIKELY, (annotation.annotator_id,))


def _unchecked_sound(evidence: Evidence) -> Iterator[Flag]:
    """Flag what would become gold only because the model has no objection. Gold that is there already stays."""
    record = evidence.record
    if evidence.language_is_guessed and not record.fixed_gold and (found := consensus.automatic_gold(record)):
        scheme, basis = found
        if basis != Basis.AGREED and scheme != record.gold_scheme:
            yield Flag((), _SLIGHT)


def _coauthors_differences(evidence: Evidence) -> Iterator[Flag]:
    record = evidence.record
    for answer in record.from_coauthors:
        if scheme := scheme_of(answer, record.unit):
            parts = record.gold_parts
            if not parts and not _votes(answer, record):
                # Agreeing answers may become gold in this very check.
                parts = [GoldPart(range(len(scheme)), best) for best in record.best_schemes[:1]]
            if (tenth := record.tenths.get(answer.campaign_id or 0)) and not tenth.assonance:
                parts = [part._replace(scheme=part.scheme.without_assonance()) for part in parts]
            yield from (Flag(pair, _CERTAIN, (answer.annotator_id,)) for pair in differing_pairs(scheme, parts))


def _coauthor_without_gold(evidence: Evidence) -> Iterator[Flag]:
    """Flag an answer that nothing else would ever bring before a curator."""
    record = evidence.record
    if not record.best_schemes and all(len(part.span) < len(record.unit.lines) for part in record.gold_parts):
        answers = (answer for answer in record.from_coauthors if scheme_of(answer, record.unit))
        yield from (Flag((), _SLIGHT, (answer.annotator_id,)) for answer in answers)


def _coauthors_comments(evidence: Evidence) -> Iterator[Flag]:
    remarks = (answer for answer in evidence.record.from_coauthors if answer.comment or answer.doubt)
    return (Flag((), _LIKELY, (answer.annotator_id,)) for answer in remarks)


def _votes(answer: Annotation, record: UnitRecord) -> bool:
    return any((vote.annotator, vote.campaign) == (answer.annotator_id, answer.campaign_id) for vote in record.answers)


_ALL = [
    Check(
        "slip",
        _("A slip"),
        _("The letters seem swapped or shifted: one slip of the hand would explain every doubtful pair."),
        _slips,
        about_sound=True,
    ),
    Check(
        "false_rhyme",
        _("A marked rhyme does not sound"),
        _("The lines have the same letter, but the model doubts that they rhyme."),
        partial(_model_faults, [Fault.FALSE_RHYME]),
        about_sound=True,
    ),
    Check(
        "missed_rhyme",
        _("A missed rhyme"),
        _("The model hears a rhyme between lines that are not marked as one."),
        partial(_model_faults, [Fault.MISSED_RHYME]),
        about_sound=True,
    ),
    Check(
        "probable_assonance",
        _("A probable assonance"),
        _("The words seem to share only their vowels, but are not marked as an assonance."),
        partial(_model_faults, [Fault.ONLY_ASSONANCE, Fault.MISSED_ASSONANCE]),
        about_sound=True,
    ),
    Check(
        "false_assonance",
        _("A marked assonance does not sound"),
        _("The lines are marked as an assonance, but the model hears different vowels."),
        partial(_model_faults, [Fault.FALSE_ASSONANCE]),
        about_sound=True,
    ),
    Check(
        "disagreement",
        _("Annotators disagree"),
        _("Two annotators label this pair differently."),
        partial(_disagreements, consensus.peer_votes),
    ),
    Check(
        "conflict",
        _("Campaigns conflict"),
        _("An answer differs from one in another campaign, or from imported gold."),
        partial(_disagreements, consensus.rival_votes),
    ),
    Check(
        "sheet",
        _("A co-author differs"),
        _("A scheme from a spreadsheet or a blind tenth differs from the gold. The gold stays until you decide."),
        _coauthors_differences,
        reopens=True,
        about_coauthor=True,
    ),
    Check(
        "sheet_comment",
        _("A co-author's comment"),
        _("A co-author has left a comment or a doubt on these lines, in a spreadsheet or a blind tenth."),
        _coauthors_comments,
        reopens=True,
        about_coauthor=True,
    ),
    Check(
        "sheet_without_gold",
        _("A co-author's scheme, and no gold"),
        _("A co-author has a scheme for these lines, which have no gold yet. It becomes gold if you confirm it."),
        _coauthor_without_gold,
        about_coauthor=True,
    ),
    Check(
        "poem_against_stanza",
        _("Poem and stanza conflict"),
        _("The whole poem's scheme contradicts a stanza's. The scheme that you confirm will hold for both."),
        _contradicted,
        reopens=True,
    ),
    Check(
        "against_verdict",
        _("Against a decision"),
        _("An answer goes against a curator's earlier decision on these two lines."),
        _against_verdicts,
    ),
    Check(
        "against_verdict_elsewhere",
        _("Decided otherwise in this poem"),
        _("A curator has decided otherwise on the same two words elsewhere in this poem."),
        _against_verdicts_elsewhere,
    ),
    Check(
        "both_ways",
        _("A word pair labelled both ways"),
        _("Elsewhere in the corpus, the same two words are labelled the other way at least as often."),
        _both_ways,
    ),
    Check(
        "doubt",
        _("An annotator's doubt"),
        _("An annotator was unsure of this scheme."),
        _doubts,
    ),
    Check(
        "reported_line",
        _("A reported line"),
        _("An annotator reports that this line is broken. You can correct the text on the poem's page."),
        _reported_lines,
        reopens=True,
    ),
    Check(
        "broken_line",
        _("A broken line"),
        _("The line stops in the middle of a word, so its rhyme cannot be judged. You can mend it on the poem's page."),
        _broken_lines,
    ),
    Check(
        "unchecked_sound",
        _("Nothing has checked the sound"),
        _(
            "The model only guesses at this language, so the scheme needs your word, or two annotators who agree "
            "without a suggestion. You can also have the model learn the language, on the corpus's overview."
        ),
        _unchecked_sound,
    ),
]
CHECKS = {check.code: check for check in _ALL}
