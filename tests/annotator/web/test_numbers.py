import pytest
from django.template import engines
from django.utils import translation
from django.utils.html import escape


@pytest.mark.parametrize(
    ("value", "filter", "english", "german"),
    [
        (0.028, "percent:1", "2.8%", "2,8\xa0%"),
        (0.5, "percent", "50%", "50\xa0%"),
        (None, "percent", "–", "–"),
        (2, "percent_of:12", "16.7%", "16,7\xa0%"),
        (0, "percent_of:0", "–", "–"),
        (0.031, "percentage_points", "+3.1", "+3,1"),
        (-0.031, "percentage_points", "−3.1", "−3,1"),
        (0.001, "probability", "< 1%", "< 1\xa0%"),
        (0.999, "probability", "> 99%", "> 99\xa0%"),
        (0.999, "confidence", "99%", "99\xa0%"),
    ],
)
def test_numbers_are_written_as_the_readers_language_does(value, filter, english, german):
    template = engines["django"].from_string("{{ value|" + filter + " }}")
    for language, expected in {"en": english, "de": german}.items():
        with translation.override(language):
            assert template.render({"value": value}) == escape(expected)
