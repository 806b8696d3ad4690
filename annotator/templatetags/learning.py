"""The form that fine-tunes a model, for the page of a release."""

from django import template

from annotator.learning.forms import FineTuneForm
from annotator.models.releases import Release

register = template.Library()


@register.simple_tag
def fine_tune_form_for(release: Release) -> FineTuneForm:
    return FineTuneForm(releases=[(release.pk, release.card["title"])])
