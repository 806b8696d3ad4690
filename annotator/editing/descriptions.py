"""Describe edits and repairs in the reader's language."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotator.editing.changes import ACTIONS, BY_CURATOR
from corpora.verse.repair import REPAIRS


def outcome(counts: Mapping[str, int]) -> str:
    """Say what an edit did to the annotations and the gold."""
    sentences = {
        "moved": _("Answers that move with their stanzas and count as before: %d."),
        "carried": _("Answers carried over: %d."),
        "restored": _("Answers that are as they were before: %d."),
        "returned": _("Answers sent back to their students for another look: %d."),
        "labels_returned": _("Schemes from the file that do not count until you confirm them: %d."),
        "dropped": _("Answers that no longer count, since their stanza is gone: %d."),
        "gold_moved": _("Gold schemes that move with their stanzas: %d."),
        "gold_carried": _("Gold schemes carried over: %d."),
        "gold_restored": _("Gold schemes that are as they were before: %d."),
        "gold_withdrawn": _("Gold schemes withdrawn: %d."),
        "gold_rechecked": _("Gold schemes that wait for a new check: %d."),
        "gold_unread": _("Suggestions accepted unread, which stay gold only if their end words are the same: %d."),
    }
    said = [sentence % counts[name] for name, sentence in sentences.items() if counts.get(name)]
    return " ".join(said) or _("No answer that counts and no gold is touched.")


def repair(code: str) -> str:
    if code.startswith(BY_CURATOR) and (action := ACTIONS.get(code.removeprefix(BY_CURATOR))):
        return _("%s by a curator") % action
    return _(REPAIRS[code]) if code in REPAIRS else code
