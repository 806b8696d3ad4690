"""Gathers the facts on a release's data card, as plain JSON."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from annotator.agreement import Figure
from annotator.campaigns import comparing
from annotator.gold.reading import BASIS
from annotator.models import Annotation, Basis, Campaign
from annotator.releases import answers, authors, changes, pairs
from corpora import statistics
from corpora.models import Corpus, Source
from corpora.verse import Label, Poem
from scoring import versions

Facts = dict[str, Any]

MEASURES = ("exact", "scheme_kappa", "link_kappa")
_RULES = ("id", "name", "scope", "assonance", "overlap", "blind_percent", "count_source_labels")
_CHANGES_SHOWN = 30


def contents(poems: Iterable[Poem]) -> Facts:
    """Return the corpus statistics of the paper's Table 1, and the gold by basis and language."""
    summaries, languages, bases = [], set(), Counter[str]()
    whole = across = 0
    for poem in poems:
        summaries.append(statistics.summarise(poem))
        languages.add(poem.language or "")
        bases.update(stanza.extra[BASIS] for stanza in poem.stanzas if stanza.scheme)
        if poem.scheme:
            whole += 1
            across += sum(pair.across and pair.label is Label.RHYME for pair in pairs.pairs_of(poem))
    years = [summary.year for summary in summaries if summary.year is not None]
    return {
        "table": asdict(statistics.table(summaries)),
        "whole_poems": whole,
        "rhyme_pairs_across_stanzas": across,
        "years": [min(years), max(years)] if years else None,
        "languages": sorted(languages),
        "stanzas_by_basis": {basis: bases[basis] for basis in Basis.values},
    }


def assistance(answered: Iterable[answers.AnsweredPoem]) -> Facts:
    """Count how often suggestions were shown and accepted, over the submitted answers of all campaigns."""
    given = [
        answer
        for poem in answered
        for found in poem.answers.values()
        for answer in found
        if answer.campaign_id and answer.state == Annotation.State.SUBMITTED
    ]
    shown = [answer for answer in given if answer.shown_scheme]
    models = sorted({answer.shown_model for answer in shown} - {""})
    return {
        "annotators": len({answer.annotator_id for answer in given}),
        "simulated": any(answer.annotator__kind == "simulated" for answer in given),
        "answers": len(given),
        "shown": len(shown),
        "accepted": sum(answer.own_scheme == answer.shown_scheme for answer in shown),
        "models": models,
        "model_names": [versions.label(version) for version in models],
    }


def campaign_facts(campaign: Campaign) -> Facts:
    """Return the campaign's rules, and the figures that its agreement page shows for blind answers."""
    report = comparing.compare(campaign, comparing.Selection.BLIND).report
    rules = {name: getattr(campaign, name) for name in _RULES}
    two_by_two = [
        {"annotators": [answers.pseudonym(pk) for pk in sorted(pair.annotators)], "units": pair.stanzas}
        | {"scheme_kappa": figure(pair["scheme_kappa"])}
        # The page's order is by name, which the card must not give away.
        for pair in sorted(report.pairs, key=lambda pair: sorted(pair.annotators))
        if pair["exact"].value is not None
    ]
    pooled = {measure: figure(report.pooled[measure]) for measure in MEASURES}
    return rules | pooled | {"annotators": len(report.annotators), "units": report.pooled.stanzas, "pairs": two_by_two}


def figure(found: Figure) -> Facts:
    reason = found.reason or found.interval_reason
    return {"value": found.value, "low": found.low, "high": found.high, "reason": reason and reason.value}


def sources(corpus: Corpus, poems: Counter[int | None]) -> list[Facts]:
    """Return the source files, grouped by their terms and the origin of their labels.

    `poems` counts the released poems by their source's id. A file that added only labels goes unnamed, since it is
    often named after its annotator.
    """
    with_poems = set(corpus.poems.values_list("source", flat=True).distinct())
    used = Source.objects.filter(pk__in=corpus.poems.values("source")) | corpus.sources.filter(ready=True)
    groups: dict[tuple[str, str], list[Facts]] = defaultdict(list)
    for source in used.order_by("pk"):
        if poems[source.pk] or source.pk not in with_poems:
            name = source.name if poems[source.pk] else None
            groups[source.licence, source.label_origin].append(
                {"name": name, "sha256": source.sha256, "poems": poems[source.pk]}
            )
    return [
        {"licence": licence, "label_origin": origin, "poems": sum(file["poems"] for file in files), "files": files}
        for (licence, origin), files in groups.items()
    ]


def difference(since: int, found: Sequence[changes.Change] | None) -> Facts:
    """Summarise the changes since an earlier release. `found` is None if that release could not be read."""
    if found is None:
        return {"since": since, "counts": None, "first": []}
    counts = Counter(change.change for change in found)
    first = [change._asdict() for change in found if change.change != "added"][:_CHANGES_SHOWN]
    return {"since": since, "counts": {kind: counts[kind] for kind in changes.KINDS}, "first": first}


def citation(facts: Facts, checksum: str) -> str:
    year, creators = facts["date"][:4], facts["creators"]
    creators = creators or "; ".join(map(authors.listed_name, facts.get("authors", ())))
    head = f"{creators} ({year}). {facts['title']} [Data set]" if creators else f"{facts['title']} [Data set] ({year})"
    link = f" https://doi.org/{facts['doi']}" if facts.get("doi") else ""
    return f"{head}. Made with Abbacus. SHA-256 of gold.jsonl: {checksum}.{link}"
