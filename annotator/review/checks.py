"""The checks. Each has a code that never changes, a plain explanation, and a function that raises its flags."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _

from annotator.models import Annotation
from annotator.review import consensus, word_pairs
from annotator.review.records import Case, Voice
from annotator.review.scheme_faults import Objection, objection
from corpora.verse import Label
from corpora.verse.comparing import Couplets, Pair, is_slip, shared
from scoring.srn.hearing import Fault, Hearing

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

# Weights are in nats, like the model's, whose clearest slips reach about 18.
_CERTAIN = 6.0  # somebody is wrong, though the model may not know who
_LIKELY = 2.0
_MINOR = 0.5
_MOST_FLAGS = 12  # of one code in one unit


@dataclass(frozen=True)
class Flag:
    """`lines` are indexes in the unit: a pair, one line, or none. `people` are the ids of the annotators concerned."""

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

    case: Case
    hearing: Hearing | None = None
    usage: word_pairs.Usage = field(default_factory=dict)
    # For a whole poem: the pairs that its stanzas' schemes label otherwise.
    contradicted: Sequence[Pair] = ()

    @cached_property
    def objections(self) -> list[Objection]:
        if self.hearing is None:
            return []
        marks = {voice.scheme: False for voice in self.case.voices}
        marks |= {voice.scheme: True for voice in self.case.voices if voice.marks_assonance}
        found = (objection(self.case, self.hearing, scheme, assonance=marks[scheme]) for scheme in marks)
        return [each for each in found if each]


@dataclass(frozen=True)
class Check:
    code: str
    name: "_StrOrPromise"
    explanation: "_StrOrPromise"
    find: Callable[[Evidence], Iterable[Flag]]
    about_sound: bool = False
    # Whether it can reopen a unit that has a curator's gold.
    reopens: bool = False


def run(evidence: Evidence) -> list[Flag]:
    """The unit's flags, gravest first."""
    checks = [check for check in CHECKS.values() if check.reopens or not evidence.case.settled]
    flags = [flag for check in checks for flag in _merged(check, evidence)]
    return sorted((_scored(flag, evidence.hearing) for flag in flags), key=lambda flag: -flag.weight)


def doubt(flags: Sequence[Flag]) -> float:
    """The gravest flag counts in full, and each further reason that is not about sound adds a little."""
    others = {flag.code: flag.weight for flag in reversed(flags[1:]) if not CHECKS[flag.code].about_sound}
    return flags[0].weight + sum(others.values()) / 4 if flags else 0.0


def reports(case: Case) -> Iterator[tuple[str, int, int]]:
    """The students' reports of broken lines, as (key for dismissing it, line, annotator)."""
    place = {line_id: index for index, line_id in enumerate(case.unit.line_ids)}
    for annotation in case.annotations:
        for line_id in annotation.broken_lines:
            if line_id in place:
                yield f"{line_id} {annotation.annotator_id}", place[line_id], annotation.annotator_id


def _merged(check: Check, evidence: Evidence) -> list[Flag]:
    found: dict[tuple[int, ...], Flag] = {}
    for flag in check.find(evidence):
        old = found.get(flag.lines, flag)
        people = tuple(sorted({*old.people, *flag.people}))
        found[flag.lines] = Flag(flag.lines, round(max(old.weight, flag.weight), 3), people, check.code)
    return sorted(found.values(), key=lambda flag: -flag.weight)[:_MOST_FLAGS]


def _scored(flag: Flag, hearing: Hearing | None) -> Flag:
    if hearing is None or len(flag.lines) != 2:
        return flag
    score = hearing.pair(*flag.lines)
    return replace(flag, p_rhyme=round(score.p_rhyme, 4), p_assonance=round(score.p_assonance, 4))


def _people(voices: Iterable[Voice]) -> tuple[int, ...]:
    return tuple(voice.annotator for voice in voices if voice.annotator is not None)


def _authors(evidence: Evidence, found: Objection) -> tuple[int, ...]:
    return _people(voice for voice in evidence.case.voices if voice.scheme == found.scheme)


def _faults(kinds: Sequence[Fault], evidence: Evidence) -> Iterator[Flag]:
    for found in evidence.objections:
        clearest = max(nats for _fault, nats in found.faults.values())
        for pair, (fault, nats) in found.faults.items():
            if fault in kinds:
                yield Flag(pair, found.weight * (1 + nats) / (1 + clearest), _authors(evidence, found))


