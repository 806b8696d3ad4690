from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from corpora import formats
from corpora.management.base import FilesCommand
from corpora.verse import Poem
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
        tagged = (_tagged(suggestion, tagger.info.version, options["to"]) for suggestion in suggestions)
        self.emit(formats.write(tqdm(tagged, unit=" poems", delay=2, disable=None), options["to"]))

    def _counting_warnings(self, suggestions: Iterable["PoemSuggestion"]) -> Iterator["PoemSuggestion"]:
        warnings: Counter[str] = Counter()
        for suggestion in suggestions:
            if suggestion.warning:
                warnings[suggestion.warning] += 1
            yield suggestion
        for warning, count in warnings.items():
            self.warn(f"{count} {'poem' if count == 1 else 'poems'}: {warning}")


def _tagged(suggestion: "PoemSuggestion", version: str, to: str) -> Poem:
    poem = suggestion.poem
    for part in (poem, *poem.stanzas):
        part.extra.pop("suspicion", None)
    poem.extra["suggestion"] = suggestion.to_json() | {"model": version}
    if poem.scheme:
        poem.extra["suspicion"] = round(suggestion.suspicion(poem.scheme, stanza=None), 3)
    for n, (stanza, suggested) in enumerate(zip(poem.stanzas, suggestion.stanzas, strict=True)):
        stanza.extra["suggestion"] = suggested.to_json()
        if stanza.scheme:
            stanza.extra["suspicion"] = round(suggestion.suspicion(stanza.scheme, stanza=n), 3)
    return poem
