import pytest
from django.forms import ValidationError

from annotator.web.fields import DateField, LanguageField


@pytest.mark.parametrize(("typed", "code"), [("Deutsch", "de"), ("gmh", "gmh"), ("fy", "fy"), ("", "")])
def test_a_language_is_given_by_its_code(typed, code):
    assert LanguageField(required=False).clean(typed) == code


@pytest.mark.parametrize(("field", "typed"), [(LanguageField(), "xx"), (LanguageField(), "?"), (DateField(), "9999")])
def test_what_does_not_exist_is_refused(field, typed):
    with pytest.raises(ValidationError):
        field.clean(typed)


def test_a_date_may_be_a_century_or_missing():
    assert DateField().clean("17th century").year == 1650
    assert DateField().clean(" ") is None
