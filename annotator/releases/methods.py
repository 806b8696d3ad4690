"""Writes a paper's paragraph on methods from a data card. It claims only what the card's facts show."""

from collections.abc import Iterator

from annotator.models import READ_BASES, Basis
from annotator.releases import methods_quality
from annotator.releases.data_card import Facts
from annotator.releases.prose import (
    count,
    language,
    listed,
    markdown,
    percent,
    quoted,
    sentence,
    some,
    spelt,
    units,
    was,
)

# More names than this are left to the data card.
_MOST_NAMED = 3
_ORIGINS = {
    Basis.CURATOR: "set by a curator",
    Basis.AGREED: "agreed on by annotators who saw no suggestion",
    Basis.SINGLE: "given by one annotator who saw no suggestion",
    Basis.ASSISTED: "given by annotators of whom at least one saw a model's suggestion",
    Basis.IMPORTED: "taken over from the annotation in the source files",
    Basis.UNREAD: "suggested by a model and accepted unread",
}
_REFERENCE = (
    "Thomas Haider and Jonas Kuhn (2018). Supervised Rhyme Detection with Siamese Recurrent Networks. "
    "Second Joint SIGHUM Workshop, pp. 81–86. <https://www.aclweb.org/anthology/W18-4509/>"
)


def paragraph(card: Facts) -> str:
    topics = (
        *(_corpus, _sources, _sampling, _gold, _campaigns, _own_reading, methods_quality.unread, _sheets, _guidelines),
        *(methods_quality.agreement, methods_quality.review, methods_quality.noise, _software),
    )
    return " ".join(sentence(text) for topic in topics for text in topic(card))


def file(card: Facts) -> str:
    """Return methods.md: the paragraph, and the works that it cites."""
    blocks = ("# Methods", markdown(card["methods"]), "## References", markdown(card["citation"]), _REFERENCE)
    return "\n\n".join(blocks) + "\n"


def _corpus(card: Facts) -> Iterator[str]:
    table, codes = card["table"], card["languages"]
    text = f"release {card['number']} of the corpus {quoted(card['corpus'])} comprises {count(table['poems'], 'poem')}"
    text += f" ({count(table['stanzas'], 'stanza')}, {count(table['lines'], 'line')})"
    if any(codes):
        names = sorted(language(code) for code in codes if code)
        text += f" in {listed(names if all(codes) else [*names, 'an undetermined language'])}"
    if table["authors"]:
        text += f" by {count(table['authors'], 'named author')}"
    if card["years"]:
        first, last = card["years"]
        text += f", dated {first}" if first == last else f", dated {first} to {last}"
    gaps = {
        "author": table["authors"] and table["poems_without_author"],
        "date": card["years"] and table["poems_without_year"],
    }
    if unknown := [f"{count(number, 'poem')} without a recorded {what}" for what, number in gaps.items() if number]:
        text += f", among them {listed(unknown)}"
    yield text
    if card["repeated_poems"]:
        yield f"these counts include {count(card['repeated_poems'], 'duplicate poem')}"
    if card["demo"]:
        yield "this is demonstration data: its poems are model-written and its schemes model-labelled"
    elif card["assistance"]["simulated"]:
        yield "some of its annotators are simulated, and their answers are model-labelled"


def _sources(card: Facts) -> Iterator[str]:
    groups = [group for group in card["sources"] if group["poems"]]
    names = [file["name"] for group in groups for file in group["files"] if file["name"]]
    if not names:
        yield "the source of the texts is not recorded"
        return
    which = f" ({listed(map(quoted, names))})" if len(names) <= _MOST_NAMED else ", which the data card lists"
    yield f"the texts come from {count(len(names), 'source file')}{which}"
    terms = list(dict.fromkeys(group["licence"] for group in groups if group["licence"]))
    without = sum(group["poems"] for group in groups if not group["licence"])
    if not terms:
        yield "their terms of use are not recorded"
        return
    is_short = len(terms) <= _MOST_NAMED and all(len(each) <= 100 for each in terms)
    given = listed(map(quoted, terms)) if is_short else "quoted on the data card"
    yield f"their terms of use are {given}" + (f"; none are recorded for {count(without, 'poem')}" if without else "")


def _sampling(card: Facts) -> Iterator[str]:
    chosen = card["selection"]
    if rules := card["sample_rules"]:
        parent = f"the corpus {quoted(chosen['drawn_from'])}" if chosen["drawn_from"] else "a larger corpus"
        yield f"the poems were drawn from {parent} as a stratified random sample, {'; '.join(_sample_rules(rules))}"
    else:
        yield "no sampling procedure is recorded for the choice of poems"
    changes = {"added or split off after the draw": chosen["added"], "removed by a curator": chosen["removed"]}
    if made := [f"{count(number, 'poem')} {was(number)} {what}" for what, number in changes.items() if number]:
        yield f"in preparing the corpus, {listed(made)}"
    if left_out := card["corpus_poems"] - card["table"]["poems"]:
        kind = "of the kinds included" if card["bases"] or any(card["unread"]["left_out"].values()) else "yet"
        yield f"left out {'is' if left_out == 1 else 'are'} {count(left_out, 'further poem')} that had no gold {kind}"


