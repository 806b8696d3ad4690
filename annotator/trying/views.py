"""The box's answer, and the button that starts a corpus from it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotator import verse_forms
from annotator.trying import asking, keeping, model_process, reading
from annotator.trying.forms import TryForm, language_name
from annotator.web.access import Request, curator_only
from annotator.web.parameters import form_data
from corpora.verse import InputError, Label
from corpora.verse.forms import Rhymes, name_form
from scoring.tagged import Part, TaggedPoem


@sensitive_post_parameters()
def try_it(request: Request) -> HttpResponse:
    """Show the model's answer: in the box for htmx, and else on a page of its own."""
    form = TryForm(form_data(request))
    context: dict[str, Any] = {"try_form": form}
    if form.is_valid():
        try:
            context |= _shown(asking.ask(request.user, **form.cleaned_data))
        except (InputError, asking.TooOften, model_process.Unavailable) as error:
            form.add_error(None, str(error))
    return render(request, "trying/_answer.html" if request.htmx else "trying/page.html", context)


def _shown(result: reading.Result) -> dict[str, Any]:
    if pair := result.pair:
        rhyme, assonance = pair.score.p_rhyme, pair.score.p_assonance
        chances = {Label.RHYME: rhyme, Label.ASSONANCE: assonance, Label.NONE: 1 - rhyme - assonance}
        return {"pair": pair, "chance": chances[pair.score.label], "languages": language_name(pair.language)}
    codes = list(dict.fromkeys(tagged.poem.language or "" for tagged in result.poems))
    return {
        "poems": [(tagged, _form(tagged), [(part, _lines(part)) for part in tagged.parts]) for tagged in result.poems],
        "languages": ", ".join(map(language_name, codes)),
        "shared_language": codes[0] if len(codes) == 1 else "",
    }


def _form(tagged: TaggedPoem) -> dict[str, Any] | None:
    """Return the name of the poem's form and whether it is irregular, unless the scheme is only a guess."""
    found = None if tagged.warning else name_form(Rhymes.of(tagged.poem, tagged.whole.scheme))
    return {"name": verse_forms.BUILT_IN_NAMES[found.form], "irregular": found.irregular} if found else None


def _lines(part: Part) -> list[dict[str, Any]]:
    """Return the lines as the `verse` tag takes them."""
    return [
        {"text": text, "end_word": word, "opens_stanza": number > 0 and index == 0}
        for number, stanza in enumerate(part.stanzas)
        for index, (text, word) in enumerate(zip(stanza.lines, stanza.end_words, strict=True))
    ]


@require_POST
@curator_only
def start_corpus(request: Request) -> HttpResponse:
    form = TryForm(request.POST)
    if not form.is_valid():
        return render(request, "trying/page.html", {"try_form": form})
    corpus = keeping.start_corpus(**form.cleaned_data, by=request.user)
    messages.success(request, _("You have started the corpus “%s”. You can rename it, and add more poems.") % corpus)
    return redirect(corpus.poems.get() if corpus.poems.count() == 1 else corpus)
