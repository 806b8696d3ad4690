"""Name roles, doubts and corrections for the curator."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from corpora.formats.book.blocks import Role
from corpora.formats.outline.doubts import Doubt
from corpora.formats.outline.pieces import Action

ACTIONS: dict[str, Any] = {
    Action.TITLE: _("Title"),
    Action.AUTHOR: _("Author"),
    Action.SIGNATURE: _("Author of the poem above"),
    Action.POET: _("Author of the poems below"),
    Action.VERSE: pgettext_lazy("kind of block", "Verse"),
    Action.NOT_VERSE: _("Not verse"),
    Action.START_POEM: _("Start a poem here"),
    Action.JOIN_POEM: _("Join with the poem before"),
    Action.START_STANZA: _("Start a stanza here"),
    Action.JOIN_STANZA: _("Join with the stanza before"),
    Action.CONFIRM: _("It is right as it is"),
    Action.DETAILS: _("Edit the details"),
    Action.LEAVE_OUT: pgettext_lazy("a poem", "Leave out"),
    Action.KEEP: pgettext_lazy("a poem", "Take in again"),
}

# Any other role is shown as "Not verse".
ROLES: dict[str, Any] = {
    Role.VERSE: ACTIONS[Action.VERSE],
    Role.TITLE: pgettext_lazy("kind of block", "Heading"),
    Role.HEADING: pgettext_lazy("kind of block", "Heading"),
    Role.PART: pgettext_lazy("kind of block", "Label"),
    Role.NUMBER: pgettext_lazy("kind of block", "Number"),
    Role.SUBTITLE: pgettext_lazy("kind of block", "Subtitle"),
    Role.AUTHOR: _("Author"),
    Role.GROUP_AUTHOR: _("Author"),
    Role.DATE: pgettext_lazy("kind of block", "Date"),
    Role.LANGUAGE: _("Language"),
    Role.SCHEME: _("Scheme"),
    Role.PROSE: pgettext_lazy("kind of block", "Prose"),
    Role.EPIGRAPH: pgettext_lazy("kind of block", "Epigraph"),
    Role.QUOTATION: pgettext_lazy("kind of block", "Quotation"),
}

# Each doubt's reason, and the corrections that are likely to mend it.
DOUBTS: dict[Doubt, tuple[Any, list[Action]]] = {
    Doubt.TITLE: (_("Taken for a title, but it may be something else."), [Action.VERSE, Action.JOIN_POEM]),
    Doubt.NUMBER: (_("Taken for a poem’s number, but it may be a stanza’s."), [Action.JOIN_POEM]),
    Doubt.AUTHOR: (_("Taken for a poet’s name, but it may be something else."), [Action.TITLE, Action.NOT_VERSE]),
    Doubt.PART: (_("Taken for a label within a poem, but it may be a title."), [Action.TITLE]),
    Doubt.LEFT_OUT: (_("Left out, but it may be verse."), [Action.VERSE]),
    Doubt.VERSE: (_("Taken for verse, but it may be a heading, a note or prose."), [Action.NOT_VERSE, Action.TITLE]),
    Doubt.TITLE_IN_VERSE: (_("The first line may be a title."), [Action.TITLE]),
    Doubt.NAME_IN_VERSE: (_("The last line may be the poet’s name."), [Action.SIGNATURE]),
}


def choices(actions: list[Action]) -> list[tuple[Action, Any]]:
    return [(action, ACTIONS[action]) for action in actions]