def _sample_rules(rules: Facts) -> Iterator[str]:
    """Yield the rules as clauses. A rule that the sample's record lacks is passed over."""
    strata = []
    if rules.get("within_periods", True) and {"slot_years", "first_year", "last_year"} <= rules.keys():
        strata.append(f"{rules['slot_years']}-year period from {rules['first_year']} to {rules['last_year']}")
    if rules.get("balance_by"):
        strata.append(f"value of the field {quoted(rules['balance_by'])}")
    if strata and "stanzas" in rules:
        tolerance = f" (±{rules['tolerance']:g}%)" if rules.get("tolerance") else ""
        yield f"aiming at {count(rules['stanzas'], 'stanza')}{tolerance} for each {listed(strata)}"
    yield "authors contributed poems in turn"
    if rules.get("min_per_author", 1) > 1:
        yield f"each gave at least {count(rules['min_per_author'], 'poem')} to a stratum or none"
    if rules.get("max_per_author"):
        yield f"none gave more than {count(rules['max_per_author'], 'poem')} in all"
    if rules.get("filter"):
        yield f"only poems that matched {quoted(rules['filter'])} were eligible"
    if rules.get("max_lines"):
        yield f"poems with a stanza of over {count(rules['max_lines'], 'line')} were excluded"
    if "seed" in rules:
        yield f"the number of the draw was {rules['seed']}"


def _gold(card: Facts) -> Iterator[str]:
    table, by_basis = card["table"], {basis: n for basis, n in card["stanzas_by_basis"].items() if n}
    total = table["labelled_stanzas"]
    which = "every stanza" if total == table["stanzas"] else f"{spelt(total)} of its stanzas"
    text = f"the release has a gold end-rhyme scheme for {which}"
    if len(by_basis) == 1:
        yield f"{text}, {_ORIGINS[next(iter(by_basis))]}"
    else:
        parts = [f"{spelt(n)} ({percent(n / total)}) {was(n)} {_ORIGINS[basis]}" for basis, n in by_basis.items()]
        yield f"{text}: {listed(parts)}"
    if whole := card["whole_poems"]:
        unread = card["unread"]["whole_poems"]
        accepted = f", of which {some(unread, whole)} {was(unread)} accepted unread" if unread else ""
        yield f"rhymes across stanzas are annotated in {count(whole, 'poem')}{accepted}"
    elif table["stanzas"] > table["poems"]:
        yield "rhymes across stanzas are not annotated"
    if table["assonance_pairs"]:
        yield f"assonance is marked separately, in {count(table['assonance_pairs'], 'pair')} of lines"
    if Basis.IMPORTED in by_basis:
        yield _credit_for_imported(card)
    could_flag = card["review"]["checked"] > card["review"]["never_doubted"]
    if card["bases"] and not set(card["bases"]).issuperset(READ_BASES):
        yield "gold of other kinds is left out, but the figures on campaigns, review and noise cover the whole corpus"
    elif card["corpus_poems"] > table["poems"] and (card["assistance"]["answers"] or could_flag):
        yield "the figures on campaigns, review and noise also cover the poems that are left out"


def _credit_for_imported(card: Facts) -> str:
    origins = list(dict.fromkeys(group["label_origin"] for group in card["sources"]))
    if not any(origins):
        return "who made the source files' annotation, and how, is not recorded"
    named = [quoted(origin) for origin in origins if origin]
    credit = listed(named) if len(named) <= _MOST_NAMED else "those whom the data card names"
    gap = "" if all(origins) else ", where that is recorded"
    return f"the source files' annotation is credited to {credit}{gap}"


def _campaigns(card: Facts) -> Iterator[str]:
    """Tell of the ordinary campaigns and their assistance. Blind tenths are told of with their agreement."""
    campaigns = [each for each in card["campaigns"] if each["work"]["answers"]]
    for campaign in campaigns:
        work = campaign["work"]
        where = "an annotation campaign" if len(campaigns) == 1 else f"the campaign {quoted(campaign['name'])}"
        text = f"in {where}, {count(work['annotators'], 'annotator')} gave {count(work['answers'], 'answer')}"
        text += f" on {units(work['units'], campaign['scope'])}"
        if work["annotators"] > 1:
            twice = work["units_answered_twice"]
            text += f", of which {some(twice, work['units'])} {was(twice)} annotated by two or more"
        if passed := work["passed_practice"]:
            who = (
                "the annotator" if work["annotators"] == 1 else f"{some(passed, work['annotators'])} of the annotators"
            )
            text += f"; {who} had passed a practice round"
        yield text
    works = [each["work"] for each in campaigns]
    answers, shown, same = (sum(each[key] for each in works) for key in ("answers", "shown", "same_as_shown"))
    if shown:
        yield (
            f"a model's suggestion was on screen for {spelt(shown)} of the {count(answers, 'answer')}"
            f" ({percent(shown / answers)}), and {some(same, shown)} of those matched it"
        )
    elif answers:
        yield "no answer was given with a suggestion on screen"


