import gc
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from corpora import formats
from corpora.management.base import FilesCommand
from corpora.verse import Poem, notation
from scoring import srn

if TYPE_CHECKING:
    from scoring.srn import PoemSuggestion


class Command(FilesCommand):
    help = "Read poems and print them with the model's suggested rhyme schemes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--to", choices=["jsonl", "tei", "csv"], default="jsonl", help="default: jsonl")
        parser.add_argument("--model", type=Path, help="a model file (default: the shipped model)")
        parser.add_argument("--assonance", action="store_true", help="also suggest assonances")

    def handle(self, *args: Any, **options: Any) -> None:
        tagger = srn.Tagger.load(options["model"])
        poems = self.poems(options["files"], self.read_options(options))
        suggestions = self._counting_warnings(tagger.tag_many(poems, assonance=options["assonance"]))
        version, to = tagger.info.version, options["to"]
        mark = _annotated if to == "jsonl" else _replaced
        tagged = tqdm((mark(suggestion, version) for suggestion in suggestions), unit=" poems", delay=2, disable=None)
        note = f"The rhyme schemes are suggestions by the Abbacus model {version}. Nobody has checked them."
        # Spare the collector from going through torch's million objects again and again.
        gc.freeze()
        try:
            self.emit(formats.write(tagged, to, notes=[note]))
        finally:
            gc.unfreeze()

    def _counting_warnings(self, suggestions: Iterable["PoemSuggestion"]) -> Iterator["PoemSuggestion"]:
        warnings: Counter[str] = Counter()
        for suggestion in suggestions:
            if suggestion.warning:
                warnings[suggestion.warning] += 1
            yield suggestion
        for warning, count in warnings.items():
            self.warn(f"{count} {'poem' if count == 1 else 'poems'}: {warning}")


def _annotated(suggestion: "PoemSuggestion", version: str) -> Poem:
    """The poem with the suggestions beside its own schemes."""
    poem = suggestion.poem
    for extra in (poem.extra, *(stanza.extra for stanza in poem.stanzas)):
        extra.pop("suspicion", None)
    poem.extra["suggestion"] = suggestion.to_json() | {"model": version}
    if poem.scheme:
        poem.extra["suspicion"] = round(suggestion.suspicion(poem.scheme, stanza=None), 3)
    for n, (stanza, suggested) in enumerate(zip(poem.stanzas, suggestion.stanzas, strict=True)):
        stanza.extra["suggestion"] = suggested.to_json()
        if stanza.scheme:
            stanza.extra["suspicion"] = round(suggestion.suspicion(stanza.scheme, stanza=n), 3)
    return poem


def _replaced(suggestion: "PoemSuggestion", version: str) -> Poem:
    """For formats with room for one scheme: the suggestions, marked as such, with the file's own as source schemes."""
    poem = _annotated(suggestion, version)
    poem.scheme = suggestion.scheme
    for stanza, suggested in zip(poem.stanzas, suggestion.stanzas, strict=True):
        if stanza.scheme:
            stanza.source_scheme = stanza.source_scheme or notation.write(stanza.scheme)
        stanza.scheme = suggested.scheme
        stanza.extra["scheme_by"] = f"model {version}"
    return poem
