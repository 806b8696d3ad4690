"""The German catalogue. When one of these fails, run `make messages`, translate what is new, and run it again."""

import re
import shutil
import subprocess
from pathlib import Path

import polib
import pytest
from django.core.management import call_command
from django.urls import reverse

from abbacus import library_strings
from corpora import fetch, formats
from corpora.verse.repair import REPAIRS
from tests.annotator.work.helpers import campaign_of
from tests.systems import NOTHING_MAY_BE_MISSING

ROOT = Path(library_strings.__file__).parent.parent
CATALOGUE = ROOT / "abbacus/locale/de/LC_MESSAGES/django.po"
SOURCES = ("abbacus", "annotator", "corpora", "scoring", "templates")
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[.\d]*[sdf]|\{\w+\}|</?\w[^>]*>")
GERMAN = {"Accept-Language": "de-AT,de;q=0.9,en;q=0.5"}

needs_gettext = pytest.mark.skipif(
    not shutil.which("xgettext") and not NOTHING_MAY_BE_MISSING, reason="GNU gettext is not on PATH"
)


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(str(CATALOGUE))


def translations(entries):
    return {(e.msgctxt, e.msgid, e.msgid_plural or ""): [*e.msgstr_plural.values()] or [e.msgstr] for e in entries}


@needs_gettext
def test_every_marked_string_has_a_translation_that_is_not_fuzzy(catalogue, tmp_path, settings, monkeypatch):
    # A copy, because makemessages writes beside the sources.
    for name in SOURCES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "locale"))
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    monkeypatch.chdir(tmp_path)
    call_command("makemessages", locale=["de"], verbosity=0)
    marked = translations(polib.pofile(str(tmp_path / "locale/de/LC_MESSAGES/django.po")))
    assert (None, "Workbench", "") in marked
    assert marked.keys() - translations(catalogue.translated_entries()).keys() == set()


def test_the_libraries_texts_are_marked():
    labels = [formats.FORMATS, formats.NOTATIONS, formats.COLUMN_ROLES, REPAIRS]
    shown = {text for known in labels for text in known.values()}
    shown |= {text for known in fetch.CORPORA.values() for text in (known.title, known.credit, known.terms)}
    assert set(library_strings._TEXTS) == shown


def test_translations_keep_placeholders_and_markup(catalogue):
    for (_, singular, plural), texts in translations(catalogue).items():
        for english, german in zip([singular, plural] if plural else [singular], texts, strict=True):
            assert sorted(PLACEHOLDER.findall(german)) == sorted(PLACEHOLDER.findall(english)), english
            # Templates put translations into attributes unescaped.
            assert german.count('"') == english.count('"'), english


@needs_gettext
def test_the_compiled_catalogue_is_current(tmp_path):
    fresh = tmp_path / "django.mo"
    subprocess.run(["msgfmt", "--check-format", "--output-file", fresh, CATALOGUE], check=True)
    assert translations(polib.mofile(str(CATALOGUE.with_suffix(".mo")))) == translations(polib.mofile(str(fresh)))


def test_the_workbench_follows_the_browser_s_language(client, corpus, alice):
    url = reverse("work", args=[campaign_of(corpus, alice).pk])
    client.force_login(alice)
    page = client.get(url, headers=GERMAN).text
    assert '<html lang="de"' in page
    assert "Der Rest ist reimlos" in page
    assert "Übungsrunde: Strophe {number} von {total}." in page
    assert "The rest is unrhymed" in client.get(url, headers={"Accept-Language": "en"}).text


def test_a_curator_who_chooses_german_gets_it_in_the_libraries_texts_too(curator, corpus):
    curator.post(reverse("set_language"), {"language": "de"})
    page = curator.get(reverse("upload", args=[corpus.pk])).text
    assert "Öffentliche Korpora" in page
    assert "Die Texte sind gemeinfrei." in page