def _guidelines(card: Facts) -> Iterator[str]:
    wordings = card["guidelines"]
    written = [each for each in wordings if each["file"]]
    if not written:
        yield "no annotation guidelines are recorded"
        return
    kind = "Abbacus's standard guidelines" if all(each["standard"] for each in written) else "written guidelines"
    if any(each["work"]["answers"] for each in card["campaigns"]):
        text = f"campaign annotators were given {kind}, which the release includes"
    else:
        text = f"guidelines are recorded only for a second annotator, who was given {kind}; the release includes them"
    if edits := len(wordings) - len({each["campaign"] for each in wordings}):
        text += f" in every version, as they were changed {'once' if edits == 1 else count(edits, 'time')} meanwhile"
    yield text
    if without := sum(each["answers"] for each in wordings if not each["file"]):
        yield f"there were none for {count(without, 'answer')}"
    if unrecorded := sum(each["unrecorded"] for each in wordings):
        yield f"for {count(unrecorded, 'answer')}, it is not recorded whether the guidelines had this wording already"


def _own_reading(card: Facts) -> Iterator[str]:
    own = card["own_reading"]
    stanzas, shown, other = (own[key] for key in ("stanzas", "shown", "shown_other"))
    if not stanzas:
        return
    text = f"{count(own['curators'], 'curator')} annotated {count(stanzas, 'stanza')} directly"
    if shown:
        text += ", with a model's suggestion on screen" + (f" for {spelt(shown)} of them" if shown < stanzas else "")
        text += f", and {_changes_to_suggestions(own)}"
    elif not other:
        text += ", with no suggestion on screen"
    if other:
        text += f"; for {spelt(other)}, the scheme of a source file or an unread suggestion was on screen"
    yield text
    if whole := own["whole_poems_changed"]:
        yield f"counting rhymes across stanzas too, the suggestion was changed for {units(whole, 'poem')}"
    if decided := own["decided_in_review"]:
        yield f"a curator set the gold of {count(decided, 'further stanza')} in review"
    if (read := own["read_throughout"])["lean"]:
        yield (
            f"the reading favoured poems that are hard for the model: of the {count(read['poems'], 'poem')} annotated"
            f" throughout, {methods_quality.among_least_sure(read)}"
        )


def _changes_to_suggestions(own: Facts) -> str:
    shown, changed = own["shown"], own["changed"]
    kept = shown - changed
    text = f"kept {some(kept, shown)} of the suggestions unchanged"
    text += " within stanzas" if own["whole_poems_changed"] else ""
    text += f" ({percent(kept / shown)})" if 0 < kept < shown else ""
    if restored := own["taken"] - kept:
        text += f"; of the {spelt(changed)} changed, {some(restored, changed)} {was(restored)} later changed back"
    return text


def _sheets(card: Facts) -> Iterator[str]:
    sheets = card["sheets"]
    if not sheets["people"]:
        return
    blind, corrections = sheets["blind"], sheets["answers"] - sheets["blind"]
    done = [f"{count(blind, 'scheme')} without seeing the gold"] if blind else []
    done += [f"{count(corrections, 'scheme')} with the gold in view"] if corrections else []
    text = f"in spreadsheets, {count(sheets['people'], 'reader')} entered {listed(done or ['no scheme of their own'])}"
    if drawn := sheets["blind_in_tenths"]:
        text += f"; {some(drawn, blind)} of the blind ones {was(drawn)} for the second annotation described below"
    yield text


def _software(card: Facts) -> Iterator[str]:
    used = card["software"]
    text = f"the release was made with Abbacus {used['abbacus']}, whose method follows Haider and Kuhn (2018)"
    if used["models"]:
        yield f"{text}, using {listed(map(_model, used['models']))}"
    else:
        yield f"{text}; no use of {_model(used['model_in_use'])} is recorded"


def _model(label: str) -> str:
    """Turn a model's label, which is its version alone or “name (version)”, into words."""
    name, _bracket, version = label.removesuffix(")").rpartition(" (")
    if name == "the shipped model":
        return f"its shipped rhyme model (version {version})"
    return f"the rhyme model {quoted(name)} (version {version})" if name else f"a rhyme model of version {version}"
