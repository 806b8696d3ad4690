"""What Compare can count. A subject names a measure of `annotator.counts`, and says how to speak of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext_lazy as _
from more_itertools import chunked

from annotator import verse_forms
from annotator.counts import measures, words
from annotator.counts.categories import COUNTED, Gap, StanzaKind
from annotator.counts.measures import Measure, OfPoem
from annotator.explore import dictionary, kinds
from annotator.explore.chart import LINES, PAIRS, POEMS, STANZAS, Counted
from annotator.explore.subset import Subset
from annotator.sounds import measures as heard
from corpora.verse import InputError

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Asked = Mapping[str, Any]
NO_SONNET = "no_sonnet"
_GAPS = {gap.value: gap.label for gap in Gap}


@dataclass(frozen=True, kw_only=True)
class Subject:
    """Something to count. `name` stands in the menu; `title`, `about` and `among` may take the `inputs` by name.

    A share is taken of all that has a value of the measure, but for the values that are reasons to be `left_out`.
    A second measure, the `whole`, may say that in its place. It must where a thing can have several values or none,
    which makes a subject that `overlaps`. A `caution` stands beside every figure.
    `labels` names some values for the reader, and `notes` says more about what was counted.
    """

    name: "StrOrPromise"
    title: "StrOrPromise" = ""
    about: "StrOrPromise"
    among: "StrOrPromise"
    counted: Counted
    measure: Measure | Callable[[Subset, Asked], Measure]
    whole: Measure | None = None
    overlaps: bool = False
    left_out: Mapping[str, "StrOrPromise"] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    labels: Callable[[Subset, Sequence[str]], Mapping[str, "StrOrPromise"]] = lambda subset, values: {}
    notes: Callable[[Subset], Iterable[str]] = lambda subset: ()
    caution: "StrOrPromise" = ""
    of_schemes: bool = False


def _sonnet_part(first: int, last: int, first_letter: str) -> OfPoem:
    """Return the measure for some lines of sonnets."""
    lines = measures.line_range(first, last, of=14)

    @lru_cache(maxsize=1024)
    def from_first_letter(letters: str) -> str:
        return "".join(chr(ord(letter) - ord("a") + ord(first_letter)) for letter in letters)

    def value(form: str, gap: str, scheme: str, stanza_lengths: str) -> str:
        # This reason comes first, so that the others say how many sonnets may be lost.
        if measures.line_count(stanza_lengths) != 14:
            return Gap.OTHER_LENGTH
        if (found := lines.value(gap, scheme, stanza_lengths)) in _GAPS and found != Gap.ACROSS_UNKNOWN:
            return found
        if not verse_forms.is_sonnet(form, 14):
            return NO_SONNET
        return found if found in _GAPS else from_first_letter(found)

    return OfPoem(("form", *lines.columns), value, lines.lines)


def _line_range(subset: Subset, asked: Asked) -> Measure:
    return measures.line_range(asked["first_line"], asked["last_line"], of=asked["poem_lines"])


def _form_names(subset: Subset, values: Sequence[str]) -> Mapping[str, "StrOrPromise"]:
    return {**verse_forms.names(subset.corpus), measures.NO_FORM: _("No named form")}


def _form_notes(subset: Subset) -> Iterable[str]:
    fits = subset.figures.tally(measures.FORM_FIT).totals(subset.chosen)
    if number := fits.get("irregular"):
        yield _("Poems that miss their form by a rhyme or two, and count under it: %s.") % intcomma(number)
    if number := fits.get("presumed"):
        yield _("Poems whose form presumes rhymes across stanzas that the gold does not give: %s.") % intcomma(number)


def _partners(subset: Subset, asked: Asked) -> Measure:
    if not (word := dictionary.look_up(subset, asked["word"])):
        raise InputError(_("The rhyme dictionary does not have “%s”.") % asked["word"])
    return measures.Partners(word.folded)


def _spellings(subset: Subset, values: Sequence[str]) -> Mapping[str, str]:
    found = (words.entries(subset.figures.counting, part) for part in chunked(values, 900))
    return {folded: word.spelling for part in found for folded, word in part.items()}


_NOT_SONNETS = {**_GAPS, NO_SONNET: _("Of 14 lines, but no sonnet")}
_by_sounds = partial(
    Subject, counted=PAIRS, left_out=heard.REASONS, labels=kinds.labels, notes=kinds.notes, caution=heard.CAUTION
)

# The keys stand in addresses, so they never change.
SUBJECTS: dict[str, Subject] = {
    "schemes": Subject(
        name=_("Stanza schemes"),
        about=_("Shares are of stanzas. A scheme has the rhymes inside one stanza, without assonance."),
        among=_("among stanzas"),
        counted=STANZAS,
        measure=measures.SCHEME,
        whole=measures.STANZA_KIND,
        left_out={str(kind.value): kind.label for kind in StanzaKind if kind not in COUNTED},
        of_schemes=True,
    ),
    "poem_schemes": Subject(
        name=_("Whole-poem schemes"),
        about=_("Shares are of poems. A scheme has all of a poem’s rhymes, without assonance and stanza breaks."),
        among=_("among poems"),
        counted=POEMS,
        measure=measures.WHOLE_SCHEME,
        left_out=_GAPS,
        of_schemes=True,
    ),
    "forms": Subject(
        name=_("Forms"),
        about=_("Shares are of poems. A form is named from the poem’s scheme and stanzas."),
        among=_("among poems"),
        counted=POEMS,
        measure=measures.FORM,
        left_out=_GAPS,
        labels=_form_names,
        notes=_form_notes,
    ),
    "octaves": Subject(
        name=_("Octaves of sonnets"),
        about=_("Shares are of sonnets. The octave is the scheme of lines 1 to 8."),
        among=_("among the octaves of sonnets"),
        counted=POEMS,
        measure=_sonnet_part(1, 8, "a"),
        left_out=_NOT_SONNETS,
        of_schemes=True,
    ),
    "sestets": Subject(
        name=_("Sestets of sonnets"),
        about=_("Shares are of sonnets. The sestet is the scheme of lines 9 to 14, lettered anew from c."),
        among=_("among the sestets of sonnets"),
        counted=POEMS,
        measure=_sonnet_part(9, 14, "c"),
        left_out=_NOT_SONNETS,
        of_schemes=True,
    ),
    "lines": Subject(
        name=_("A range of lines"),
        title=_("Schemes of lines %(first_line)s to %(last_line)s"),
        about=_("Shares are of the poems that have these lines. Their scheme is lettered anew from a."),
        among=_("among the schemes of lines %(first_line)s to %(last_line)s"),
        counted=POEMS,
        measure=_line_range,
        left_out=_GAPS,
        inputs=("first_line", "last_line", "poem_lines"),
        of_schemes=True,
    ),
    "cadences": _by_sounds(
        name=_("Cadences"),
        about=_(
            "Shares are of rhymed lines. After the rhyming vowel, a masculine line has no further syllable, "
            "a feminine line has one, and a dactylic line has two or more."
        ),
        among=_("among rhymed lines"),
        counted=LINES,
        measure=heard.CADENCE,
    ),
    "kinds": _by_sounds(
        name=_("Kinds of rhyme"),
        about=_(
            "Shares are of rhyme pairs. A perfect rhyme sounds the same from the last stressed vowel on, "
            "a rich one also just before it, and an identical one repeats the word. All others are imperfect."
        ),
        among=_("among rhyme pairs"),
        measure=heard.KIND,
    ),
    "vowels": _by_sounds(
        name=_("Vowel correspondences"),
        about=_(
            "Shares are of all rhyme pairs, perfect ones too. A correspondence is two vowels that an imperfect "
            "rhyme sets against each other, and a pair can have several."
        ),
        among=_("among rhyme pairs"),
        measure=heard.VOWELS,
        whole=heard.KIND,
        overlaps=True,
    ),
    "consonants": _by_sounds(
        name=_("Consonant correspondences"),
        about=_(
            "Shares are of all rhyme pairs, perfect ones too. A correspondence is two consonants that an imperfect "
            "rhyme sets against each other, and a pair can have several."
        ),
        among=_("among rhyme pairs"),
        measure=heard.CONSONANTS,
        whole=heard.KIND,
        overlaps=True,
    ),
    "eye_rhymes": _by_sounds(
        name=_("Eye rhymes"),
        about=_("Shares are of rhyme pairs. An eye rhyme is imperfect, though its rhyming parts are spelt the same."),
        among=_("among rhyme pairs"),
        measure=heard.EYE,
    ),
    "partners": Subject(
        name=_("A word’s partners"),
        title=_("Rhymes on “%(word)s”"),
        about=_("Shares are of the rhyme pairs in which the word stands. Assonances are not among them."),
        among=_("among the rhymes on “%(word)s”"),
        counted=PAIRS,
        measure=_partners,
        inputs=("word",),
        labels=_spellings,
        notes=dictionary.searched_notes,
    ),
}
