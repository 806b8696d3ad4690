"""Start a corpus with a pasted poem."""

from django.db import transaction
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotator import importing
from annotator.library.deletion import unused_name
from annotator.models import User
from annotator.trying import reading
from corpora.models import Corpus
from corpora.verse import InputError


@transaction.atomic
def start_corpus(text: str, language: str, *, by: User) -> Corpus:
    """Load the text as any file, into a new corpus that is named after its first poem."""
    if not (first := next(iter(reading.poems_in(text, language)), None)):
        raise InputError(_("No verse was found in this text. Put each line of the poem on a line of its own."))
    name = Truncator(first.title or first.lines[0].rstrip(",;:. ")).chars(60)
    corpus = Corpus.objects.create(name=unused_name(name))
    (report,) = importing.import_files(corpus, [importing.Item(*reading.as_file(text, language))], by=by)
    if report.error:
        raise InputError(report.error)
    return corpus