def _slips(evidence: Evidence) -> Iterator[Flag]:
    for found in evidence.objections:
        if len(found.faults) > 1 and is_slip(found.scheme, found.mended):
            pair = max(found.faults, key=lambda pair: found.faults[pair][1])
            # That one movement of the hand explains every fault is evidence in itself.
            yield Flag(pair, found.weight * 1.2, _authors(evidence, found))


def _clashes(pairs_of: Callable[[Case], Iterable[tuple[Voice, Voice]]], evidence: Evidence) -> Iterator[Flag]:
    for one, other in pairs_of(evidence.case):
        if pairs := consensus.clash(one, other):
            couplets = Couplets(shared(one.scheme, other.scheme))
            for pair in pairs:
                yield Flag(pair, _MINOR if couplets.distant(*pair) else _CERTAIN, _people([one, other]))


def _contradicted(evidence: Evidence) -> Iterator[Flag]:
    return (Flag(pair, _CERTAIN, _people(evidence.case.answers)) for pair in evidence.contradicted)


def _against_verdicts(evidence: Evidence) -> Iterator[Flag]:
    for pair, label in evidence.case.verdicts.items():
        for voice in evidence.case.voices:
            unmarked = label is Label.ASSONANCE and not voice.marks_assonance
            if voice.scheme.label(*pair) is not (Label.NONE if unmarked else label):
                yield Flag(pair, _CERTAIN, _people([voice]))


def _both_ways(evidence: Evidence) -> Iterator[Flag]:
    """The rarer label is doubted. In a tie it is the one that the model does not share, or both without a model."""
    case, hearing = evidence.case, evidence.hearing
    for pair, key, rhymes in word_pairs.uses(case):
        rank = word_pairs.rank(evidence.usage.get(key, set()), rhymes)
        if rank is word_pairs.Rank.USUAL or pair in case.verdicts:
            continue
        if rank is word_pairs.Rank.RARER or not hearing or (hearing.best.label(*pair) is Label.RHYME) != rhymes:
            voices = (voice for voice in case.voices if (voice.scheme.label(*pair) is Label.RHYME) == rhymes)
            yield Flag(pair, _LIKELY, _people(voices))


def _broken_lines(evidence: Evidence) -> Iterator[Flag]:
    if evidence.case.voices:
        yield from (Flag((n,), _MINOR) for n, line in enumerate(evidence.case.unit.lines) if line.get("broken"))


def _reported_lines(evidence: Evidence) -> Iterator[Flag]:
    case = evidence.case
    return (Flag((line,), _LIKELY, (person,)) for key, line, person in reports(case) if key not in case.dismissed)


def _doubts(evidence: Evidence) -> Iterator[Flag]:
    for annotation in evidence.case.annotations:
        if annotation.doubt and annotation.state in (Annotation.State.SUBMITTED, Annotation.State.SKIPPED):
            yield Flag((), _LIKELY, (annotation.annotator_id,))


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
        partial(_faults, [Fault.FALSE_RHYME]),
        about_sound=True,
    ),
    Check(
        "missed_rhyme",
        _("A missed rhyme"),
        _("The model hears a rhyme between lines that are not marked as one."),
        partial(_faults, [Fault.MISSED_RHYME]),
        about_sound=True,
    ),
    Check(
        "probable_assonance",
        _("A probable assonance"),
        _("The words seem to share only their vowels, but are not marked as an assonance."),
        partial(_faults, [Fault.ONLY_ASSONANCE, Fault.MISSED_ASSONANCE]),
        about_sound=True,
    ),
    Check(
        "false_assonance",
        _("A marked assonance does not sound"),
        _("The lines are marked as an assonance, but the model hears different vowels."),
        partial(_faults, [Fault.FALSE_ASSONANCE]),
        about_sound=True,
    ),
    Check(
        "disagreement",
        _("Annotators disagree"),
        _("Two annotators label this pair differently."),
        partial(_clashes, consensus.disputes),
    ),
    Check(
        "conflict",
        _("Campaigns conflict"),
        _("An answer differs from one in another campaign, or from imported gold."),
        partial(_clashes, consensus.rivals),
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
        _("Against a verdict"),
        _("An answer goes against a curator's earlier verdict on these two lines."),
        _against_verdicts,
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
]
CHECKS = {check.code: check for check in _ALL}
