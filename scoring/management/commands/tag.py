"""Suggest schemes for the poems in files."""

import gc
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from corpora import formats
from corpora.management.writing import WritingCommand
from corpora.verse import InputError, Poem, notation
from scoring import em, srn
from scoring.srn import processes
from scoring.tagged import TaggedPoem, form_of

if TYPE_CHECKING:
    from scoring.kinds import PoemKinds
    from scoring.srn import PoemSuggestion

    Suggestion = PoemSuggestion | em.PoemGuess
    # The kinds are None without --kinds.
    Tagged = tuple[Suggestion, PoemKinds | None]

# Of input. For less, a second process is not worth its start.
_HELPER_BYTES = 5_000_000


class Command(WritingCommand):
    help = "Read poems and print them with the model's suggested rhyme schemes."
    outputs = ("jsonl", "tei", "csv", "text")

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--model", help="a model file, or “em” to learn from these poems alone (default: the shipped model)"
        )
        parser.add_argument("--start", choices=em.STARTS, help="with --model em: what it first takes for a rhyme")
        parser.add_argument("--assonance", action="store_true", help="also suggest assonances")
        parser.add_argument(
            "--kinds", action="store_true", help="also give cadences, kinds of rhyme and the poem's form"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with ExitStack() as stack:
            self._tag(options, stack)

    def _tag(self, options: dict[str, Any], stack: ExitStack) -> None:
        to = self.chosen_output(options)
        if options["kinds"] and to not in ("jsonl", "text"):
            raise InputError(f"{to.upper()} has no place for kinds of rhyme: use --to jsonl or --to text with --kinds.")
        poems = self.poems(options["files"], self.read_options(options))
        is_em = options["model"] in ("em", "EM")
        version, found = _by_em(poems, options) if is_em else _by_network(poems, options, stack)
        suggestions = tqdm(self._counting_warnings(found), unit=" poems", delay=2, disable=None)
        tagged = self._with_kinds(suggestions) if options["kinds"] else ((each, None) for each in suggestions)
        chunks = _as_text(tagged) if to == "text" else _as_data(tagged, version, to, options["semicolons"])
        # Spare the collector from going through torch's million objects again and again.
        gc.freeze()
        try:
            self.deliver(chunks, to, options["out"])
        finally:
            gc.unfreeze()

    def _with_kinds(self, suggestions: Iterable["Suggestion"]) -> Iterator["Tagged"]:
        from scoring.kinds import LANGUAGES, language_of
        from scoring.srn.pronouncing import Pronouncer

        ahead, behind = tee(suggestions)
        described = Pronouncer.load().describe_many((each.poem, each.scheme) for each in ahead)
        unknown = 0
        for suggestion, kinds in zip(behind, described, strict=True):
            unknown += language_of(suggestion.poem) is None
            yield suggestion, kinds
        if unknown:
            count = f"{unknown} {'poem' if unknown == 1 else 'poems'}"
            self.warn(f"{count}: Cadences and kinds are given only for {', '.join(LANGUAGES)}. See --language.")

    def _counting_warnings(self, suggestions: Iterable["Suggestion"]) -> Iterator["Suggestion"]:
        warnings: Counter[str] = Counter()
        for suggestion in suggestions:
            if warning := suggestion.warning or suggestion.note:
                warnings[warning] += 1
            yield suggestion
        for warning, count in warnings.items():
            self.warn(f"{count} {'poem' if count == 1 else 'poems'}: {warning}")


def _by_network(poems: Iterable[Poem], options: dict[str, Any], stack: ExitStack) -> tuple[str, Iterable["Suggestion"]]:
    if options["start"]:
        raise InputError("--start goes with --model em.")
    is_worth_it = not options["assonance"] and processes.cores() > 1 and _size(options["files"]) > _HELPER_BYTES
    # First, so that both processes import torch at once.
    helper = stack.enter_context(processes.pool(1)) if is_worth_it else None
    tagger = srn.Tagger.load(options["model"])
    return tagger.info.version, tagger.tag_many(poems, assonance=options["assonance"], helper=helper)


def _size(paths: Iterable[Path]) -> int:
    files = (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    return sum(file.stat().st_size for file in files if file.is_file())


def _by_em(poems: Iterable[Poem], options: dict[str, Any]) -> tuple[str, Iterable["Suggestion"]]:
    if options["assonance"]:
        raise InputError("EM knows no assonance: leave out --assonance, or --model em.")
    start = options["start"] or "endings"
    return f"em-{start}", em.tag(poems, em.STARTS[start])


def _as_text(tagged: Iterable["Tagged"]) -> Iterator[str]:
    for number, (suggestion, kinds) in enumerate(tagged):
        yield ("\n\n" if number else "") + TaggedPoem.of(suggestion, kinds).as_text()


def _as_data(tagged: Iterable["Tagged"], version: str, to: str, semicolons: bool) -> Iterator[str]:
    poems = (
        _annotated(suggestion, version, kinds) if to == "jsonl" else _replaced(suggestion, version)
        for suggestion, kinds in tagged
    )
    note = f"The rhyme schemes are suggestions by the Abbacus model {version}. Nobody has checked them."
    return formats.write(poems, to, notes=[note], semicolons=semicolons)


def _annotated(suggestion: "Suggestion", version: str, kinds: "PoemKinds | None" = None) -> Poem:
    """The poem with the suggestions beside its own schemes."""
    poem = suggestion.poem
    for extra in (poem.extra, *(stanza.extra for stanza in poem.stanzas)):
        extra.pop("suspicion", None)
    poem.extra["suggestion"] = suggestion.to_json() | {"model": version}
    if poem.scheme:
        poem.extra["suspicion"] = round(suggestion.suspicion(poem.scheme, stanza=None), 3)
    for n, stanza in enumerate(poem.stanzas):
        stanza.extra["suggestion"] = suggestion.stanzas[n].to_json()
        if stanza.scheme:
            stanza.extra["suspicion"] = round(suggestion.suspicion(stanza.scheme, stanza=n), 3)
    if kinds:
        whole, stanzas = kinds.to_json(list(poem.spans()))
        form = form_of(suggestion, kinds)
        poem.extra["suggestion"] |= whole | (form.to_json() if form else {"form": None})
        for stanza, keys in zip(poem.stanzas, stanzas, strict=True):
            stanza.extra["suggestion"] |= keys
    return poem


def _replaced(suggestion: "Suggestion", version: str) -> Poem:
    """For formats with room for one scheme: the suggestions, marked as such, with the file's own as source schemes."""
    poem = _annotated(suggestion, version)
    poem.scheme = suggestion.scheme
    for n, stanza in enumerate(poem.stanzas):
        if stanza.scheme:
            stanza.source_scheme = stanza.source_scheme or notation.write(stanza.scheme)
        stanza.scheme = suggestion.stanzas[n].scheme
        stanza.extra["scheme_by"] = f"model {version}"
    return poem
