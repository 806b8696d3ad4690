"""Forms for signing up, logging in and making an API token."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.utils.translation import gettext_lazy as _

from annotator.models import User


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    name = forms.CharField(label=_("Your name"), max_length=150, widget=forms.TextInput({"autocomplete": "name"}))

    class Meta:
        model = User
        fields = ("name", "username")
        help_texts = {"username": _("For logging in: letters and digits, no spaces.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus")
        self.fields["password1"].help_text = _("At least 8 characters, and not a common password.")
        self.fields["password2"].help_text = ""


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Return the username as it is stored: phones capitalise it, and no two names differ only in case."""
        typed: str = self.cleaned_data["username"]
        known = User.objects.filter(username__iexact=typed, is_active=True).values_list("username", flat=True)
        return known.first() or typed


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What the token is for"), max_length=100)
