"""Match a new edition of a poem with its stored stanzas and lines, so that answers stay where the text is the same."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from annotator.editing.working_copy import Stanza, WorkingCopy
from corpora import texts, verse
from corpora.models import StoredLine
from corpora.verse import InputError, end_word, fingerprint, fold

# Two lines in the same place are the same verse if this much of their text is the same.
_ALIKE = 0.6


def match(stored: WorkingCopy, new: verse.Poem) -> WorkingCopy:
    """Return a working copy with the new text, in which each stanza and line that lives on has its stored id."""
    if not new.stanzas or not all(stanza.lines for stanza in new.stanzas):
        raise InputError(_("A poem must keep at least one line."))
    stanzas = [Stanza.from_unit(unit) for unit in texts.build(new).stanzas]
    working = WorkingCopy(stanzas, stored.next_line_id, stored.language)
    same = _same_stanzas(stored.stanzas, stanzas)
    for new_index, old_index in same.items():
        stanzas[new_index] = _unchanged(stored.stanzas[old_index], stanzas[new_index])
    old_rest = [stanza for index, stanza in enumerate(stored.stanzas) if index not in same.values()]
    new_rest = [stanza for index, stanza in enumerate(stanzas) if index not in same]
    _match_lines(working, _lines(old_rest), _lines(new_rest))
    _match_stanzas(old_rest, new_rest)
    return working


def _lines(stanzas: Sequence[Stanza]) -> list[StoredLine]:
    return [line for stanza in stanzas for line in stanza.lines]


def _same_stanzas(old: Sequence[Stanza], new: Sequence[Stanza]) -> dict[int, int]:
    """Map each new stanza that has the text of an old one to that one, by index. A refrain is matched by its place."""
    old_texts, new_texts = ([tuple(line["text"] for line in stanza.lines) for stanza in side] for side in (old, new))
    found = {j: i for i, j in _equal_pairs(old_texts, new_texts)}
    for j, text in enumerate(new_texts):
        if j not in found:
            moved = [i for i, old_text in enumerate(old_texts) if old_text == text and i not in found.values()]
            found |= {j: moved[0]} if moved else {}
    return found


def _equal_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        yield from ((i + step, j + step) for step in range(size))


def _unchanged(old: Stanza, new: Stanza) -> Stanza:
    """Return the stored stanza, with what the new edition says of its end words and its scheme."""
    for stored, line in zip(old.lines, new.lines, strict=True):
        _continue(stored, line)
    if new.source_scheme and new.source_scheme != old.source_scheme:
        return Stanza(old.pk, new.lines, new.source_scheme, new.problems, old.repairs)
    return Stanza(old.pk, new.lines, old.source_scheme, old.problems, old.repairs)


def _continue(stored: StoredLine, line: StoredLine) -> None:
    """Make the new line go on as the stored one. If its text is the same, what a curator said about it still holds."""
    line["id"] = stored["id"]
    if line["text"] == stored["text"]:
        if line["end_word"] == end_word(line["text"]):
            line["end_word"] = stored["end_word"]
        line.pop("broken", None)
        if stored.get("broken"):
            line["broken"] = True


def _match_lines(working: WorkingCopy, old: Sequence[StoredLine], new: Sequence[StoredLine]) -> None:
    """Give each new line the id of the old line that it continues, or else a fresh one."""
    old_letters, new_letters = ([fingerprint([line["text"]]) for line in side] for side in (old, new))
    found: dict[int, int] = {}
    for kind, i1, i2, j1, j2 in SequenceMatcher(None, old_letters, new_letters, autojunk=False).get_opcodes():
        if kind == "equal":
            found.update(zip(range(j1, j2), range(i1, i2), strict=True))
        elif kind == "replace":
            found.update((j1 + j, i1 + i) for i, j in _reworded(old[i1:i2], new[j1:j2]))
    for j, line in enumerate(new):
        if j in found:
            _continue(old[found[j]], line)
        else:
            line["id"] = working.next_line_id
            working.next_line_id += 1
    kept = set(found.values())
    for j, i in found.items():
        joined = i and i - 1 not in kept and fingerprint([old[i - 1]["text"], old[i]["text"]]) == new_letters[j]
        if joined:
            working.joined_into[old[i - 1]["id"]] = old[i]["id"]


def _reworded(old: Sequence[StoredLine], new: Sequence[StoredLine]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of the lines that end in the same word, or that stand in the same place and read alike."""
    old_ends, new_ends = ([fold(line["end_word"]) for line in side] for side in (old, new))
    if len(old) != len(new):
        yield from _equal_pairs(old_ends, new_ends)
        return
    for n, (before, after) in enumerate(zip(old, new, strict=True)):
        if old_ends[n] == new_ends[n] or SequenceMatcher(None, before["text"], after["text"]).ratio() >= _ALIKE:
            yield n, n


def _match_stanzas(old: Sequence[Stanza], new: Sequence[Stanza]) -> None:
    """Let each old stanza live on as the new one that has most of its lines."""
    home = {line["id"]: stanza.pk for stanza in old for line in stanza.lines}
    shared = Counter(
        (n, home[line["id"]]) for n, stanza in enumerate(new) for line in stanza.lines if line["id"] in home
    )
    taken = set()
    for (n, pk), _count in shared.most_common():
        if new[n].pk is None and pk not in taken:
            new[n].pk = pk
            taken.add(pk)
