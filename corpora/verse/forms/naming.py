"""Chooses the form that fits a poem best."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from corpora.verse.forms.catalogue import BUILT_IN, VerseForm
from corpora.verse.forms.fitting import Fit, Placed, fit
from corpora.verse.forms.patterns import Pattern
from corpora.verse.forms.placing import place
from corpora.verse.forms.rhymes import Rhymes
from corpora.verse.scheme import canonical

# In lines.
_TERCET = 3
_OCTAVE = 8
_SONNET = 14


@dataclass(frozen=True, slots=True)
class Naming:
    """A poem's form by its key, and the lines that depart from it, counted from 0 through the whole poem.

    `presumed` says that the name depends on rhymes across stanzas, which the scheme does not give.
    """

    form: str
    departing: tuple[int, ...] = ()
    presumed: bool = False

    @property
    def irregular(self) -> bool:
        return bool(self.departing)

    def to_json(self) -> dict[str, Any]:
        return {"form": self.form, "form_irregular": self.irregular, "form_departing_lines": list(self.departing)}


class _Candidate(NamedTuple):
    form: VerseForm
    pattern: Pattern
    fit: Fit

    def rank(self) -> tuple[bool, int, int]:
        return self.pattern.is_open, self.fit.misses + self.fit.unlikely, self.fit.odd_breaks


def allowed_misses(lines: int) -> int:
    """Return by how many rhymes a poem of this length may miss its form.

    A tenth of a long poem is less than a line in each octave, so a stanza of another build gets no name.
    """
    if lines < _OCTAVE:
        return 0
    return 1 if lines < _SONNET else max(2, lines // 10)


def name_form(rhymes: Rhymes | None, forms: Sequence[VerseForm] = BUILT_IN) -> Naming | None:
    """Return the form with the fewest misses, or None if none is near enough.

    A pattern of `?` alone yields to all others. Then the stanza breaks decide, and at last the order of `forms`.
    """
    if rhymes is None:
        return None
    fits = [
        _Candidate(form, pattern, found)
        for form in forms
        for pattern in form.patterns
        if pattern.has_room_in(len(rhymes)) and (found := _near_fit(rhymes, pattern))
    ]
    # Of the rhymes across stanzas that the scheme does not give, the end words must bear out half.
    likely = [each for each in fits if each.fit.unlikely * 2 <= each.fit.unknown]
    if not likely:
        return None
    best = min(likely, key=_Candidate.rank)
    # Such rhymes may also make another fixed form the true one: a Shakespearean sonnet may be Spenserian.
    has_rival = any(
        each.fit.unknown and each.fit.misses <= best.fit.misses and not each.pattern.repeated for each in fits
    )
    return Naming(best.form.key, tuple(sorted(best.fit.departing)), best.fit.presumed or has_rival)


def _near_fit(rhymes: Rhymes, pattern: Pattern) -> Fit | None:
    returns = _refrain_returns(rhymes, pattern)
    allowed = allowed_misses(len(rhymes)) + returns
    if not (placing := place(rhymes, pattern, allowed)):
        return None
    found = fit(rhymes, placing.parts, allowed)
    # Any rhyme satisfies an open pattern, so fewer may be missing, and its stanzas are all the shape that it has.
    if pattern.is_open and (found.odd_breaks or found.misses > allowed // 2):
        return None
    if found.misses + placing.misses + found.odd_breaks > allowed:
        return None
    if not returns and _is_another_design(rhymes, pattern, placing.parts, found):
        return None
    found.miss(placing.misses, placing.left_over)
    return found


def _refrain_returns(rhymes: Rhymes, pattern: Pattern) -> int:
    """Count how often the pattern's refrains come back, if each keeps an end word of its own. Else return 0.

    Refrains show a form more surely than rhymes do, so a villanelle in slant rhyme is known by them.
    """
    words = [{rhymes.words[line] for line in lines} - {""} for lines in pattern.refrains]
    if any(len(own) != 1 for own in words) or len(set().union(*words)) < len(words):
        return 0
    return sum(len(lines) - 1 for lines in pattern.refrains)


def _is_another_design(rhymes: Rhymes, pattern: Pattern, parts: list[Placed], found: Fit) -> bool:
    """Tell whether a poem that misses the pattern by little is yet no instance of it."""
    spans = [range(start, start + len(signs)) for start, signs in parts]
    # A line that rhymes elsewhere is no slip in a short poem, nor in every stanza: abababab is no octave.
    elsewhere = found.departing and found.departing - rhymes.lone_lines
    if elsewhere and (len(rhymes) < _SONNET or all(elsewhere.intersection(span) for span in spans)):
        return True
    if not pattern.repeated:
        # A close that is wholly rhymed, but otherwise: abab cdcd efe fef is no Shakespearean sonnet.
        return elsewhere.issuperset(spans[-1])
    # An opening unlike the rest is the form's mark: without it, -a -a -a is no ghazal.
    if canonical(pattern.parts[0]) != canonical(pattern.repeated):
        opening = range(spans[len(pattern.opening)].start)
        # Nor may it use up the misses that a long poem is allowed: abbacc deedff ... is no tailed sonnet.
        is_far_off = len(found.departing.intersection(opening)) > allowed_misses(_SONNET)
        if is_far_off or found.departing.intersection(spans[0]):
            return True
    return len(pattern.repeated) <= _TERCET and _stands_still(rhymes, parts, found)


def _stands_still(rhymes: Rhymes, parts: list[Placed], found: Fit) -> bool:
    """Tell whether the poem mostly keeps its sounds where the pattern takes new ones: ababababab is no terza rima."""
    spans = (range(start, start + len(signs)) for start, signs in parts)
    # A line that departs brings no new rhyme.
    sounds = [{rhymes.groups[line] for line in span if line not in found.departing} for span in spans]
    moves = [n for n in range(1, len(parts)) if not set(parts[n][1]) <= set(parts[n - 1][1])]
    stays = sum(sounds[n] <= sounds[n - 1] for n in moves if sounds[n])
    return stays > 1 and stays * 2 >= len(moves)
