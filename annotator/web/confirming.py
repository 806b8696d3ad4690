"""What the pages share that destroy something for good: a name to type, and the backups that keep a copy."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from annotator.web.names import as_read
from corpora import store


class TypedNameForm(forms.Form):
    """Valid only if the name is typed, which no stray click or repeated key can do."""

    name = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "off"}))

    def __init__(self, data: Any, expected: str) -> None:
        super().__init__(data)
        self.expected = expected
        self.fields["name"].label = _("To confirm, type “%s”") % expected

    def clean_name(self) -> None:
        if as_read(self.cleaned_data["name"]) != as_read(self.expected):
            raise forms.ValidationError(_("That is not the name, so nothing was done."))


def automatic_backups() -> dict[str, Any]:
    """Return what `web/_earlier_backups.html` says of the backups in the data folder."""
    times = [path.stat().st_mtime for path in store.backup_folder().glob("*.zip")]
    oldest = datetime.fromtimestamp(min(times), UTC) if times else None
    return {"count": len(times), "oldest": oldest, "folder": store.backup_folder()}
