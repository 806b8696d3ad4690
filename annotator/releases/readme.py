"""Writes a release's README.md, on the files that it really has. `texts/files.yaml` describes them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from annotator.models import Basis
from annotator.releases import exports, field_columns
from annotator.releases.data_card import Facts
from annotator.releases.prose import count, markdown, quoted
from corpora.formats.tei.writer import NOTATION


@cache
def _described() -> dict[str, Any]:
    described: dict[str, Any] = yaml.safe_load((Path(__file__).with_name("texts") / "files.yaml").read_text("utf-8"))
    return described


def file(card: Facts, names: Sequence[str]) -> str:
    """Return the README for a release with these files. Call it with English as the active language."""
    return "\n\n".join([*_introduction(card), *_reading(card), *_files(card, names)]) + "\n"


def _introduction(card: Facts) -> Iterator[str]:
    table = card["table"]
    yield f"# {markdown(card['title'])}"
    if card["demo"]:
        yield exports.DEMO_NOTE
    yield from (markdown(block) for block in card["description"].replace("\r", "").split("\n\n") if block.strip())
    yield (
        f"This release has gold rhyme schemes for {count(table['labelled_stanzas'], 'stanza')} in"
        f" {count(table['poems'], 'poem')}, as they stood on {card['date']}. `methods.md` says how they were made."
    )
    yield "## Citation and licence"
    yield markdown(card["citation"])
    yield (
        f"Licence of the schemes: {markdown(card['licence']).rstrip('.') or 'none stated'}."
        " The texts keep the terms of their sources, which `datacard.html` lists."
    )


def _reading(card: Facts) -> Iterator[str]:
    yield "## How to read the schemes"
    yield f"{NOTATION} A stanza without a scheme has no gold; it is not unrhymed."
    yield "Each scheme has a `basis`, which says how it was settled. Do not test a model on `unread` ones."
    rows = [(f"`{basis}`", str(Basis(basis).label), f"{n:,}") for basis, n in card["stanzas_by_basis"].items()]
    yield _table(("Basis", "Meaning", "Stanzas"), rows)


def _files(card: Facts, names: Sequence[str]) -> Iterator[str]:
    yield "## Files"
    yield (
        "All files are UTF-8. CSV files begin with a byte order mark, and a cell that a spreadsheet would run as a"
        " formula has a leading apostrophe."
    )
    described = _described()
    for name, entry in described.items():
        in_folder = [each for each in names if name.endswith("/") and each.startswith(name) and each not in described]
        if name not in names and not in_folder:
            continue
        yield f"### `{name}`"
        yield entry["about"]
        if name == "guidelines/":
            yield _guidelines(card)
        elif "folders" in entry:
            yield _table(("File", "Holds"), [(f"`{each}`", entry["folders"][_folder(each)]) for each in in_folder])
        elif in_folder:
            yield "\n".join(f"- `{each}`" for each in in_folder)
        if "parts" in entry:
            yield _parts(card, name, entry)


def _folder(path: str) -> str:
    """Return the name of the file's folder, with N in place of a campaign's number."""
    return re.sub(r"[0-9]+", "N", path.split("/")[-2])


def _parts(card: Facts, name: str, entry: dict[str, Any]) -> str:
    """Return the table of a file's columns or keys, with the corpus's own fields."""
    rows = [(f"`{part}`", meaning) for part, meaning in entry["parts"].items()]
    fields = card.get("fields", []) if entry.get("has_fields") or name == "gold.jsonl" else []
    names = [field["name"] for field in fields]
    headings = field_columns.headings(list(entry["parts"]), names)[len(rows) :] if entry.get("has_fields") else names
    for heading, field in zip(headings, fields, strict=True):
        owner = "author" if field["on_author"] else "poem"
        about = f"The corpus's own field {markdown(quoted(field['name']))}, on the {owner}"
        rows.append((markdown(heading), f"{about} ({field['kind'] or 'text'})"))
    return _table(("Column" if name.endswith(".csv") else "Key", "Meaning"), rows)


def _guidelines(card: Facts) -> str:
    rows = []
    for each in card["guidelines"]:
        answers = f"{each['answers']:,}"
        if each["unrecorded"]:
            answers += f", of which {each['unrecorded']:,} may have followed an earlier wording that was not kept"
        name = f"`{each['file']}`" if each["file"] else "There were none"
        campaign = f"{markdown(each['campaign_name'])} ({each['campaign']})"
        rows.append((name, campaign, "" if each["unrecorded"] else each["since"], each["until"] or "", answers))
    return _table(("File", "Campaign", "From", "Replaced on", "Answers saved meanwhile"), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *rows])
