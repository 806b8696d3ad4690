from playwright.sync_api import expect

from annotator.models import Annotation
from corpora.verse import notation


def stored():
    return [answer.scheme and notation.write(answer.scheme) for answer in Annotation.objects.order_by("unit")]


def expect_letters(page, letters):
    expect(page.locator(".current .letter")).to_have_text(list(letters))


def expect_saved(page):
    expect(page.locator("#status")).to_contain_text("Saved: ")
