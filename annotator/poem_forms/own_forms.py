"""Add, change and remove a curator's own forms. Each step can be undone, and has the poems named again."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from annotator import verse_forms
from annotator.counts import freshness
from annotator.models.own_forms import OwnForm
from annotator.web.names import as_read
from corpora.models import Corpus
from corpora.verse import InputError

# Each is tried on every poem.
MOST_FORMS = 100


def check_room(corpus: Corpus, name: str, form: OwnForm | None) -> None:
    """Raise InputError if another form has the name, or the corpus has too many."""
    others = [taken for key, taken in verse_forms.names(corpus).items() if not form or key != form.key]
    if as_read(name) in map(as_read, others):
        raise InputError(_("There is a form named “%s” already.") % name)
    if len(others) - len(verse_forms.BUILT_IN_NAMES) >= MOST_FORMS:
        raise InputError(_("A corpus can have %d forms of its own. Remove one first.") % MOST_FORMS)


@transaction.atomic
def add(corpus: Corpus, name: str, pattern: str) -> OwnForm:
    check_room(corpus, name, None)
    form = corpus.own_forms.create(name=name, pattern=pattern)
    freshness.catch_up(corpus)
    return form


def change(form: OwnForm, name: str, pattern: str, *, version: int) -> None:
    if (name, pattern) != (form.name, form.pattern):
        check_room(form.corpus, name, form)
        _update(form, version, name=name, pattern=pattern, earlier_name=form.name, earlier_pattern=form.pattern)


def undo_change(form: OwnForm, *, version: int) -> None:
    """Go back to the earlier name and pattern. Done again, it undoes the undo."""
    if not form.earlier_pattern:
        raise InputError(_("This form has not been changed."))
    change(form, form.earlier_name, form.earlier_pattern, version=version)


def remove(form: OwnForm, *, version: int) -> None:
    _update(form, version, removed=True)


def restore(form: OwnForm, *, version: int) -> None:
    check_room(form.corpus, form.name, form)
    _update(form, version, removed=False)


@transaction.atomic
def _update(form: OwnForm, version: int, **values: Any) -> None:
    if not OwnForm.objects.filter(pk=form.pk, version=version).update(version=F("version") + 1, **values):
        raise InputError(_("This form has been changed meanwhile, so nothing was done. Look at it again."))
    form.refresh_from_db()
    freshness.catch_up(form.corpus)
