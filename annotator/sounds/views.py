"""The page on which a curator corrects a word's sounds, and the list of corrections."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotator.counts import freshness
from annotator.sounds import corrections, estimates, measures, poems, preview
from annotator.sounds.corrections import Word
from annotator.sounds.forms import SoundsForm, WordForm, languages_of
from annotator.web import streams
from annotator.web.access import Request, corpus_view, poem_view
from annotator.web.downloads import table_attachment
from annotator.web.parameters import paginate, posted_number
from corpora import texts
from corpora.models import Corpus, Job, Poem
from corpora.verse import InputError
from scoring import kinds
from scoring.kinds import notation

_WORDS_A_PAGE = 100
_MOST_RHYMES = 60
_MOST_STEPS = 20


def word_url(word: Word, poem: int | None = None) -> str:
    query = {"word": word.key, "language": word.language, **({"poem": str(poem)} if poem else {})}
    return reverse("word_sounds", args=[word.corpus.pk], query=query)


@corpus_view
def correction_list(request: Request, corpus: Corpus) -> HttpResponse:
    return _list(request, corpus, WordForm())


def _list(request: Request, corpus: Corpus, form: WordForm) -> HttpResponse:
    languages = languages_of(corpus)
    form.fields["language"].widget.choices = [(code, code) for code in languages]
    page = paginate(request, corrections.last_steps(corpus).select_related("by").order_by("-pk"), _WORDS_A_PAGE)
    rows = [
        (step, kinds.show_sounds(step.sounds, step.language), word_url(Word(corpus, step.language, step.word)))
        for step in page
    ]
    context = {"corpus": corpus, "form": form, "languages": languages, "page": page, "rows": rows}
    return render(request, "sounds/list.html", context | {"caution": measures.CAUTION})


@corpus_view
def download(request: Request, corpus: Corpus) -> HttpResponseBase:
    name = f"{streams.safe_name(corpus.name)}-sounds"
    return table_attachment(request, name, list(_table(corpus)), semicolons=request.LANGUAGE_CODE == "de")


def _table(corpus: Corpus) -> Iterator[list[str]]:
    yield ["language", "word", "sounds", "corrected_by", "corrected_at"]
    for step in corrections.in_force(corpus).select_related("by").order_by("language", "word"):
        sounds, by = kinds.show_sounds(step.sounds, step.language), step.by.pseudonym if step.by else ""
        yield [step.language, step.word, sounds, by, step.at.isoformat(timespec="seconds")]


@corpus_view
def word_sounds(request: Request, corpus: Corpus) -> HttpResponse:
    """Show a word's sounds and rhymes, and the result of proposed sounds. A POST saves what such a page has shown."""
    form = WordForm(request.GET)
    if not form.is_valid():
        return _list(request, corpus, form)
    word, poem = Word(corpus, form.cleaned_data["language"], form.cleaned_data["key"]), form.cleaned_data["poem"]
    sample = preview.sample(word, poem)
    if not sample.batch and not word.steps:
        form.add_error("word", _("No line of this corpus ends in “%s”.") % word.key)
        return _list(request, corpus, form)
    if request.method == "POST":
        _act(request, word, poem)
        return redirect(word_url(word, poem))
    context = {"corpus": corpus, "word": word, "address": word_url(word, poem), "caution": measures.CAUTION}
    context |= {"origin": next((text.poem for text in sample.batch if text.poem.pk == poem), None), "sample": sample}
    sounds = poems.stored_sounds(corpus.pk, word.language, poems.words_of(sample.batch) | {word.key})
    job = _request_sounds(word, poem) if sounds is None else None
    if request.htmx:
        return HttpResponse(status=204) if job and job.is_open else HttpResponseClientRefresh()
    if sounds is None:
        return render(request, "sounds/waiting.html", context | {"job": job})
    return render(request, "sounds/word.html", context | _editor(request, word, sample, sounds))


def _request_sounds(word: Word, poem: int | None, *, again: bool = False) -> Job:
    arguments: dict[str, Any] = {"poem": poem or 0, "language": word.language, "word": word.key}
    return freshness.request_job(poems.JOB, word.corpus, again=again, **arguments)


def _act(request: Request, word: Word, poem: int | None) -> None:
    action, seen = request.POST.get("action"), posted_number(request, "steps")
    form = SoundsForm(word.language, request.POST)
    try:
        if action == "again":
            _request_sounds(word, poem, again=True)
        elif action == "undo":
            step = corrections.undo(word, seen_steps=seen, by=request.user)
            messages.success(request, _("The change is undone.") if step.is_undo else _("The change is made again."))
        elif action == "save" and form.is_valid():
            corrections.correct(word, form.cleaned_data["sounds"], seen_steps=seen, by=request.user)
            messages.success(request, _("The sounds of “%s” are saved for the whole corpus.") % word.key)
        else:
            raise InputError(_("The form was not sent whole. Please load the page again."))
    except InputError as error:
        messages.error(request, str(error))


def _editor(request: Request, word: Word, sample: preview.Sample, sounds: Mapping[str, str]) -> dict[str, Any]:
    language, present = word.language, sounds[word.key]
    estimate = estimates.stored(language, [word.key]).get(word.key, "")
    asked = SoundsForm(language, request.GET) if {"sounds", "estimate"} & set(request.GET) else None
    is_proposed = bool(asked and asked.is_valid())
    proposed = (asked.cleaned_data["sounds"] or estimate) if asked and is_proposed else present
    readings = notation.read(proposed)
    # The buttons edit one way to say the word. Several are shown only once a person has given them.
    typed = proposed if proposed != estimate or not readings else notation.write(readings[:1])
    filled = SoundsForm(language, None, initial={"sounds": kinds.show_sounds(typed, language)})
    changes = preview.changes(word, sample.batch, sounds, proposed)
    return {
        "form": asked if asked and asked.errors else filled,
        "estimate": kinds.show_sounds(estimate, language),
        "corrected": kinds.show_sounds(word.corrected, language),
        "proposed": kinds.show_sounds(proposed, language) if is_proposed else None,
        "is_return": asked and is_proposed and not asked.cleaned_data["sounds"] and bool(word.corrected),
        "is_new": proposed != present,
        "readings": [kinds.show_sounds(notation.write([each]), language) for each in notation.read(estimate)],
        "tiles": list(readings[0].sounds) if readings else [],
        "inventory": [each._replace(name=measures.sound_name(each.name)) for each in kinds.inventory(language)],
        "changes": changes[:_MOST_RHYMES],
        "more_changes": max(0, len(changes) - _MOST_RHYMES),
        "pairs": sum(change.number for change in changes),
        "changed_pairs": sum(change.number for change in changes if change.differs),
        "steps": [(step, kinds.show_sounds(step.sounds, language)) for step in word.steps[:_MOST_STEPS]],
    }


@poem_view
def pronouncing(request: Request, poem: Poem) -> HttpResponse:
    """Tell a poem's page whether its words have their sounds. A POST starts a job again that has stopped."""
    text, job = texts.load([poem])[0], None
    language = kinds.language_of(text.plain())
    if language and poems.stored_sounds(poem.corpus_id, language, poems.words_of([text])) is None:
        again = request.method == "POST"
        job = freshness.request_job(poems.JOB, poem.corpus, again=again, poem=poem.pk, language=language, word="")
    if not request.htmx:
        return redirect(poem)
    return render(request, "sounds/_pronouncing.html", {"poem": poem, "job": job})
