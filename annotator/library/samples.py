"""Draw a sample from a stored corpus, and save it as a corpus of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotator import annotations, signals, suggesting
from annotator.importing import labels
from annotator.metadata import breakdown, filters
from annotator.metadata.form_filter import NO_CONDITION, FormCondition
from annotator.models import Basis, Gold, User
from annotator.sounds import corrections
from corpora import jobs, sampling, texts
from corpora.copying import unsaved_copy
from corpora.models import Corpus, Field, Poem, Source
from corpora.verse import InputError, dates

_BATCH = 200


@dataclass(frozen=True)
class Recipe:
    """All that decides a sample. Without `periods` it is balanced by the field alone."""

    rules: sampling.Rules
    seed: int
    conditions: tuple[filters.Condition, ...] = ()
    balance_by: Field | None = None
    periods: bool = True
    by_form: FormCondition = NO_CONDITION

    @cached_property
    def groups(self) -> dict[str, filters.Group]:
        """Return the poems for each value of the field to balance by."""
        return {group.label: group for group in filters.groups(self.balance_by)} if self.balance_by else {}


def draw(corpus: Corpus, recipe: Recipe) -> sampling.Sample:
    """Draw a sample whose keys are the poems' ids."""
    facts = "pk", "author", "year", "stanza_count", "longest_stanza", "has_broken_line", "fingerprint"
    poems = map(sampling.Candidate._make, corpus.poems.values_list(*facts))
    only = balance = None
    recipe.by_form.require_current(corpus)
    if recipe.conditions or recipe.by_form:
        fitting = corpus.poems.filter(filters.matching(recipe.conditions), recipe.by_form.matching(corpus))
        only = set(fitting.values_list("pk", flat=True))
    if recipe.balance_by:
        values = {label: group.poem_ids for label, group in recipe.groups.items()}
        balance = sampling.Balance(values, recipe.periods)
    return sampling.draw(poems, rules=recipe.rules, seed=recipe.seed, only=only, balance=balance)


def notes(corpus: Corpus, recipe: Recipe, sample: sampling.Sample) -> list[str]:
    """Say which poems the filter leaves out for want of a value, and how rough dates were placed."""
    found = breakdown.filter_notes(corpus.poems.all(), recipe.conditions)
    words = dict(corpus.poems.exclude(date="").values_list("pk", "date")) if recipe.periods else {}
    if rough := sum(dates.is_rough(words.get(poem, "")) for poem in sample.keys):
        found.append(breakdown.rough_note(rough))
    elif recipe.balance_by:
        found.append(breakdown.years_note(recipe.balance_by))
    return found


@transaction.atomic
def save(
    corpus: Corpus, poem_ids: Sequence[int], *, name: str, rules: dict[str, Any], by: User | None = None
) -> Corpus:
    """Make the new corpus with its rules and the curator's forms and sounds, and have a job copy the poems."""
    sample = Corpus.objects.create(name=name, sample_of=corpus, sample_rules=rules)
    for form in corpus.own_forms.filter(removed=False):
        sample.own_forms.create(name=form.name, pattern=form.pattern)
    corrections.copy(corpus, sample)
    jobs.enqueue("copy_sample", corpus=sample, by=by, poems=list(poem_ids))
    return sample


def copy_poems(sample: Corpus, poem_ids: Sequence[int], run: jobs.Run) -> None:
    """Copy the poems into the sample, with their source files' labels: all of them or none."""
    copies = Poem.with_hidden.filter(corpus=sample, origin__isnull=False)
    if copies.filter(visible=True).exists():
        return
    try:
        _drop_hidden(sample)
        for start in range(0, len(poem_ids), _BATCH):
            run.progress(start, len(poem_ids))
            with transaction.atomic():
                run.confirm()
                _copy(sample, poem_ids[start : start + _BATCH])
        with transaction.atomic():
            run.confirm()
            if copies.update(visible=True) != len(poem_ids):
                raise RuntimeError("An earlier attempt cleared up while this one was copying.")
            copy_sources(sample)
            signals.poems_added.send(Corpus, corpus=sample)
            suggesting.request_suggestions(sample)
    except BaseException:
        _drop_hidden(sample)
        raise


def copy_sources(sample: Corpus) -> None:
    """Give the sample its own row for each file, so that a change of terms or credit stays in its corpus."""
    poems = Poem.with_hidden.filter(corpus=sample)
    for source in Source.with_removed.filter(pk__in=poems.values("source")).exclude(corpus=sample).order_by("pk"):
        options = source.options | {"drawn_from": source.pk}
        own = unsaved_copy(source, corpus_id=sample.pk, removal_id=None, options=options)
        own.save()
        poems.filter(source=source).update(source=own)


def _drop_hidden(sample: Corpus) -> None:
    hidden = Poem.with_hidden.filter(corpus=sample, origin__isnull=False, visible=False, removal=None, joined_to=None)
    while ids := list(hidden.values_list("pk", flat=True)[:_BATCH]):
        Poem.with_hidden.filter(pk__in=ids).delete()


def _copy(sample: Corpus, ids: Sequence[int]) -> None:
    # Locked, so that no edit falls between reading the lines and reading their labels.
    poems = Poem.objects.select_for_update(no_key=True).in_bulk(ids)
    if len(poems) < len(ids):
        raise InputError(_("A poem of this sample has been removed or joined since it was drawn. Draw it again."))
    originals = texts.load(poems[pk] for pk in ids)
    copies = [_copy_text(text, sample) for text in originals]
    texts.save(copies)
    twins = {
        old.pk: new
        for original, copy in zip(originals, copies, strict=True)
        for old, new in zip(original.units, copy.units, strict=True)
    }
    gold = dict(Gold.objects.filter(unit__poem__in=ids, basis=Basis.IMPORTED).values_list("unit", "scheme"))
    found = annotations.counting().filter(unit__poem__in=ids, campaign=None, prompted=False).select_related("annotator")
    copied = []
    for label in found.order_by("pk"):
        is_gold = gold.get(label.unit_id) == label.scheme
        copied.append(labels.SourceLabel(twins[label.unit_id], label.scheme, label.annotator, is_gold))
    labels.store(copied)


def _copy_text(text: texts.Text, sample: Corpus) -> texts.Text:
    own = {"corpus_id": sample.pk, "origin_id": text.poem.pk, "duplicate_of_id": None, "visible": False, "version": 0}
    own["place"] = None
    stanzas = [unsaved_copy(unit, revision=1) for unit in text.stanzas]
    return texts.Text(unsaved_copy(text.poem, **own), stanzas, text.whole and unsaved_copy(text.whole, revision=1))
