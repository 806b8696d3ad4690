"""A poem with its suggested schemes as plain data, and how it is shown in a terminal and in a notebook. No torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import regex

from corpora.verse import Poem, Scheme, Stanza, notation

if TYPE_CHECKING:
    from corpora.verse.forms import Naming
    from scoring.kinds import PoemKinds

# Those of static/web/verse.css. They only tint, so that the text stays readable in light and dark notebooks.
_COLOURS = ("#0072b2", "#d55e00", "#008a64", "#b8578f", "#b37b00", "#3a9ad0", "#6b5fa8")
_CELL = "padding:0 .5em;text-align:left;border:0"


class _Guess(Protocol):
    @property
    def scheme(self) -> Scheme: ...
    @property
    def confidence(self) -> float: ...


class _Suggestion(_Guess, Protocol):
    @property
    def poem(self) -> Poem: ...
    @property
    def stanzas(self) -> Sequence[_Guess]: ...
    @property
    def warning(self) -> str | None: ...
    @property
    def note(self) -> str | None: ...
    @property
    def finds_rhymes_across_stanzas(self) -> bool: ...


def form_of(suggestion: _Suggestion, kinds: "PoemKinds") -> "Naming | None":
    """Return the form that the suggested scheme gives the poem."""
    # Reading the forms takes time, which tagging without them should not cost.
    from corpora.verse.forms import Rhymes, name_form

    poem, sounds = suggestion.poem, [line.sounds if line else "" for line in kinds.lines]
    if suggestion.finds_rhymes_across_stanzas:
        return name_form(Rhymes.of(poem, suggestion.scheme, sounds))
    return name_form(Rhymes.of_stanzas([stanza.scheme for stanza in suggestion.stanzas], poem.end_words, sounds))


class Row(NamedTuple):
    """A line with its letter, and the number of its group's colour if it has one."""

    text: str
    letter: str
    colour: int | None


class Part(NamedTuple):
    """The stanzas that one scheme covers, and the chance that all of that scheme is right."""

    stanzas: list[Stanza]
    scheme: Scheme
    confidence: float

    def rows(self) -> Iterator[list[Row]]:
        """Yield each stanza's rows."""
        marks = zip(notation.letters(self.scheme)[0], notation.colours(self.scheme), strict=True)
        for stanza in self.stanzas:
            yield [Row(line, *next(marks)) for line in stanza.lines]


@dataclass(frozen=True)
class TaggedPoem:
    """`whole` has the scheme of the whole poem, and `stanzas` that of each stanza alone."""

    poem: Poem
    whole: Part
    stanzas: list[Part]
    warning: str | None
    note: str | None
    kinds: "PoemKinds | None" = None
    form: "Naming | None" = None

    @classmethod
    def of(cls, suggestion: _Suggestion, kinds: "PoemKinds | None" = None) -> Self:
        """Copy a suggestion of the network or of EM. With its kinds, those are shown too, and the poem's form."""
        poem = suggestion.poem
        guesses = zip(poem.stanzas, suggestion.stanzas, strict=True)
        stanzas = [Part([stanza], guess.scheme, guess.confidence) for stanza, guess in guesses]
        whole = Part(poem.stanzas, suggestion.scheme, suggestion.confidence)
        return cls(
            poem,
            whole,
            stanzas,
            suggestion.warning,
            suggestion.note,
            kinds,
            form_of(suggestion, kinds) if kinds else None,
        )

    @property
    def parts(self) -> list[Part]:
        """Return the whole poem if rhymes link its stanzas, as in a sonnet, and else each stanza by itself."""
        groups_apart = sum(len(set(stanza.scheme.wide_groups)) for stanza in self.stanzas)
        return [self.whole] if len(set(self.whole.scheme.wide_groups)) < groups_apart else self.stanzas

    def as_text(self) -> str:
        """Write the verse with a column of letters, and each scheme's confidence under it."""
        width = max(map(_width, self.poem.lines), default=0)
        blocks = [self._heading()] if self._heading() else []
        remarks = iter(self._remarks())
        for part in self.parts:
            for rows in part.rows():
                lines = (f"{row.text}{' ' * (width - _width(row.text))}  {row.letter}  {next(remarks)}" for row in rows)
                blocks.append("\n".join(line.rstrip() for line in lines))
            blocks[-1] += f"\n  [{self._caption(part)}]"
        if self.form:
            blocks[-1] += f"\n  [{self._form_name()}]"
        return "\n\n".join(blocks) + "\n"

    def as_html(self) -> str:
        """Write the verse as tables that need no style sheet."""
        blocks = [f"<p><b>{escape(self._heading())}</b></p>"] if self._heading() else []
        remarks = iter(self._remarks())
        for part in self.parts:
            stanzas = ("".join(_html_row(row, next(remarks)) for row in rows) for rows in part.rows())
            body = '<tr style="background:none;height:1em"><td style="border:0"></td></tr>'.join(stanzas)
            caption = f'<caption style="caption-side:bottom;{_CELL};opacity:.7">{self._caption(part)}</caption>'
            blocks.append(f'<table style="margin:0 0 1em;font:1.1em/1.6 serif;border:0">{caption}{body}</table>')
        blocks += [
            f"<p><i>{escape(remark)}</i></p>" for remark in (self._form_name(), self.warning, self.note) if remark
        ]
        return f'<div lang="{escape(self.poem.language or "")}">{"".join(blocks)}</div>'

    def _repr_html_(self) -> str:
        return self.as_html()

    def _remarks(self) -> list[str]:
        """Return each line's cadence, and the kind of its rhyme with the nearest partner above it."""
        if not self.kinds:
            return [""] * len(self.poem.lines)
        nearest = {pair.second: str(pair) for pair in self.kinds.pairs}
        return [f"{cadence or '':9}  {nearest.get(n, '')}".rstrip() for n, cadence in enumerate(self.kinds.cadences)]

    def _form_name(self) -> str:
        return self.form.form.replace("_", " ") + ", irregular" * self.form.irregular if self.form else ""

    def _heading(self) -> str:
        """Return `Title · Author`. Either one alone is labelled where it could be taken for something else."""
        title, author = self.poem.title or "", self.poem.author
        if author:
            return f"{title} · {author}" if title else f"Author: {author}"
        return f"Title: {title}" if " · " in title else title

    def _caption(self, part: Part) -> str:
        sureness = "a guess" if self.warning else f"{min(part.confidence, 0.99):.0%} sure"
        return f"{notation.write(part.scheme)}, {sureness}"


def _width(text: str) -> int:
    """Count a letter with its accents as one."""
    return len(regex.findall(r"\X", text))


def _html_row(row: Row, remark: str) -> str:
    tint = "" if row.colour is None else f";background:{_COLOURS[row.colour]}55"
    letter = f'<i style="padding:0 .45em;border-radius:1em{tint}">{row.letter}</i>'
    contents = [escape(row.text), letter, *([f"<small>{escape(remark)}</small>"] if remark else [])]
    cells = "".join(f'<td style="{_CELL}">{content}</td>' for content in contents)
    return f'<tr style="background:none">{cells}</tr>'
